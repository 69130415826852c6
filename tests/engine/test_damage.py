"""What pages say of a shot, against what became of the ship."""

import random
from collections import Counter
from fractions import Fraction

import pytest
from playing import switches
from widgets import html, press, text

import tasban
from tasban.engine.position import Played
from tasban.engine.tasban.damage import what_was_hit

DEFENDED = "game=tasban&ships=8.12345.2.4,8.12345.1.2&held=5555&left=1"


@pytest.mark.parametrize(
    ("die", "headline"),
    [(2, "4 alike: the defence saves a hull section"), (3, "4 alike: a hull section")],
)
def test_a_defence_is_charted_and_announced_as_it_goes(die, headline):
    page = tasban.explore(DEFENDED)
    press(page, "fold:endings", "real_dice")
    assert "5 alike: a shot at any two pieces" in html(page)
    for action in ("play:fire", "play:defend:hull"):
        press(page, action)
        assert page.figures["endings"].data[0].x == pytest.approx([1 / 3, 2 / 3])
    press(page, "turns:10000")
    assert page.figures["endings"].data[2].x == pytest.approx([1 / 3, 2 / 3], abs=0.03)
    press(page, f"face:{die}", "throw")
    assert f"Ship 1's turn: {headline} " in text(page)


def test_both_pieces_are_named_and_the_released_ids_stay():
    page = tasban.explore("game=tasban&ships=8.12345.2.4,8.12345.2.4&held=55555&left=0")
    press(page, "real_dice", "play:fire", "fold:more", "play:hit:crew.cannon3")
    press(page, "play:defend:crew", "face:1", "throw", "play:accept")
    assert "5 alike: cannon 3; saved: a crew member" in text(page)
    fire = next(option for option in tasban.advise(DEFENDED).options if option.move.id == "fire")
    assert [(ending.id, ending.chance) for ending in fire.endings] == [("fire:4", 1)]
    assert tasban.simulate(DEFENDED, 5).counts == {"fire:4": 5}


@pytest.mark.parametrize("switched", switches("tasban"))
@pytest.mark.sweep
def test_the_pieces_named_are_those_that_the_ship_lost(switched):
    rng = random.Random(switched)
    for _ in range(150):
        ships, held = f"8.12345.2.4,8.12345.2.{rng.randint(0, 4)}", "5" * rng.randint(2, 6)
        at = start = tasban.position(f"game=tasban&ships={ships}&held={held}&left=0&{switched}")
        path = []
        while not path or not path[-1].step.ending:
            action = rng.choice(at.moves) if at.moves else (rng.randint(1, 6),)
            path.append(Played(at, action, at.step(action)))
            at = path[-1].step.position
        named = Counter(filter(None, what_was_hit(path).id.split(":")[2].split(".")))
        lost = Counter(start.ships[1].pieces) - Counter(at.ships[at.index_of(2)].pieces)
        defences = Counter(sail=sum(isinstance(played.action, tuple) for played in path))
        assert named + defences == lost or (at.over and named["hull"] == 2)
    assert sum(result.chance for result in tasban.advise(start).options[0].results) == Fraction(1)
