"""The only files of a user's folder that are served: pictures that a published cell names."""

import posixpath
import re
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from tasban.notebooks import Notebook
from tasban.text import InputError

TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}
_ENDING = rf"(?:{'|'.join(map(re.escape, TYPES))})\b"
_FIELD = re.compile(rf"\{{(?:(?!{_ENDING})[^{{}}\n])*\}}|%[sd]")
"""A gap in a format string. A dictionary of names is none."""
_END_OF_A_NAME = re.compile(rf"[\w*.-]{{0,40}}{_ENDING}")


@lru_cache(maxsize=256)
def _named_in(notebook: Notebook) -> set[str]:
    """Return patterns for the pictures that a notebook names: f"die{n}.png" gives *die*.png."""
    try:
        cells = [cell for n, cell in enumerate(notebook.cells) if not notebook.is_lab_only(n)]
    except InputError:
        return set()
    source = unquote("\n".join(cell["source"] for cell in cells)).lower()
    return {f"*{end}" for end in _END_OF_A_NAME.findall(_FIELD.sub("*", source))}


def find(notebook: Notebook, address: str, root: Path) -> Path | None:
    """Return the picture that a notebook's page means by an address under page/, if any."""
    parts = address.split("/")
    if any(not part or part.startswith(".") or re.search(r"[\\:\0]", part) for part in parts):
        return None
    name = parts[-1].lower()
    if not any(fnmatchcase(name, pattern) for pattern in _named_in(notebook)):
        return None
    path = notebook.path.parent / posixpath.relpath(f"/{address}", f"/{notebook.prefix}")
    is_inside = path.resolve().is_relative_to(root) and path.resolve().suffix.lower() in TYPES
    return path if is_inside and path.is_file() else None
