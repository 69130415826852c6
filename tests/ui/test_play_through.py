"""One suite over both games, every switch and every number of players."""

import pickle
import random
from collections import Counter
from itertools import pairwise

import pytest
from playing import every_switch_set, switches, tables, wander

import tasban
from tasban.engine.games import GAMES

TABLES = [(game, table) for game in GAMES for table in tables(game)]


def check_tiles(before, after):
    def in_play(p):
        return Counter([*p.grill, *(tile for stack in p.stacks for tile in stack)])

    assert set(in_play(after).values()) <= {1}
    assert not in_play(after) - in_play(before)
    turned = list(in_play(before) - in_play(after))
    assert len(turned) <= 1
    assert all(tile > max(after.grill, default=0) for tile in turned)
    assert len(after.kept) + len(after.thrown) <= 8


def check_pieces(before, after):
    for seat in range(1, before.players + 1):
        old, new = (Counter(p.ships[p.index_of(seat)].pieces) for p in (before, after))
        gained = list((new - old).elements())
        assert not gained or (seat == before.seat and before.may_mend and len(gained) == 1)
        assert not {"crew", "sail"} & set(gained)
        assert not new or (old - new).total() <= 3


@pytest.mark.parametrize(("game", "table"), TABLES)
@pytest.mark.sweep
def test_random_games(game, table):
    check = {"heckmeck": check_tiles, "tasban": check_pieces}[game]
    for seed, switched in enumerate(every_switch_set(game)):
        positions = list(wander(f"game={game}&{table}&{switched}", seed, most=500))
        for before, after in pairwise(positions):
            assert tasban.position(str(after)) == after
            assert (after.goal, after.switched) == (before.goal, before.switched)
            assert bool(before.moves) != bool(before.throws)
            assert len({move.id for move in before.moves}) == len(before.moves)
            check(before, after)


@pytest.mark.parametrize("game", GAMES)
def test_the_contracts_loop_reaches_the_end(game):
    position, rng = tasban.position(f"game={game}"), random.Random(1)
    while not position.over:
        best = None if position.decider is None else tasban.advise(position).options[0].move
        position = position.play(best) if best else position.roll(rng)
    assert (position.decider, position.moves, position.throws) == (None, (), ())
    assert pickle.loads(pickle.dumps(position)) == position


GOALS = {
    "tasban": ["win", "alike:4"],
    "heckmeck": ["worms", "lead", "at-least:25", "exactly:27", "win"],
}


def looked_ahead(position, seat):
    """A position's worth from the advice one step on, by the rules alone."""

    def value(action):
        step = position.step(action)
        if step.ending and position.goal.kind != "win":
            return step.ending.score
        advice = tasban.advise(step.position)
        return advice.chances[step.position.index_of(seat)] if advice.chances else advice.value

    if position.decider is None:
        return (
            sum(ways * value(throw) for throw, ways in position.throws) / 6**position.dice_to_throw
        )
    return max(map(value, position.moves))


def exact_cases():
    for game, goals in GOALS.items():
        for goal in goals:
            for n, switched in enumerate(switches(game)):
                some = tables(game)[::3] if goal == "win" else [tables(game)[n % 6]]
                if (game, goal) != ("heckmeck", "win"):
                    yield from (f"game={game}&{table}&goal={goal}&{switched}" for table in some)


@pytest.mark.parametrize("notation", list(exact_cases()))
@pytest.mark.sweep
def test_the_solver_agrees_with_one_step_through_the_rules(notation):
    positions = [p for seed in range(3) for p in wander(notation, seed, most=250) if not p.over]
    by_phase = {}
    for position in random.Random(0).sample(positions, len(positions)):
        by_phase.setdefault((position.phase, position.dice_to_throw > 4), []).append(position)
    for (_phase, slow), alike in by_phase.items():
        for position in alike[: 1 if slow else 8]:
            advice = tasban.advise(position)
            assert advice.exact
            assert advice.value == pytest.approx(looked_ahead(position, advice.player), abs=1e-10)


@pytest.mark.parametrize(("game", "table"), TABLES)
@pytest.mark.sweep
def test_advice_is_well_formed(game, table):
    for seed, goal in enumerate(GOALS[game]):
        notation = f"game={game}&{table}&goal={goal}&{switches(game)[-seed % 2 - 2]}"
        for position in list(wander(notation, seed, most=200))[::9]:
            advice = tasban.advise(position)
            assert advice.player == (position.decider or position.seat)
            assert all(a.value >= b.value - 1e-12 for a, b in pairwise(advice.options))
            if goal == "win":
                assert sum(advice.chances) == pytest.approx(1, abs=1e-9)
                assert advice.chances[position.index_of(advice.player)] == advice.value
            for option in advice.options[:2]:
                assert sum(o.chance for o in option.outcomes) == 1
                assert sum(o.chance for o in option.endings) == 1
                assert goal == "win" or float(option.fraction) == pytest.approx(
                    option.value, abs=1e-10
                )
