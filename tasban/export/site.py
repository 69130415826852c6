"""What an export holds: a whole site, or one page as one file."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from tasban.export import packs, page
from tasban.export.page import Around
from tasban.export.parts import STATIC, Part, Parts, compressed, digest
from tasban.export.rehearsal import Drawn, Rehearsal
from tasban.lessons import paper
from tasban.notebooks import OURS, Notebook, Shelf
from tasban.text import LANGUAGES, Child, InputError, Raw, _, el
from tasban.views import assets
from tasban.website import frame
from tasban.website.home import TITLE, Home

MOST_MEGABYTES_BESIDE = 5
_NO_OTHER_LANGUAGE = '[data-do^="lang:"]{display:none!important}'


class Export:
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


class Site:
    """Every page of a shelf, in one flat folder. Its first language has the plain file names."""

    def __init__(self, export: Export, lang: str, *, keys: bool = False) -> None:
        self._export, self._shelf = export, export.shelf
        self._endings = {
            other: ".html" if other == lang else f".{other}.html" for other in LANGUAGES
        }
        self._sheets = list(paper.SHEETS) if keys else ["worksheet"]
        self._stems = {"": "index"}
        """Of each path's files."""
        self._pages: dict[tuple[str, str], tuple[Rehearsal, Drawn]] = {}
        self._files: dict[str, bytes] = {}
        self.left_out: list[InputError] = []
        for name in self._shelf.pages():
            self._take(name)

    def _take(self, name: str) -> None:
        editions = {lang: nb for lang in LANGUAGES if (nb := self._shelf.find(name, lang))}
        try:
            made = {lang: self._export.rehearse(nb) for lang, nb in editions.items()}
            drawn = {lang: rehearsal.page(lang) for lang, rehearsal in made.items()}
        except InputError as error:
            self.left_out += [error] * (not all(map(_is_one_of_our_dashboards, editions.values())))
            return
        stem = self._stems[f"page/{name}"] = self._free_stem(name)
        for lang, rehearsal in made.items():
            self._pages[f"page/{name}", lang] = rehearsal, drawn[lang]
        if not all(rehearsal.lesson for rehearsal in made.values()):
            return
        for lang, rehearsal in made.items():
            for kind in self._sheets if rehearsal.lesson else ():
                self._stems[path := f"sheet/{name}/{kind}"] = f"{stem}.{kind}"
                assert rehearsal.lesson
                self._files[self._file(path, lang)] = paper.SHEETS[kind][1](
                    rehearsal.lesson
                ).encode()
        with suppress(InputError):  # A lesson need not have homework.
            path = f"at-home/{name}"
            self._pages |= {(path, lang): (r, r.homework(lang)) for lang, r in made.items()}
            self._stems[path] = f"{stem}.homework"

    def _free_stem(self, name: str) -> str:
        """One that every host and disk takes."""
        stem, taken = (
            re.sub(r"[^\w-]+", "-", name).strip("-_").lower()[:60] or "page",
            {*self._stems.values()},
        )
        return next(s for n in count(1) if (s := stem if n == 1 else f"{stem}-{n}") not in taken)

    def _file(self, path: str, lang: str) -> str:
        return self._stems[unquote(path) if path not in self._stems else path] + self._endings[lang]

    def _link(self, path: str, lang: str) -> str:
        return f"{quote(self._file(path, lang))}?lang={lang}"

    def _html(self, shared: dict[str, str], stamp: str) -> Iterator[tuple[str, str]]:
        style = el("link", rel="stylesheet", href=shared["css"])
        script = el("script", src=shared["js"], defer="defer")
        common = {"endings": self._endings, "cache": stamp}

        def around(path: str, lang: str, top: Child = None) -> Around:
            others = {o: quote(self._file(path, o)) for o in LANGUAGES if o != lang}
            return Around(style, script, top, others)

        for (path, lang), (made, drawn) in self._pages.items():
            homework = path.startswith("at-home/")
            own = self._export.settings(made, homework=homework, as_files=True)
            has_own_header = drawn.frames and not made.notebook.about.get("navigation")
            top = not has_own_header and frame.column(
                frame.header(_("Tasban"), self._link, path, lang)
            )
            settings = common | (own if drawn.is_live else {})
            yield (
                self._file(path, lang),
                page.html(drawn, made.lesson, lang, settings, around(path, lang, top)),
            )
        for lang in LANGUAGES:
            home = Home(self._shelf, lang, self._link, lambda path: unquote(path) in self._stems)
            drawn = Drawn(TITLE, [frame.column(home.draw())])
            yield self._file("", lang), page.html(drawn, None, lang, common, around("", lang))

    def files(self) -> dict[str, bytes]:
        self._export.pack(made for made, drawn in self._pages.values() if drawn.is_live)
        texts = {"css": page.style().encode(), "js": page.script().encode()}
        shared = {kind: f"tasban-{digest(text)}.{kind}" for kind, text in texts.items()}
        small = {shared[kind]: text for kind, text in texts.items()} | self._files
        large = self._export.large_files
        pages = dict(self._html(shared, _STAMP))
        stamp = digest(repr([small, pages, [*large]]).encode())
        small |= {name: text.replace(_STAMP, stamp).encode() for name, text in pages.items()}
        parts = [name for name in large if name.endswith(".bin")]
        about = json.dumps({"stamp": stamp, "files": [*map(quote, small)], "parts": parts})
        offline = f"const SITE = {about};\n{assets.joined(STATIC / 'offline.js')}"
        return small | large | {"offline.js": offline.encode()}


_STAMP = "THE-STAMP-OF-THIS-EXPORT"


def _is_one_of_our_dashboards(notebook: Notebook) -> bool:
    """Or an unchanged copy of one. They are made of ipywidgets, and nobody need be told."""
    ours = OURS / notebook.path.name
    if not notebook.name.endswith("-dashboard") or not ours.is_file():
        return False
    sources = ([cell["source"] for cell in nb.cells] for nb in (notebook, Notebook(ours, 0)))
    return next(sources) == next(sources)
