"""Board, Odds, Payoff and Chart, as a notebook's author uses them."""

import json
import random
import re

import ipywidgets as w
import numpy as np
import plotly.graph_objects as go
import pytest
from browsing import PROJECTOR, free_port, running, sizes_of_messages, wait_until
from notebooks_of_users import write_notebook
from own_games import defined
from widgets import arrive, frame, offered, press, text

import tasban
from tasban.engine.position import WIN
from tasban.notebooks import OURS, Notebook
from tasban.widgets import Board, Chart, Odds, Payoff
from tasban.widgets.withhold import withhold

PAIR, THROWN = "game=tasban&held=55&left=3", "game=heckmeck&kept=WW&roll=123445"
PIECES = (Board, Odds, Payoff)


def still(widget):
    return widget._repr_mimebundle_()[0].get("text/html")


def linked(position, **traits):
    board, *others = (kind(position, **traits) for kind in PIECES)
    for other in others:
        w.link((board, "position"), (other, "position"))
    return board, *others


def test_a_tap_on_the_dice_reaches_every_linked_widget():
    board, odds, payoff = linked(THROWN)
    explorer, seen = tasban.explore(), []
    w.link((board, "position"), (explorer, "position"))
    board.observe(lambda change: seen.append(str(change["new"])), "position")
    press(board, "dice:keep:4")
    assert seen == ["game=heckmeck&kept=WW44"]
    assert explorer.position == odds.position == board.position
    assert "What this roll brings (4 dice)" in text(odds)
    payoff.position = PAIR
    assert "Fire, or roll again?" in text(board)


@pytest.mark.parametrize("kind", PIECES)
def test_a_bad_value_changes_nothing(kind):
    piece = kind(position=PAIR, layout={"width": "50%"})
    before = text(piece)
    with pytest.raises(ValueError, match="held"):
        piece.position = "game=tasban&held=57"
    with pytest.raises(TypeError, match="notation or a position"):
        piece.position = None
    with pytest.raises(ValueError, match="en or fa"):
        piece.lang = "de"
    assert (str(piece.position), text(piece), piece.layout.width) == (PAIR, before, "50%")


def test_a_board_shows_what_was_played_on_it():
    board = Board(PAIR)
    with pytest.raises(ValueError, match="play a move"):
        board.roll()
    with pytest.raises(ValueError, match="not a legal move"):
        board.play("keep:4")
    board.play("roll")
    board.play(np.array([3, 1, 2]))
    assert board.position == tasban.position(PAIR).play("roll").play([1, 2, 3])
    assert "Ship 1's turn: Miss" in text(board)


def test_a_board_rolls_fair_dice():
    board, rng = Board(), random.Random(1)
    pairs = 0
    for _ in range(300):
        board.position = "game=heckmeck&kept=111222&next=throw"
        board.roll(rng)
        pairs += bool(re.search(r"roll=([345W])\1", str(board.position)))
    assert pairs == pytest.approx(300 * 4 / 36, abs=14)  # 57, if sorted throws were equally likely.


@pytest.mark.parametrize("game", ["tasban&ships=1.12345.1,2.24.1", "heckmeck&grill=21-22", "pig"])
def test_every_position_of_a_game_is_drawn_and_every_tap_works(game):
    defined("pig")
    rng, (board, *others) = random.Random(2), linked(f"game={game}", lang="fa")
    for _ in range(40):
        for piece in (board, *others):
            if piece is not board and (taps := offered(piece)):
                press(piece, rng.choice(taps))
            assert text(piece)
            assert 'dir="rtl"' in still(piece)
        if board.position.over:
            break
        if board.position.dice_to_throw:
            board.roll(rng)
        else:
            board.play(tasban.advise(board.position).options[0].move)
    assert board.position.over or game == "pig"


def test_refused_advice_is_explained():
    for piece in linked(defined("pig").but(goal=WIN))[1:]:
        assert "a game for one player" in text(piece)
        assert "a game for one player" in still(piece)


def test_only_a_piece_without_a_language_takes_the_pages():
    free, given, later = Board(), Board(lang="en"), Board()
    later.lang = "fa"
    arrive(free, "lang=fa"), arrive(given, "lang=fa"), arrive(later, "lang=en")
    assert (free.lang, given.lang, later.lang) == ("fa", "en", "fa")


def test_a_chart_takes_a_figure_or_its_dict_and_keeps_a_copy():
    figure = go.Figure(go.Bar(x=np.arange(20), y=np.arange(20) / 4), layout_title_text="<b>A</b>")
    chart = Chart(figure.to_dict())
    assert "<td>2.75</td><td>…</td>" in still(chart)
    chart.figure = figure
    figure.update_layout(title_text="B")
    assert repr(chart) == "<tasban.widgets.Chart 'A'>"
    chart.figure = chart.figure.update_layout(title_text="C")
    for bad, error in (
        ([1, 2], TypeError),
        ({"x": 1}, TypeError),
        ({"data": [{"w": 1}]}, ValueError),
    ):
        with pytest.raises(error):
            chart.figure = bad
    assert frame(chart).figures["figure"]["layout"]["title"]["text"] == "C"
    chart.figure = None
    assert not frame(chart).figures


def test_a_chart_keeps_a_template_that_was_chosen():
    def paper(**layout):
        drawn = frame(Chart({"layout": layout})).figures["figure"]
        return drawn["layout"]["template"]["layout"]["paper_bgcolor"]

    assert (paper(), paper(template="plotly_dark")) == ("rgba(0,0,0,0)", "rgb(17,17,17)")


def test_what_stands_in_is_the_same_each_time_and_gives_nothing_away():
    for kind in (*PIECES, tasban.explore):
        assert (still(kind(PAIR)), repr(kind(PAIR))) == (still(kind(PAIR)), repr(kind(PAIR)))
        assert ("is best" in still(kind(PAIR))) == (kind in (Odds, Payoff))
    assert still(tasban.play_game()) is None


def test_pieces_share_one_script_which_outlives_a_hidden_piece():
    hidden, other = Board(), Chart()
    assert len(json.dumps(other.get_state())) < 4000
    withhold([hidden.model_id], [])
    assert Odds()._shared == other._shared


@pytest.mark.parametrize("game", ["tasban", "heckmeck"])
def test_a_dashboards_buttons_play_a_whole_turn(game):
    names, seats = {}, []
    for cell in Notebook(OURS / f"{game}-dashboard.ipynb", 0).cells:
        if cell["cell_type"] == "code":
            exec(cell["source"], names)
    board = names["board"]
    board.roll = lambda rng=random.Random(1): Board.roll(board, rng)  # noqa: B008
    for _ in range(12):
        button = names["button"](tasban.advise(board.position).options[0].move)
        assert button in names["moves"].children
        button.click()
        seats.append(board.position.seat)
    assert 2 in seats
    names["again"].click()
    assert board.position == tasban.position(names["START"])


@pytest.mark.parametrize("game", ["tasban", "heckmeck"])
def test_a_dashboard_in_persian_runs_right_to_left(site, tab, game):
    visitor = tab(PROJECTOR).open(f"{site.url}page/{game}-dashboard?lang=fa")
    visitor.sees("از اول")
    first, second = (visitor.page.locator("button.mod-primary").nth(n) for n in (0, 1))
    wait_until(lambda: first.bounding_box()["x"] > second.bounding_box()["x"], 10)
    assert visitor.page.locator(".tb-table").bounding_box()["x"] > PROJECTOR["width"] / 3


def test_a_published_dashboard_in_persian_on_a_phone(site, tab):
    address = f"{site.url}page/heckmeck-dashboard?lang=fa"
    visitor = tab().open(address)
    visitor.tap("dice:keep:4")
    visitor.page.get_by_role("button", name="توقف", exact=True).wait_for()
    visitor.sees("«دوباره بریز» در مقایسه با «توقف»")
    visitor.sees("احتمال رسیدن به هر جمع")
    assert visitor.page.title() == "داشبورد هک مک"
    assert visitor.flaws() == []
    assert (visitor.page.url, visitor.page.evaluate("sessionStorage.length")) == (address, 0)


BOXES = f"""
import ipywidgets as w, numpy as np, plotly.graph_objects as go
from tasban.widgets import Board, Chart

def chart(name, **layout):
    return Chart(go.Figure(go.Bar(y=np.arange(4)), layout_title_text=name), layout=layout)

w.interact(lambda n: chart(f"made {{n}}"), n=(1, 3))
board = Board("{THROWN}")
display(w.Tab([w.Label(), chart("hidden", height="208px")], titles=["one", "two"]))
display(w.HBox([chart("narrow"), board, board], layout={{"width": "720px"}}))
"""


def test_boxes_tabs_and_interact_with_plotly_from_the_kernel(tab, tmp_path):
    write_notebook(tmp_path / "boxes.ipynb", BOXES)
    flags = ["--no-browser", f"--port={free_port()}", "--Voila.ip=127.0.0.1"]
    flags.append("--VoilaConfiguration.extension_denylist=jupyterlab-plotly")
    with running("-m", "voila", tmp_path / "boxes.ipynb", *flags) as server:
        visitor = tab(PROJECTOR)
        page, sizes = visitor.page, sizes_of_messages(visitor.page)
        page.route("https://**", lambda route: route.abort())

        def size_of(name):
            visitor.sees(name)
            plot = page.locator(f"[aria-label={name}] .main-svg").first.bounding_box()
            room = page.locator(f"[aria-label={name}]").bounding_box()
            assert plot["width"] == pytest.approx(room["width"], abs=2)
            return plot

        visitor.open(server.url).sees("made 2")
        page.locator(".noUi-handle").press("ArrowRight")
        visitor.sees("made 3")
        page.get_by_text("two", exact=True).click()
        assert size_of("hidden")["height"] == 200
        assert size_of("narrow")["width"] == pytest.approx(232, abs=2)
        visitor.tap("dice:keep:4")
        page.get_by_text("kept: total 18").nth(1).wait_for()
        assert sum(size > 1_000_000 for size in sizes) == 1
        assert (page.url, visitor.errors) == (server.url, [])
