"""What an export carries to run its pages, and one page with all of that as one file."""

import json
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tasban.export import packs, page
from tasban.export.page import Around
from tasban.export.parts import Part, Parts, compressed
from tasban.export.rehearsal import Rehearsal
from tasban.notebooks import OURS, Notebook, Shelf
from tasban.text import InputError, Raw, _, el

MOST_MEGABYTES_BESIDE = 5
_NO_OTHER_LANGUAGE = '[data-do^="lang:"]{display:none!important}'


class Contents:
    def __init__(self, shelf: Shelf, parts: Parts, *, bytecode: bool = True) -> None:
        self.shelf, self._notices = shelf, packs.notices(parts.runtime)
        self._parts, self._carried = parts.all(bytecode=bytecode), packs.modules(parts.code)
        self._rehearsed: dict[Notebook, Rehearsal] = {}
        self.beside: set[Path] = set()
        """The user's other files that go with it."""

    def _root(self, notebook: Notebook) -> Path:
        return OURS if notebook.is_ours or not self.shelf.own else self.shelf.own

    def _place(self, path: Path, root: Path) -> str:
        return f"{'ours' if root == OURS else 'own'}/{path.relative_to(root).as_posix()}"

    def rehearse(self, notebook: Notebook) -> Rehearsal:
        if notebook not in self._rehearsed:
            made = Rehearsal(notebook, self._root(notebook), self._carried)
            if sum(path.stat().st_size for path in made.reads) > MOST_MEGABYTES_BESIDE * 10**6:
                raise InputError(
                    _(
                        "{name} reads more than the limit of {n} MB of files beside it.",
                        name=notebook.path.name,
                        n=MOST_MEGABYTES_BESIDE,
                    )
                )
            self._rehearsed[notebook] = made
        return self._rehearsed[notebook]

    def pack(self, rehearsals: Iterable[Rehearsal]) -> None:
        """Their code alone: no text, and no stored output."""
        files = {}
        for made in rehearsals:
            notebook, root = made.notebook, self._root(made.notebook)
            cells = [
                {"cell_type": "code", "source": cell["source"] * (cell["cell_type"] == "code")}
                | {"metadata": {"tags": ["lab-only"] * notebook.is_lab_only(index)}}
                for index, cell in enumerate(notebook.cells)
            ]
            files[self._place(notebook.path, root)] = json.dumps({"cells": cells}).encode()
            files |= {self._place(path, root): path.read_bytes() for path in made.reads}
            self.beside |= made.reads
        self._parts["notebooks"] = Part("notebooks", compressed(packs.zipped(files.items())))

    def settings(self, made: Rehearsal, *, homework: bool, as_files: bool) -> dict[str, Any]:
        place = self._place(made.notebook.path, self._root(made.notebook))
        return {
            "notebook": f"/notebooks/{place}",
            "homework": homework,
            "parts": page.described(self._parts, as_files=as_files),
            "packs": ["engine", *["numpy"] * made.needs_numpy, "notebooks"],
            "hasExperiments": not homework and made.has_experiments,
            "mayDrawCharts": not homework and (made.needs_numpy or made.has_experiments),
        }

    def one_file(self, notebook: Notebook, lang: str, *, homework: bool = False) -> bytes:
        made = self.rehearse(notebook)
        drawn = made.homework(lang) if homework else made.page(lang)
        self.pack([made] * drawn.is_live)
        settings = self.settings(made, homework=homework, as_files=False) if drawn.is_live else {}
        unused = "plotly" * homework
        parts = (
            el(
                "script",
                Raw(b64encode(part.gzipped).decode()),
                type="text/plain",
                id=f"tasban-{kind}",
            )
            for kind, part in self._parts.items()
            if drawn.is_live and kind != unused
        )
        notices = drawn.is_live and el("template", self._notices, id="licences")
        style = el("style", Raw(page.style() + _NO_OTHER_LANGUAGE * (not drawn.is_live)))
        around = Around(style, [el("script", Raw(page.script())), parts, notices])
        return page.html(drawn, made.lesson, lang, settings, around).encode()

    @property
    def large_files(self) -> dict[str, bytes]:
        parts = {part.file: part.gzipped for part in self._parts.values()}
        return parts | {"licences.txt": self._notices.encode()}
