"""Known values, and the solvers against slower routes to the same numbers."""

import random
from fractions import Fraction

import numpy as np
import pytest
from playing import every_switch_set, values

import tasban
from benchmarks.baselines import heckmeck_by_recursion, tasban_by_iteration
from tasban.engine.tasban.win_chances import WinChances


@pytest.mark.parametrize(
    ("notation", "value", "places"),
    [
        ("game=tasban", 0.537916, 6),
        ("game=tasban&ships=8.12345.2.4,8.12345.2.4", 0.547509, 6),
        ("game=tasban&ships=8.12345.2,sunk,8.12345.2", 0.537916, 6),
        ("game=heckmeck", 1.6447296740, 10),
        ("game=heckmeck&goal=at-least:21", 0.893027, 6),
    ],
)
def test_known_values(notation, value, places):
    assert round(tasban.advise(notation).value, places) == value


@pytest.mark.parametrize(
    ("notation", "fraction"),
    [
        ("game=tasban&held=55&left=3&goal=alike:4", "13/81"),
        ("game=heckmeck&kept=WW44411", "7/6"),
        ("game=heckmeck&kept=WW44411&stacks=21,none", "2/3"),
        ("game=heckmeck&kept=WW44411&bust=keep", "5/3"),
    ],
)
def test_the_exact_worth_of_rolling(notation, fraction):
    (roll,) = (o for o in tasban.advise(notation).options if o.move.id == "roll")
    assert roll.fraction == Fraction(fraction)


def test_fire_against_reroll():
    found = values("game=tasban&ships=8.12345.2,3.24.1&held=55&left=3")
    assert list(found) == ["fire", "roll"]
    assert found == pytest.approx({"fire": 0.933321, "roll": 0.928050}, abs=5e-7)


def test_outcomes_are_counted_and_not_reduced():
    dud = tasban.advise("game=tasban").options[0].outcomes[0]
    assert (dud.id, dud.ways, dud.total) == ("dud", 4051, 46656)
    outcomes = tasban.advise("game=tasban&held=555&left=2&next=throw").options[0].outcomes
    assert [(o.id, o.ways, o.total) for o in outcomes] == [
        ("miss", 25, 36),
        ("alike:4", 10, 36),
        ("alike:5", 1, 36),
    ]


def test_the_table_agrees_with_plain_iteration():
    plain, table = tasban_by_iteration(most_sails=0), WinChances(0, frozenset())
    fleet = table.fleet
    shape = (fleet.crew[1:], fleet.cannons[1:], fleet.hull[1:], fleet.sails[1:])
    same_order = plain[tuple(part[:, None] for part in shape) + shape]
    assert np.abs(same_order - table.start[1:, 1:]).max() < 1e-8


@pytest.mark.parametrize("switched", every_switch_set("tasban"))
@pytest.mark.sweep
def test_the_table_converges_under_every_set_of_switches(switched):
    table = WinChances(1, frozenset(switched.split("&")))
    assert 0.5 < table.start[-1, -1] < 0.6


@pytest.mark.parametrize(
    "notation", ["stacks=25,30.27&grill=22.26.33-36", "grill=29-36&bust=keep&goal=lead"]
)
def test_heckmeck_agrees_with_a_brute_force_twin(notation):
    position = tasban.position(f"game=heckmeck&{notation}")
    option = tasban.advise(position).options[0]
    assert option.fraction == heckmeck_by_recursion(position, Fraction)


def test_the_chance_to_win_agrees_with_whole_games():
    start, rng, games = (
        tasban.position("game=tasban&ships=3.15.1.1,2.234.2.1"),
        random.Random(1),
        1500,
    )
    wins = 0
    for _ in range(games):
        p = start
        while not p.over:
            p = p.roll(rng) if p.decider is None else p.play(tasban.advise(p).options[0].move)
        wins += p.winners == (1,)
    assert wins / games == pytest.approx(tasban.advise(start).value, abs=3.5 * 0.5 / games**0.5)


@pytest.mark.parametrize(
    "notation",
    [
        "game=tasban&ships=2.12.1.2,3.24.2.1",
        "game=heckmeck&stacks=23,26&kept=WW4&goal=lead",
        "game=heckmeck&kept=55&bust=keep",
    ],
)
@pytest.mark.sweep
def test_endings_agree_with_turns_played_by_the_rules_and_with_simulation(notation):
    exact = {o.id: float(o.chance) for o in tasban.advise(notation).options[0].endings}
    rng, turns, played = random.Random(2), 1500, dict.fromkeys(exact, 0)
    for _ in range(turns):
        p, ending = tasban.position(notation), None
        while ending is None:
            throw = [rng.randint(1, 6) for _ in range(p.dice_to_throw)]
            p, ending = p.step(throw or tasban.advise(p).options[0].move)
        played[ending.event.id] += 1
    simulated = tasban.simulate(notation, turns=200_000, seed=1).counts
    assert sum(simulated.values()) == 200_000
    for name, chance in exact.items():
        spread = 4.5 * (chance * (1 - chance)) ** 0.5
        assert played[name] / turns == pytest.approx(chance, abs=spread / turns**0.5 + 1 / turns)
        assert simulated[name] / 200_000 == pytest.approx(chance, abs=spread / 200_000**0.5 + 1e-5)


def test_simulation_repeats_for_a_seed():
    first, again, other = (tasban.simulate("game=heckmeck", turns=500, seed=s) for s in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("turns", [-1, 10**9, 2.5, "7"])
def test_simulation_refuses_a_bad_number_of_turns(turns):
    with pytest.raises(ValueError, match="turns"):
        tasban.simulate("game=tasban", turns=turns)
