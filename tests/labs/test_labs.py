"""The labs' checks and copies. nbval runs the solved labs, and compares their outputs."""

import linecache
import re
from xml.etree import ElementTree

import pytest
from jupyterlab.labapp import LabApp
from lab_mistakes import MISTAKES
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_notebook

from tasban.app.cli import main
from tasban.labs import check, plot, todo
from tasban.labs.checks import NotDone
from tasban.notebooks import OURS, copy_missing
from tools import labs

each_lab = pytest.mark.parametrize("path", labs.SOLVED, ids=lambda path: path.stem)


def run(source, names):
    name = f"<cell {hash(source)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    exec(compile(source, name, "exec"), names)


def exercises(notebook):
    return [found[1] for cell in notebook.cells if (found := labs.CHECK.search(cell.source))]


def tags(cell):
    return cell.metadata.get("tags", [])


@each_lab
def test_the_students_copy_is_made_from_the_solved_one(path):
    copy = labs.read(labs.students_path(path))
    assert copy == labs.students_copy(path), "Run: python -m tools.labs"
    assert copy.metadata.tasban == {"published": False}
    assert not any("# Solution" in cell.source or cell.get("outputs") for cell in copy.cells)


@each_lab
def test_an_exercise_is_a_task_a_hint_a_solution_and_a_check(path):
    cells = (notebook := labs.read(path)).cells
    numbers = exercises(notebook)
    assert numbers == [f"{path.name[0]}.{n}" for n in range(1, max(len(numbers), 5) + 1)]
    for at, cell in enumerate(cells):
        if found := labs.CHECK.search(cell.source):
            task = cells[at - 2].source.partition(f"### Exercise {found[1]}\n")[2]
            assert "<summary>Hint</summary>" in task
            assert labs.SOLUTION.search(cells[at - 1].source)
            assert [out.text for out in cell.outputs] == [f"✓ Exercise {found[1]} is right.\n"]


@each_lab
def test_a_blank_lab_runs_to_its_end_and_passes_nothing(path, capsys):
    notebook, names = labs.read(labs.students_path(path)), {}
    for cell in labs.code_cells(notebook):
        try:
            run(cell.source, names)
        except NotDone:
            assert "raises-exception" in tags(cell)
    verdicts = re.findall("^[○✗✓].*", capsys.readouterr().out, re.MULTILINE)
    assert verdicts == [f"○ Exercise {n} is not done yet." for n in exercises(notebook)]


@each_lab
@pytest.mark.sweep
def test_a_check_tells_each_typical_mistake_from_the_solution(path, capsys):
    cells = [cell for cell in labs.code_cells(labs.read(path)) if "slow" not in tags(cell)]
    names = {}

    def verdict(answer, test):
        run(answer, names)
        capsys.readouterr()
        run(test, names)
        return capsys.readouterr().out

    for at, cell in enumerate(cells):
        if not (found := labs.CHECK.search(cell.source)):
            run(cell.source, names)
            continue
        solution = cells[at - 1].source
        for right, wrong, told in MISTAKES[found[1]]:
            assert right in solution
            said = verdict(solution.replace(right, wrong), cell.source)
            assert said.startswith("✗")
            assert told in said
        assert verdict(solution, cell.source).startswith("✓")


def test_the_dashboard_that_lab_6_saves_stands_alone(tmp_path):
    names = {}
    for cell in labs.code_cells(labs.read(labs.SOLVED[-1])):
        if not labs.CHECK.search(cell.source):
            run(cell.source, names)
    names["save"](saved := tmp_path / "mine.ipynb")
    *parts, last = (cell.source for cell in labs.code_cells(labs.read(saved)))
    run("\n".join([*parts, f"page = {last}"]), fresh := {})
    alike, _left, _crew, board = fresh["page"].children[0].children
    alike.value = 4
    assert (board.position.alike, board.position.left) == (4, 2)


@pytest.mark.parametrize("path", labs.WITH_OUTPUTS, ids=lambda path: path.stem)
def test_stored_outputs_read_without_a_kernel(path):
    notebook = labs.read(path)
    outputs = [output for cell in labs.code_cells(notebook) for output in cell.outputs]
    kinds = {kind for output in outputs for kind in output.get("data", ())}
    assert {"text/plain"} <= kinds <= {"text/plain", "text/html", "image/svg+xml"}
    assert "widgets" not in notebook.metadata
    texts = (output.get("text") or output.data["text/plain"] for output in outputs)
    assert not re.findall(r"\.\d{10,}| at 0x", "".join(texts)), "These vary between machines."


def test_every_link_of_a_lab_works_in_the_users_copy(tmp_path):
    copy_missing(tmp_path)
    links = [
        path.parent / link
        for path in tmp_path.rglob("*.ipynb")
        for link in re.findall(r"\]\(([\w./-]+\.ipynb)\)", path.read_text(encoding="utf-8"))
    ]
    assert tmp_path / "labs" / "solved" / labs.SOLVED[0].name in links
    assert [link for link in links if not link.exists()] == []


def test_jupyterlab_trusts_fresh_copies_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))
    for changed_by_the_command in ("PATH", "JUPYTER_CONFIG_PATH"):
        monkeypatch.setenv(changed_by_the_command, "")
    monkeypatch.setattr(LabApp, "launch_instance", lambda flags: None)
    labs.write(new_notebook(), tmp_path / "play.ipynb")
    assert main(["lab", str(tmp_path)]) == 0
    notary = NotebookNotary()
    assert notary.check_signature(labs.read(tmp_path / "labs" / "solved" / labs.SOLVED[0].name))
    assert not notary.check_signature(labs.read(tmp_path / "play.ipynb"))


def forgets_to_return():
    pass


def divides_by_zero():
    return 1 / 0


@pytest.mark.parametrize(
    ("test", "told"),
    [
        (lambda: todo("1.1"), "○ Exercise 1.2 needs exercise 1.1 first."),
        (lambda: forgets_to_return() + 1, "Does your function `return` its result?"),
        (lambda: divides_by_zero(), "division by zero\n  in divides_by_zero: return 1 / 0"),
        (lambda: eval("never_run"), "have you run the cells above?"),
    ],
)
def test_a_check_explains_what_kept_it_from_running(test, told, capsys):
    check("1.2")(test)
    assert told in capsys.readouterr().out


def test_the_guides_exercise_passes(capsys):
    guide = (labs.NOTEBOOKS.parent / "docs" / "authors" / "labs.md").read_text(encoding="utf-8")
    run(re.search("```python\n(.*?)```", guide, re.DOTALL)[1], {})
    assert capsys.readouterr().out.startswith("✓")


def drawn(line, **options):
    """Where a line's points are, and where each label is."""
    svg = ElementTree.fromstring(plot({"<a>": line}, x="x", y="y", **options)._repr_svg_())
    path = svg.find("{*}path[@fill='none']").get("d").split("M")[1]
    points = [tuple(map(float, point.split(","))) for point in path.split()]
    return points, {t.text: (float(t.get("x")), float(t.get("y"))) for t in svg.findall("{*}text")}


def test_a_plot_puts_points_at_their_ticks():
    points, labels = drawn({10: 0.2, 100: 0.4, 1000: 0.7, 0: 0.3}, log="x")
    assert [x for x, _y in points] == [labels[tick][0] for tick in ("10", "100", "1000")]
    assert points[1][0] == (points[0][0] + points[2][0]) / 2
    heights = [labels[tick][1] for tick in ("0.2", "0.4", "0.7")]
    assert [y for _x, y in points] == pytest.approx(heights, abs=5)
    assert heights == sorted(heights, reverse=True)
    assert "<a>" in labels


def test_a_plot_takes_a_level_line_but_not_an_empty_one():
    (first, second), _labels = drawn({0: 5, 1: 5})
    assert first[1] == second[1]
    with pytest.raises(ValueError, match="no point"):
        drawn({1: 0}, log="y")


def test_every_link_between_our_notebooks_leads_to_one():
    links = [
        path.parent / target
        for path in OURS.rglob("*.ipynb")
        for target in re.findall(r"\]\(([^):#]+\.ipynb)", path.read_text(encoding="utf-8"))
    ]
    assert len(links) > 9
    assert [link for link in links if not link.is_file()] == []
