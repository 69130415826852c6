"""Bytes as text inside an HTML file. Ascii85 is a megabyte shorter than base64 for one export."""

import numpy as np

_FIRST_DIGIT = ord("!")


def encode(content: bytes) -> str:
    """Return each four bytes as five characters. The end is padded with zero bytes.

    It has "~" in place of "<", so that nothing in it can close a script element. `base64.a85encode`
    would take seconds. static/python.js decodes it.
    """
    padded = content + bytes(-len(content) % 4)
    numbers = np.frombuffer(padded, dtype=">u4").astype(np.uint32)
    digits = np.empty((len(numbers), 5), dtype=np.uint8)
    for place in reversed(range(5)):
        numbers, digits[:, place] = np.divmod(numbers, 85)
    return (digits + _FIRST_DIGIT).tobytes().replace(b"<", b"~").decode("ascii")
