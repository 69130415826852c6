"""A third game, of rules alone, works wherever ours do."""

import random
import re
from fractions import Fraction
from pathlib import Path
from shutil import copytree, ignore_patterns
from urllib.request import urlopen

import pytest
from browsing import serving
from widgets import offered, press, text

import tasban
from tasban.engine.games import GAMES
from tasban.notebooks import OURS

PIG = """
from dataclasses import dataclass

from tasban.engine.game import Game
from tasban.engine.position import ROLL_AGAIN, Ending, Event, Goal, Move, Position, Transition
from tasban.text import Prose


@dataclass(frozen=True, repr=False, kw_only=True)
class Pig(Position):
    game_name = "pig"
    players, winners = 2, None
    goal: Goal = Goal("points")
    total: int = 0
    rolling: bool = True

    @property
    def dice_to_throw(self):
        return int(self.rolling)

    def _end(self, name, score):
        ending = Ending(Event(name, Prose(name), "none", score), score)
        return Transition(self.but(total=0, rolling=True, seat=self.seat_of(1)), ending)

    def choices(self):
        stop = {Move("stop", Prose("Stop")): self._end(f"bank:{self.total}", self.total)}
        again = {ROLL_AGAIN: Transition(self.but(rolling=True))} if self.total < 100 else {}
        return {} if self.rolling else stop | again

    def land(self, throw):
        if throw == (1,):
            return self._end("bust", 0)
        return Transition(self.but(total=self.total + throw[0], rolling=False))


class PigGame(Game):
    name, start = "pig", Pig()


GAME = PigGame()
"""


@pytest.fixture
def pig(monkeypatch):
    names = {"__name__": __name__}
    exec(PIG, names)
    monkeypatch.setitem(GAMES, "pig", names["GAME"])
    return names["GAME"]


def test_its_rules_give_notation_and_exact_values_in_its_own_unit(pig):
    assert round(tasban.advise("game=pig").value, 6) == 8.141795
    position = tasban.position("game=pig").play([6]).play("roll").play([6])
    assert str(position) == "game=pig&total=12&rolling=false"
    assert tasban.position(str(position)) == position
    assert "Stop 12 points" in text(tasban.explore(position))
    (roll,) = (o for o in tasban.advise(position.but(total=19)).options if o.move.id == "roll")
    assert roll.fraction == Fraction(21 + 22 + 23 + 24 + 25, 6)


@pytest.mark.parametrize("lang", ["en", "fa"])
def test_every_tap_of_the_explorer_works(pig, lang):
    rng, page = random.Random(1), tasban.explore("game=pig", lang=lang, seed=1)
    for _ in range(120):
        press(page, rng.choice(offered(page)), notation="game=pig&total=5", value="points")
        assert page.session.notice is None
        assert not re.search("worm|کِرم", text(page))
    for other in (tasban.play_game(), tasban.strategy_lab(), tasban.rules("pig")):
        assert offered(other)


def test_a_chance_to_win_that_it_does_not_have_is_refused_clearly(pig, monkeypatch):
    with pytest.raises(ValueError, match=r"goal: .*use points"):
        tasban.position("game=pig&goal=win")
    monkeypatch.setattr(pig, "goals", {"points": None, "win": None})
    assert "The chance to win Pig cannot be worked out" in text(tasban.explore("game=pig&goal=win"))


def test_a_folder_is_all_that_it_takes(tmp_path):
    package = copytree(
        Path(tasban.__file__).parent, tmp_path / "tasban", ignore=ignore_patterns("__pycache__")
    )
    copytree(OURS, tmp_path / "notebooks", ignore=ignore_patterns("pig.*"))
    (folder := package / "games" / "pig").mkdir()
    (folder / "definition.py").write_text(PIG)
    (folder / "style.css").write_text(".tb-pig { color: pink; }")
    with serving(cwd=tmp_path) as server:
        home = urlopen(server.url).read().decode()
        assert "page/tasban?lang=en&amp;game=pig" in home
        assert b"tb-pig" in urlopen(server.url + re.search(r"assets/\S+css", home)[0]).read()


def test_no_game_is_named_outside_its_folder_and_the_course():
    package = Path(tasban.__file__).parent
    for path in [*package.rglob("*.py"), *package.rglob("*.css"), *package.rglob("*.js")]:
        if not {"heckmeck", "tasban", "exercises"} & {*path.relative_to(package).parts}:
            named = re.findall(
                r"(?i)heckmeck|worm|games\.tasban|\bships?\b",
                path.read_text("utf-8").partition("\n")[2],
            )
            assert not named, path
