"""Finding notebooks: ours, and those in a folder of the user's."""

import json
import math
import re
import shutil
import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from tasban.text import LANGUAGES, InputError, _

_PACKAGE = Path(__file__).resolve().parent
OURS = (
    _PACKAGE / "_notebooks" if (_PACKAGE / "_notebooks").is_dir() else _PACKAGE.parent / "notebooks"
)
"""Inside the package when installed from a wheel, and beside it in a checkout."""


@dataclass(frozen=True)
class Notebook:
    """One version of one file. NAME.fa.ipynb is the Persian edition of the page NAME."""

    path: Path
    modified: int

    @property
    def name(self) -> str:
        return self.path.stem.removesuffix(f".{self.lang}")

    @property
    def lang(self) -> str | None:
        suffix = Path(self.path.stem).suffix[1:]
        return suffix if suffix in LANGUAGES else None

    @property
    def is_ours(self) -> bool:
        return OURS in self.path.parents

    @property
    def cells(self) -> list[dict[str, Any]]:
        """Each with its source as one string."""
        return list(_read(self)["cells"])

    def is_lab_only(self, index: int) -> bool:
        """Such a cell runs, but nothing of it is published."""
        return "lab-only" in self.cells[index].get("metadata", {}).get("tags", [])

    @property
    def about(self) -> dict[str, Any]:
        """What its metadata says under "tasban"."""
        return dict(_read(self).get("metadata", {}).get("tasban", {}))

    @property
    def has_formulas(self) -> bool:
        shown = (cell for n, cell in enumerate(self.cells) if not self.is_lab_only(n))
        prose = (cell["source"] for cell in shown if cell["cell_type"] == "markdown")
        return any(re.search(r"\$[^$]+\$|\\[(\[]", source) for source in prose)

    @property
    def title(self) -> str:
        prose = "\n".join(cell["source"] for cell in self.cells if cell["cell_type"] == "markdown")
        heading = re.search(r"^# +(.+)$", prose, re.MULTILINE)
        return heading[1].strip() if heading else self.name


@lru_cache(maxsize=256)
def _read(notebook: Notebook) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(notebook.path.read_bytes())
        for cell in content["cells"]:
            cell["source"] = "".join(cell["source"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            _("{name} cannot be read as a notebook.", name=notebook.path.name)
        ) from error
    return content


def notebooks_in(folder: Path, *patterns: str) -> list[Notebook]:
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern))
    shown = (path for path in paths if path.is_file() and not path.name.startswith("."))
    return [Notebook(path, path.stat().st_mtime_ns) for path in shown]


Pages = dict[str, dict[str | None, Notebook]]
"""Each page's editions by language."""


def _edition(editions: dict[str | None, Notebook], lang: str) -> Notebook:
    return editions.get(lang) or editions.get(None) or next(iter(editions.values()))


class Shelf:
    """The notebooks to publish. A user's own take the place of ours of the same name."""

    def __init__(self, own: Path | None = None, *, stale_seconds: float = 0) -> None:
        if own and not own.is_dir():
            raise InputError(_("{name} is not a folder.", name=str(own)))
        self.own, self._stale_seconds = own and own.resolve(), stale_seconds
        self._listed: tuple[float, Pages] = (-math.inf, {})

    def pages(self) -> Pages:
        """The folders are read anew, so that edits show."""
        when, found = self._listed
        if time.monotonic() - when < self._stale_seconds:
            return found
        found = {}
        for folder in filter(None, [OURS, self.own]):
            for notebook in notebooks_in(folder, "*.ipynb", "[!.]*/*.ipynb"):
                found.setdefault(notebook.name, {})[notebook.lang] = notebook
        self._listed = time.monotonic(), found
        return found

    def find(self, name: str, lang: str) -> Notebook | None:
        editions = self.pages().get(name)
        return _edition(editions, lang) if editions else None

    def all(self, lang: str) -> list[Notebook]:
        return [_edition(editions, lang) for editions in self.pages().values()]


def copy_missing(to: Path) -> None:
    """Copy our notebooks into a folder, leaving alone every file that is already there."""
    for source in [*OURS.glob("*.ipynb"), *OURS.glob("[!.]*/*.ipynb")]:
        copy = to / source.relative_to(OURS)
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
