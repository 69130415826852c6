"""What programs that follow the released docs rely on."""

import inspect
import json
import random
from fractions import Fraction
from pathlib import Path
from urllib.request import HTTPCookieProcessor, build_opener

import ipywidgets
import plotly.graph_objects as go
import pytest
from browsing import serving
from places import FIXTURES

import tasban
from tasban import lessons
from tasban.app.cli import main

START = "game=tasban&held=555&left=2&goal=alike:4"

ARGUMENTS = {
    "position": "notation",
    "advise": "position",
    "simulate": "position turns seed",
    "tournament": "position bots games seed",
    "explore": "position * lang seed",
    "rules": "game * lang",
    "play_game": "position * lang",
    "strategy_lab": "position strategy * lang",
    "lessons.chance": "event dice given",
    "lessons.is_dud": "throw cannons",
    "lessons.straying": "counts",
    "lessons.balance": "weights * pivot",
    "lessons.Wrong": "answer idea feedback",
    "lessons.Question": "prompt answer solution hints wrong kind picture given",
    "lessons.Blank": "answer wrong kind",
    "lessons.Table": "rows",
    "lessons.OneThrow": "dice outcomes * values game",
    "lessons.OneDie": "* loaded",
    "lessons.Rerolls": "notation",
    "lessons.Lesson": "name title * lang topic ages goal standards needs cut",
    "lessons.Lesson.tell": "self name text * picture part",
    "lessons.Lesson.predict": "self name question choices * right picture stories",
    "lessons.Lesson.invent": "self name text outcomes",
    "lessons.Lesson.experiment": "self name text trial * show least part",
    "lessons.Lesson.contest": "self name text position",
    "lessons.Lesson.talk": "self name questions",
    "lessons.Lesson.ask": "self name question answer * solution hints wrong kind picture part",
    "lessons.Lesson.choose": "self name question answer * wrong solution hints picture part",
    "lessons.Lesson.colour": "self name text event * solution hints part",
    "lessons.Lesson.fill": "self name text diagram * solution hints part",
    "lessons.Lesson.result": "self name text * picture part",
    "lessons.Lesson.decide": "self name question position * why idea feedback part",
}


@pytest.mark.parametrize("name", ARGUMENTS)
def test_arguments_keep_their_names_and_places(name):
    found = tasban
    for part in name.split("."):
        found = getattr(found, part)
    by_place, _star, by_name = (names.split() for names in ARGUMENTS[name].partition("*"))
    signature = inspect.signature(found)
    bound = signature.bind(*by_place, **{name: name for name in by_name})
    assert bound.arguments == {name: name for name in by_place + by_name}


def test_positions_and_advice():
    p = tasban.position(START)
    assert (p.over, p.winners, p.decider, p.throws) == (False, None, 1, ())
    assert (p.alike, p.left, [move.id for move in p.moves]) == (3, 2, ["fire", "roll"])
    ship = p.ships[0]
    assert (ship.crew, ship.cannons, ship.hull, ship.sails) == (8, (1, 2, 3, 4, 5), 2, None)
    assert str(p.play(p.moves[1]).play((5, 6))) == "game=tasban&held=5555&left=0&goal=alike:4"
    assert p.play("roll").roll(random.Random(1)) == p.play("roll").roll(random.Random(1))
    h = tasban.position("game=heckmeck&grill=21-22&stacks=25,none&kept=WW55&roll=1234")
    assert (h.kept, h.thrown, h.total, h.left) == ((5, 5, 6, 6), (1, 2, 3, 4), 20, 4)
    assert (h.grill, h.stacks) == ((21, 22), ((25,), ()))
    advice = tasban.advise(p)
    assert (advice.player, advice.chances, advice.exact) == (1, None, True)
    best = advice.options[0]
    assert (str(best.move), best.move.text("fa")) == ("Roll again", "دوباره بریز")
    assert advice.value == best.value == pytest.approx(float(best.fraction))
    miss = best.outcomes[0]
    assert (miss.id, miss.ways, miss.total, miss.chance) == ("miss", 25, 36, Fraction(25, 36))
    assert [ending.id for ending in best.endings] == ["miss", "fire:4", "fire:5"]
    assert sum(tasban.simulate(p, 10, 1).counts.values()) == 10
    played = tasban.tournament("game=tasban", ["best", lambda p: p.moves[0].id], 4, 1)
    assert (sum(played.wins), played.draws, played.unfinished) == (4, 0, 0)
    assert len(played.intervals) == 2


def test_the_pages_are_widgets():
    explorer, seen = tasban.explore(START, lang="fa", seed=1), []
    others = [tasban.rules("heckmeck"), tasban.play_game(START), tasban.strategy_lab(START)]
    assert len(ipywidgets.VBox([explorer, *others]).children) == 4
    explorer.observe(lambda change: seen.append(change.new), "position")
    explorer.position = "game=heckmeck"
    assert seen == [explorer.position] == [tasban.position("game=heckmeck")]
    assert {type(figure) for figure in explorer.figures.values()} == {go.Figure}
    assert set(explorer.figures) >= {"next", "endings"}


def test_a_lesson_is_built_and_shows_itself():
    lesson = lessons.Lesson("own", "Own")
    lesson.numbers(p=lessons.chance(lambda dice: 5 in dice, 2, lambda dice: 6 not in dice))
    lesson.tell("start", "{p} {p:r} {p:%} {p:%0} {p:.2} {p.ways} {p.total} [[1 − 5/6]] **so**")
    four = lessons.OneThrow(2, {(a, b): bool for a in "ab" for b in "cd"})
    shown = ["counts", "running", "tens", "grid", "by-dice", "runs", "two-way"]
    lesson.experiment("four", "Roll.", four, show=shown)
    lesson.experiment("die", "Roll.", lessons.OneDie(), show=["fairness"])
    rerolls = lessons.Rerolls(START)
    lesson.experiment("again", "Roll.", rerolls, show=["tree"])
    lesson.fill("tree", "Fill.", rerolls.tree(blanks=True), solution="")
    lesson.practice("luck", lambda rng: lessons.Question("?", Fraction(1, rng.randint(2, 6))))
    data, _metadata = lesson._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in data


@pytest.mark.parametrize(
    ("arguments", "keys"),
    [
        (["advise", START], "position player value chances exact options"),
        (["rolls", "throws.txt"], "throws counts score as_far notes"),
        (["review", FIXTURES / "tasban-format-1.txt"], "exact winners players swings slips"),
        (
            ["tournament", "game=tasban", "--bots", "best,greedy", "--games", 2, "--seed", 1],
            "bots games seed wins draws unfinished intervals",
        ),
    ],
)
def test_commands_keep_their_flags_and_keys(arguments, keys, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("throws.txt").write_text("556123\n114266\n")
    assert main([*map(str, arguments), "--json", "--lang", "fa"]) == 0
    assert set(json.loads(capsys.readouterr().out)) >= set(keys.split())


def test_the_homework_command(tmp_path):
    flags = ["--versions", "2", "--seed", "1", "--lang", "en", "--out", str(tmp_path)]
    assert main(["homework", "2", *flags]) == 0
    assert {path.name for path in tmp_path.iterdir()} == {
        "sheet-1.html",
        "sheet-2.html",
        "key.html",
    }


def test_the_servers_flags_and_routes(tmp_path):
    pages = ["tasban", "heckmeck", "tasban-rules", "heckmeck-rules", "play", "strategy-lab"]
    pages += ["teacher", "wall", *(f"lesson-{n}" for n in range(1, 10))]
    paths = ["", "join", "check", "homework/lesson-2", *(f"page/{page}" for page in pages)]
    paths += [f"sheet/lesson-2/{kind}" for kind in ("plan", "worksheet", "key")]
    flags = [tmp_path, "--class", "--data", tmp_path, "--max-kernels", 3, "--grace", 5]
    with serving(*flags) as server:
        secret = server.printed(r"(?<=teacher#)\S+(?=\n)")
        browser = build_opener(HTTPCookieProcessor())
        browser.open(f"{server.url}teacher", f"secret={secret}".encode())
        for path in paths:
            reply = browser.open(address := f"{server.url}{path}?lang=fa")
            assert (reply.status, reply.url) == (200, address)
    assert {"rooms.sqlite", "teacher-secret"} <= {path.name for path in tmp_path.iterdir()}
