"""A teacher's own copy of one of our lessons, and which of its words have changed since."""

import ast
import hashlib
import json
import re
import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tasban.notebooks import MY_LESSONS, Notebook
from tasban.text import DIRECTION, LANGUAGES, InputError, _
from tasban.ui.markup import el

PREFIX = "my-"
"""What the names of a copy's page and files begin with."""
HEADING = ""
"""What stands for a step's name where the title and the plan's facts are meant."""
_FORMAT = 1
_NAME_AND_TITLE = re.compile(r'(\bLesson\(\s*"[^"]+)(",\s*")((?:[^"\\]|\\.)*)')

Cells = Sequence[Mapping[str, Any]]


def _statements(cells: Cells) -> Iterator[ast.stmt]:
    """Yield the top-level statements of those code cells that can be parsed."""
    for cell in cells:
        if cell["cell_type"] == "code":
            with suppress(SyntaxError, ValueError):
                yield from ast.parse(cell["source"]).body


def _step_made_by(statement: ast.stmt) -> str | None:
    """Return the name of the step that a statement adds, or HEADING if it makes the lesson."""
    match statement:
        case ast.Assign(value=ast.Call(ast.Name("Lesson"))):
            return HEADING
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("lesson")), [ast.Constant(str(name)), *_])):
            return name
    return None


def _wording(cells: Cells) -> dict[str, str]:
    """Return a digest of each step's strings, from its source so that no release can change it."""
    strings_by_step, pending = defaultdict[str, list[str]](list), list[str]()
    for statement in _statements(cells):
        step = _step_made_by(statement)
        if step is not None or isinstance(statement, ast.Assign):  # Such as the next step's table.
            constants = (
                node.value for node in ast.walk(statement) if isinstance(node, ast.Constant)
            )
            pending += [value for value in constants if isinstance(value, str)]
        if step is not None:
            strings_by_step[step] += sorted(pending)
            pending.clear()
    return {
        step: hashlib.sha256(json.dumps(strings).encode()).hexdigest()[:8]
        for step, strings in strings_by_step.items()
    }


def is_reworded(notebook: Notebook) -> dict[str, bool]:
    """Return whether each step that a copy began with, and still has, has been reworded.

    The result is empty if the notebook has no record of its first wording that we can read.
    """
    with suppress(InputError, TypeError, ValueError):
        match notebook.about:
            case {"copy": {"format": version, "wording": dict(then)}} if version == _FORMAT:
                now = _wording(notebook.cells)
                return {step: now[step] != then[step] for step in now if step in then}
    return {}


def _how_to_edit(lang: str, others: Iterable[Notebook]) -> dict[str, Any]:
    """Return the Markdown cell that opens a copy: how to edit it, and its other editions."""
    steps = [
        _("Change the words between quotation marks in the grey cells. Keep the marks."),
        _("To try it here, choose {menu}.", menu="Run ▸ Run All Cells"),
        _("Choose {menu}, and your course has the change.", menu="File ▸ Save Notebook"),
    ]
    links = [
        el("a", LANGUAGES[other.lang], href=quote(PREFIX + other.path.name))
        for other in others
        if other.lang
    ]
    note = el(
        "div",
        DIRECTION[lang] == "rtl" and el("br"),  # The cell's buttons cover that corner.
        el("b", _("This is your own copy. Pupils do not see this note.")),
        el("ol", (el("li", step) for step in steps)),
        [el("p", _("The other edition is a file of its own: {link}", link=link)) for link in links],
        dir=DIRECTION[lang],
    )
    cell = {"cell_type": "markdown", "id": "how-to-edit", "metadata": {"tags": ["lab-only"]}}
    return cell | {"source": note.html(lang)}


def _copied(notebook: Notebook, others: Iterable[Notebook], suffix: str) -> bytes:
    """Return the file of a teacher's copy of a lesson's notebook.

    The lesson's name gains `suffix`, and its title "(my version)". The metadata records its first
    wording. `others` are the editions in other languages.
    """
    lang, cells = notebook.lang or "en", [dict(cell) for cell in notebook.cells]
    code = (cell for cell in cells if cell["cell_type"] == "code")
    first = next((cell for cell in code if _NAME_AND_TITLE.search(cell["source"])), None)
    if first is None:
        raise InputError(_("{name} holds no lesson.", name=notebook.path.name))
    my_version = _("(my version)").text(lang)
    first["source"] = _NAME_AND_TITLE.sub(
        rf"\1-{suffix}\2\3 {my_version}", first["source"], count=1
    )
    content = json.loads(notebook.path.read_bytes())
    content["cells"] = [_how_to_edit(lang, others), *cells]
    record = {"format": _FORMAT, "of": notebook.name, "wording": _wording(cells)}
    content["metadata"]["tasban"] = notebook.about | {"copy": record}
    return json.dumps(content, indent=1, ensure_ascii=False).encode()


def make(editions: Sequence[Notebook], users_folder: Path) -> list[Path]:
    """Copy a lesson into a user's folder, unless a copy is there. Return the new files."""
    folder = users_folder if users_folder.name == MY_LESSONS else users_folder / MY_LESSONS
    paths = {notebook: folder / (PREFIX + notebook.path.name) for notebook in editions}
    if any(path.exists() for path in paths.values()):
        return []
    # Work is stored by a lesson's name, and a pupil may meet several teachers' copies.
    suffix = secrets.token_hex(3)
    drafts = {path: path.with_name(f".{path.name}.{suffix}") for path in paths.values()}
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for notebook, path in paths.items():  # A full disk must leave no half of a copy.
            others = [other for other in editions if other != notebook]
            drafts[path].write_bytes(_copied(notebook, others, suffix))
        return [draft.rename(path) for path, draft in drafts.items()]
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
