"""Running a notebook here, to draw its page's first screen and to learn which files it reads."""

import os
import re
import sys
from base64 import b64encode
from collections.abc import Set
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cache
from html import unescape
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from tasban.export import needs
from tasban.export.browser import view_of
from tasban.lessons import Lesson, running
from tasban.lessons.handing_in import KINDS, NO_EXAM
from tasban.lessons.steps.experiment import Experiment
from tasban.lessons.steps.invent import Invent
from tasban.notebooks import Notebook
from tasban.text import Child, InputError, Raw, _, el
from tasban.views.protocol import Arrive, Frame
from tasban.views.session import Session
from tasban.views.view import View
from tasban.website.prose import Renderer, direction, prose
from tasban.website.titles import tab_title

_SOLVES = re.compile(
    r"\.decide\(|advise|explore|play_game|strategy_lab|dice_game|Rerolls|numpy|tournament|simulate"
    r"|straying"
)
_HEADING = re.compile("<h1[^>]*>(.*?)</h1>")
_opened = ContextVar[set[str] | None]("opened", default=None)


class _WithFormulas(Renderer):
    """As MathML, which needs no script and no font."""

    def _formula(self, latex: str, display: str) -> str:
        from latex2mathml.converter import convert  # Every server would load it at its start.

        try:
            return f'<span dir="ltr">{convert(latex, display=display)}</span>'
        except Exception:  # It has an error of its own for each slip.
            return el("code", latex, dir="ltr").html()

    def inline_math(self, body: str) -> str:
        return self._formula(body, "inline")

    def block_math(self, body: str) -> str:
        return self._formula(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self._formula(f"\\begin{{{name}}}{body}\\end{{{name}}}", "block")


@dataclass
class Drawn:
    """One page in one language, as a newcomer first sees it."""

    title: Child
    body: list[Child] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    is_live: bool = False
    """Whether it needs Python at all."""


@cache
def _listen() -> None:
    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (opened := _opened.get()) is not None:
            path = arguments[0]
            if not isinstance(path, int) and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
                opened.add(os.path.abspath(os.fsdecode(path)))  # noqa: PTH100

    sys.addaudithook(hear)


def _static(notebook: Notebook, index: int, shown: Any) -> Child:
    """What a cell shows that is no view of ours."""
    if hasattr(shown, "model_id"):
        raise needs.refusal(notebook, index, type(shown).__name__, needs.KERNEL)
    if isinstance(shown, re.Match):  # `running` marks a cell that may draw by itself.
        return None
    for method in ("_repr_html_", "_repr_svg_", "_repr_png_"):
        if (
            not isinstance(shown, type)
            and hasattr(shown, method)
            and (made := getattr(shown, method)())
        ):
            source = isinstance(made, bytes) and f"data:image/png;base64,{b64encode(made).decode()}"
            drawn = el("img", src=source, alt="") if source else Raw(made)
            return el("div.tb.tb-output", drawn, dir=direction(notebook))
    return el(
        "div.tb-output", el("pre", shown if isinstance(shown, str) else repr(shown)), dir="ltr"
    )


class Rehearsal:
    def __init__(self, notebook: Notebook, root: Path, carried: Set[str]) -> None:
        modules = needs.check(notebook, carried)
        _listen()
        before = _opened.set(opened := set[str]())
        try:
            self._run = running.run(notebook)
        finally:
            _opened.reset(before)
        paths = (Path(source_from_cache(p) if "__pycache__" in p else p) for p in opened)
        libraries = [Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parents[1]]
        self.notebook = notebook
        self.reads = {
            path
            for path in [*paths, *modules]
            if path.is_relative_to(root) and path.is_file() and path.suffix != ".ipynb"
            if not any(map(path.is_relative_to, libraries))
        }
        """The files of its folder that it needs."""
        self.lesson = next((s for s in self._run.shown if isinstance(s, Lesson)), None)

    @property
    def needs_numpy(self) -> bool:
        """A guess, for fetching it early. A page that meets NumPy later fetches it then."""
        code = [cell["source"] for cell in self.notebook.cells if cell["cell_type"] == "code"]
        code += [path.read_text("utf-8", "replace") for path in self.reads if path.suffix == ".py"]
        return any(map(_SOLVES.search, code))

    @property
    def has_experiments(self) -> bool:
        steps = self.lesson.steps if self.lesson else ()
        return any(isinstance(step, Experiment | Invent) for step in steps)

    def _first_frame(self, view: View, lang: str) -> Frame:
        session = Session(view)
        session.handle(Arrive(query=f"lang={lang}"))
        return replace(session.frame, owner="", tab="")

    def page(self, lang: str) -> Drawn:
        notebook = self.notebook
        drawn = Drawn(self.lesson.title if self.lesson else tab_title(notebook))
        for index, cell in enumerate(notebook.cells):
            if cell["cell_type"] == "markdown" and not notebook.is_lab_only(index):
                drawn.body.append(prose(notebook, index, _WithFormulas))
            for shown in self._run.outputs.get(index, ()):
                if view := view_of(shown, lang, homework=False):
                    _add(drawn, self._first_frame(view, lang))
                else:
                    drawn.body.append(_static(notebook, index, shown))
        if heading := not self.lesson and drawn.frames and _HEADING.search(drawn.frames[0].html):
            drawn.title = unescape(re.sub("<[^>]*>", "", heading[1]))
        return drawn

    def homework(self, lang: str) -> Drawn:
        """Each pupil's questions are their own, so none is drawn ahead."""
        view = view_of(self.lesson, lang, homework=True)
        if not (view and self.lesson):
            raise InputError(_("{name} holds no lesson.", name=self.notebook.path.name))
        drawn = Drawn([KINDS["homework"], ": ", self.lesson.title], is_live=True)
        told = el("div.tb-column", el("h1", drawn.title), el("p", NO_EXAM))
        frame = self._first_frame(view, lang)
        _add(drawn, replace(frame, html=told.html(frame.lang), announce="", figures={}))
        return drawn


def _add(drawn: Drawn, frame: Frame) -> None:
    drawn.is_live |= bool(frame.figures or re.search('data-do="(?!lang:)', frame.html))
    drawn.frames.append(replace(frame, html="", wake=None))
    view = el("div.tb", Raw(frame.html), lang=frame.lang, dir=frame.dir)
    drawn.body.append(el("div.tb-view", view))
