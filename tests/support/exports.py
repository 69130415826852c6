"""Making real exports, and reading all that is in them as a curious pupil could."""

import gzip
import io
import re
import zipfile
from base64 import b64decode
from functools import cache

import numpy as np
import pytest

from tasban.app.cli import main
from tasban.app.export import runtime
from tasban.text import InputError


def runtime_or_skip():
    try:
        return runtime.folder()
    except InputError as error:
        pytest.skip(str(error))


def export(*flags):
    return main(["export", *map(str, flags)])


@cache  # Every export holds the same Python.
def _unpacked(packed):
    return _decoded("", gzip.decompress(packed))


def from_ascii85(text):
    """As `base64.a85decode`, which would take seconds for every export. Gzip skips the padding."""
    digits = np.frombuffer(text.replace(b"~", b"<"), np.uint8).reshape(-1, 5) - ord("!")
    return (digits @ 85 ** np.arange(4, -1, -1, dtype=np.uint32)).astype(">u4").tobytes()


def _decoded(name, content):
    if content.startswith(b"\x1f\x8b"):
        return {f"{name}{inner}": text for inner, text in _unpacked(content).items()}
    layers = {}
    if content.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for inner in archive.namelist():
                layers |= _decoded(f"{name}/{inner}", archive.read(inner))
        return layers
    if name.endswith(".html"):
        for kind, text in re.findall(rb'id="tasban-(\w+)">([!-;=-~]{40,})</script>', content):
            layers |= _decoded(f"{name}/{kind.decode()}", from_ascii85(text))
            content = content.replace(text, b"")
        for number, text in enumerate(re.findall(rb";base64,([\w+/=]+)", content)):
            layers |= _decoded(f"{name}/picture-{number}", b64decode(text))
    return layers | {name: content}


def decoded(out):
    """Every file of an export by its path, with every encoding and zip undone at any depth."""
    layers = {}
    for path in out.iterdir() if out.is_dir() else [out]:
        layers |= _decoded(path.name, path.read_bytes())
    return layers


def holding(out, *texts):
    """The files of an export that have any of these texts in their names or their contents."""
    return [
        name
        for name, content in decoded(out).items()
        if any(text.encode() in content or text in name for text in texts)
    ]
