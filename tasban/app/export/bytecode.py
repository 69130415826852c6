"""Compiling a pack's modules. It runs on Pyodide, as only that Python can make its own bytecode."""

import io
import marshal
import zipfile
from collections.abc import Container, Iterator
from importlib.util import MAGIC_NUMBER

_UNCHECKED = (1).to_bytes(4, "little") + bytes(8)
"""The header's way to say that there is no source to compare with."""


def compiling(pack: bytes, only: Container[str] | None = None) -> Iterator[bytes | None]:
    """Compile a pack's modules, or `only` some of them.

    Yield None after each module, so that the caller can pause, and then the new pack, if any
    module was compiled.
    """
    buffer, changed = io.BytesIO(), False
    with zipfile.ZipFile(io.BytesIO(pack)) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name.endswith(".py") and (only is None or name in only):
                # Pyodide's own modules build their interface from their docstrings.
                level = 0 if "pyodide/" in name else 2
                code = compile(content, name, "exec", dont_inherit=True, optimize=level)
                name, content = f"{name}c", MAGIC_NUMBER + _UNCHECKED + marshal.dumps(code)
                changed = True
                yield None
            new.writestr(zipfile.ZipInfo(name), content)
    if changed:
        yield buffer.getvalue()
