"""What the server draws ahead is what a kernel would show, and never more."""

import asyncio
import json

import pytest
from notebooks_of_users import LESSON, write_notebook
from visiting import run_async

from tasban.app.publishing import first_screen
from tasban.app.publishing.class_site import ClassSite
from tasban.app.publishing.first_screen import FirstScreens
from tasban.app.publishing.site import Options
from tasban.lessons.running import run
from tasban.notebooks import Shelf
from tasban.text import InputError
from tasban.ui.protocol import Arrive

COIN = "game = tasban.dice_game({!r}, lambda _: tasban.Roll(1, lambda d: tasban.Score(d[0])), 0)"
SAYING = "lesson.summary('end', 'Words for all.')"


def ours(name):
    return Shelf().find(name, "en")


def own(folder, *cells, name="mine"):
    write_notebook(folder / f"{name}.ipynb", "import tasban", *cells)
    return Shelf(folder).find(name, "en")


def drawn(notebook, query="", **held):
    drawing = first_screen.draw(notebook, Arrive(query=query, **held))
    return drawing and drawing.reply


@pytest.mark.parametrize("game", ["tasban", "heckmeck"])
def test_our_explorers_are_drawn_as_their_notebooks_draw_them(game):
    (widget,) = run(ours(game)).shown
    live = widget.session.handle(Arrive(query="lang=fa")).as_plain()["frame"]
    assert drawn(ours(game), "lang=fa")["frame"] | {"stills": {}} == live


def test_the_position_in_the_address_comes_with_a_picture_that_needs_no_plotly():
    frame = drawn(ours("heckmeck"), "kept=WW&roll=123445")["frame"]
    assert 'data-do="play:keep:4"' in frame["html"]
    assert [svg[:4] for svg in frame["stills"]["payoff"].values()] == ["<svg"] * 2


def test_each_newcomer_has_their_own_seed_and_stored_work_has_its_own_step():
    one, other = (drawn(ours("lesson-1")) for _ in range(2))
    assert one["frame"]["owner"] != other["frame"]["owner"]
    stored = json.dumps(json.loads(one["store"]) | {"step": "guess"})
    again = drawn(ours("lesson-1"), stored=stored)["frame"]
    assert again["owner"] == one["frame"]["owner"]
    assert 'data-do="pick:guess:0"' in again["html"]
    assert drawn(ours("lesson-1"), stored="{damaged") is None


def test_an_address_cannot_reach_or_list_the_games_of_other_notebooks(tmp_path):
    kept_back = own(tmp_path, COIN.format("Surprise"), "tasban.explore(game)", name="other")
    mine = own(tmp_path, COIN.format("Plain"), "tasban.explore(game)")
    assert "Surprise" in drawn(kept_back)["frame"]["html"]
    for notebook in (mine, ours("tasban")):
        assert drawn(notebook, "game=surprise") is None
        assert drawn(notebook, "game=unknown") is None
    assert drawn(mine, "game=heckmeck&lang=fa")["frame"]["lang"] == "fa"
    assert "Plain" in drawn(mine)["frame"]["html"]  # The last visitor has left no trace.


@pytest.mark.parametrize(
    ("cells", "is_drawn"),
    [
        ([LESSON, SAYING, "lesson", "# lab-only\nprint('Secret')"], True),
        ([LESSON, SAYING, "# lab-only\nlesson"], False),
        ([LESSON, SAYING, "lesson", "raise ValueError('Secret')"], False),
        ([LESSON, SAYING, "lesson", "print('More')"], False),
        (["# lab-only\ntasban.explore('game=heckmeck')"], False),
    ],
)
def test_only_a_published_view_of_a_working_notebook_is_drawn(tmp_path, cells, is_drawn):
    reply = drawn(own(tmp_path, *cells))
    assert bool(reply) == is_drawn
    assert "Secret" not in str(reply)


def test_a_class_never_draws_its_lesson_ahead_for_one_learner(tmp_path):
    """That view would mark any work that a pupil sent, before the teacher has shown the answers."""
    site = ClassSite(Options(mode="class", data=tmp_path / "data"))
    assert not site.may_draw_ahead(ours("lesson-1"))
    assert site.may_draw_ahead(own(tmp_path, "tasban.explore()"))


class HeldWorker:
    def __init__(self):
        self.begun, self.outcome = 0, asyncio.Future()

    async def run(self, *_job):
        self.begun += 1
        return await self.outcome


@run_async
async def test_slow_drawings_hold_up_no_page_and_take_few_of_the_workers_threads():
    worker, arrival = HeldWorker(), Arrive(query="")
    screens = FirstScreens(worker)
    visits = (screens.draw(ours("tasban"), arrival, 0.01) for _ in range(30))
    assert await asyncio.gather(*visits) == [None] * 30
    assert worker.begun == 4
    worker.outcome.set_exception(InputError("The worker has died."))
    assert await screens.draw(ours("tasban"), arrival, 60) is None
    assert worker.begun == 5
