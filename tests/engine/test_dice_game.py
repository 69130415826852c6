"""Users' games: their values, their notation and their faults."""

import pickle
import random
import sys
from collections import Counter
from fractions import Fraction
from functools import cache, partial
from io import StringIO

import icepool
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from own_games import RULES, defined, pig

import tasban
from benchmarks.baselines import game_by_iteration
from benchmarks.games import pig_for_two
from tasban import Gain, Pass, Roll, RollAndKeep, Score, advise, dice_game
from tasban.engine.custom import define


def best(position):
    return advise(position).options[0]


def played_out(position, rng):
    """Return the last step of a turn in which real dice are thrown, and the best moves made."""
    while True:
        action = position.random_throw(rng) if position.dice_to_throw else best(position).move
        step = position.follow(action).step
        position = step.position
        if step.ending and (position.over or position.players == 2):
            return step


def wandering(name, steps=60):
    start = position = defined(name)
    rng = random.Random(1)
    for _ in range(steps):
        yield position
        if position.over:
            position = start
        else:
            position = position.play(
                rng.choice(position.moves or [t for t, _ways in position.throws])
            )


def test_the_check_values():
    assert round(advise(defined("pig")).value, 6) == 8.141795
    assert advise(defined("coin pig")).value == pytest.approx(4 / 7, abs=1e-12)
    assert best(defined("coin pig")).fraction == Fraction(4, 7)
    assert best(defined("five alike")).fraction == Fraction(347897, 7558272)
    assert best(defined("five summed")).fraction == Fraction(70, 3)


def test_pig_for_two_agrees_with_plain_iteration():
    rules = partial(pig_for_two, target=25)
    start = dice_game("Pig to 25", rules, (0, 0, 0))
    for state in [(0, 0, 0), (10, 20, 4)]:
        plain = game_by_iteration(rules, state)
        assert advise(start.at(state)).value == pytest.approx(plain, abs=1e-10)


def test_a_heckmeck_turn_written_this_way_agrees_with_ours():
    def heckmeck(state):
        used, total, left, thrown = state
        if thrown:
            keeps = {
                (f,) * n: (used | {f}, total + n * min(f, 5), left - n, ())
                for f in set(thrown) - used
                for n in [thrown.count(f)]
            }
            return keeps or Score(0)
        roll = Roll(left, lambda dice: (used, total, left, dice), sort=True)
        stop = Score(min(4, (total - 17) // 4) if 6 in used and total >= 21 else 0)
        return (
            stop if not left or len(used) == 6 else {"stop": stop, "roll": roll} if used else roll
        )

    start = dice_game("Heckmeck", heckmeck, (frozenset(), 0, 8, ()))
    assert best(start).fraction == best("game=heckmeck").fraction
    assert (str(start), str(tasban.position("game=heckmeck"))) == (
        "game=my-heckmeck",
        "game=heckmeck",
    )
    thrown = start.play([1, 1, 2, 5, 5, 6, 6, 6])
    assert best(thrown.play((5, 5))).fraction == best("game=heckmeck&kept=55&next=throw").fraction
    assert "dice:keep:6,6,6" in tasban.explore(thrown).session.frame.html


def test_a_tasban_turn_written_this_way_agrees_with_ours():
    def tasban_turn(state):
        crew, face, alike, left = state

        def opening(dice):
            groups = [(f, dice.count(f)) for f in (2, 3, 5) if dice.count(f) > 1]
            free = 6 - dice.count(6)
            return (crew, "pick", tuple(groups), free) if groups else (crew - 1, 0, 0, 6)

        def reroll(dice):
            more = dice.count(face)
            return (crew, face, alike + more, left - more - dice.count(6)) if more else Score(0)

        if not face:
            return Roll(6, opening, sort=True) if crew else Score(0)
        if face == "pick":
            return {(f,) * n: (crew, f, n, left - n) for f, n in alike}
        return {"fire": Score(alike >= 4)} | (
            {"roll": Roll(left, reroll, sort=True)} if left else {}
        )

    start = dice_game("A turn", tasban_turn, (3, 0, 0, 6))
    assert best(start).fraction == best("game=tasban&ships=3.235.2,8.12345.2&goal=alike:4").fraction


@given(st.lists(st.integers(-3, 9), min_size=1, max_size=5), st.integers(0, 4), st.booleans())
def test_any_die_gives_the_sums_that_icepool_does(faces, dice, sort):
    start = dice_game("Sum", lambda _s: {"go": Roll(dice, lambda d: Score(sum(d)), faces, sort)}, 0)
    sums = dice @ icepool.Die(faces)
    wanted = {f"score:{n}": sums.probability(n) for n in sums.outcomes()}
    assert {outcome.id: outcome.chance for outcome in best(start).endings} == wanted


@given(st.integers(0, 10**6))
def test_a_random_game_for_two_without_loops_has_the_fraction_of_plain_recursion(seed):
    def rules(n):
        rng = random.Random(f"{seed}:{n}")
        ends = [Score(0), Score(1), Score(0.5), *(w(k) for k in range(n) for w in (int, Pass))]
        table = [rng.choices(ends, k=3) for _move in range(2)]
        moves = {f"m{m}": Roll(1, lambda d, t=t: t[d[0]], range(3)) for m, t in enumerate(table)}
        return moves | ({"give": Pass(n - 1)} if n else {})

    def best_value(given):
        match given:
            case Score(value):
                return Fraction(value)
            case Pass(state):
                return 1 - of_state(state)
            case Roll(_n, then):
                return sum(best_value(then((face,))) for face in range(3)) / 3
        return of_state(given)

    of_state = cache(lambda state: max(map(best_value, rules(state).values())))
    for option in advise(dice_game("Random", rules, 6)).options:
        assert option.fraction == best_value(rules(6)[option.move.id])
        assert option.value == pytest.approx(float(option.fraction), abs=1e-14)


def test_slow_loops_converge():
    def ruin(n):
        return Score(n == 200) if n in (0, 200) else Roll(1, lambda d: n + d[0], (-1, 1))

    option = best(dice_game("Ruin", ruin, 60))
    assert option.value == pytest.approx(0.3, abs=1e-10)
    assert [o.chance for o in option.endings] == pytest.approx([0.7, 0.3], abs=1e-10)

    def first_to_five_sixes(_state):
        return Roll(5, lambda dice: Score(1) if dice[0] == 6 else Pass(0), sort=True)

    assert advise(dice_game("Sixes", first_to_five_sixes, 0)).value == pytest.approx(
        7776 / (2 * 7776 - 1), abs=1e-10
    )


def test_best_play_ends_where_going_on_is_as_good():
    start = defined("until six")
    assert best(start.play([6])).move.id == "stop"
    assert tasban.simulate(start, 1000, seed=1).counts == {"score:6": 1000}
    stall = dice_game("Stall", lambda n: {"a wait": n, "stop": Score(-5)}, 0)
    assert (best(stall).move.id, best(stall).value) == ("stop", -5)


def test_a_roll_that_calls_itself_is_a_loop():
    def again(dice):
        return Roll(1, again) if dice == (6,) else Score(dice[0])

    assert advise(dice_game("Again", lambda _s: Roll(1, again), 0)).value == pytest.approx(3)


def test_a_long_turn_needs_no_recursion():
    def rules(n):
        return Roll(1, lambda d: n + 1 if d == (1,) else Score(0), (0, 1)) if n < 1500 else Score(1)

    option = best(dice_game("Long", rules, 0))
    assert option.fraction == option.endings[-1].chance == Fraction(1, 2**1500)


@pytest.mark.parametrize("name", RULES)
@pytest.mark.sweep
def test_positions_are_like_ours(name):
    start = defined(name)
    for position in wandering(name):
        assert tasban.position(str(position)) == position == pickle.loads(pickle.dumps(position))
        assert position.over or bool(position.moves) != bool(position.throws)
        for option in advise(position).options[:2]:
            assert sum(outcome.chance for outcome in option.outcomes) == 1
            assert sum(outcome.chance for outcome in option.endings) == pytest.approx(1, abs=1e-10)
            mean = sum(end.value * chance for end, chance in option.valued_endings.items())
            assert mean == pytest.approx(option.value, abs=1e-9)
    rng = random.Random(1)
    events = (played_out(start, rng).ending.event for _ in range(400))
    played = Counter((event.plain or event).id for event in events)
    counts = tasban.simulate(start, 20_000, seed=1).counts
    for outcome in best(start).endings:
        assert played[outcome.id] / 400 == pytest.approx(float(outcome.chance), abs=0.09)
        assert counts[outcome.id] / 20_000 == pytest.approx(float(outcome.chance), abs=0.015)


def test_notation_is_the_shortest_way_from_the_start():
    start = defined("pig")
    there = start.play("roll").play([2]).play("roll").play([3])
    assert (str(there), there.state, there) == ("game=pig&play=roll.5", 5, start.at(5))
    assert tasban.position("Game=Pig & play=roll.۲.roll.3") == there
    assert tasban.position("game=coin-pig&play=toss.t").seat == 2
    assert str(defined("five alike").play([5, 5, 1, 2, 3]).play([5, 5])).endswith("12355.keep:55")
    for notation, told in [
        ("roll.7", "step 2"),
        ("jump", "hold or roll"),
        ("hold.roll", "is over"),
    ]:
        with pytest.raises(ValueError, match=f"play: .*{told}"):
            tasban.position(f"game=pig&play={notation}")
    with pytest.raises(ValueError, match='No play leads to the state "1"'):
        start.at(1)
    with pytest.raises(ValueError, match="1 die that shows H or T"):
        defined("coin pig").play("toss").play([1])


def test_a_name_defined_again_leaves_the_old_positions_alone():
    old = dice_game("Twice", pig, 0)
    new = dice_game("Twice", lambda _total: Score(3), 0)
    assert (advise(new).value, tasban.position("game=twice")) == (3, new)
    assert round(advise(old).value, 6) == 8.141795


def test_bots_play_a_game_for_two():
    start = defined("short pig")

    def hold_at_six(position):
        return "hold" if position.state[2] >= 6 else "roll"

    for rival in ("random", "cautious", "greedy", hold_at_six):
        standings = tasban.tournament(start, ["best", rival], 400)
        assert sum(standings.wins) == 400
        assert standings.wins[0] >= standings.wins[1]
    assert tasban.tournament(start, [lambda _p: "hold"] * 2, 2).unfinished == 2
    with pytest.raises(ValueError, match="pig is a game for one player"):
        tasban.tournament(defined("pig"), ["best"], 10)


def after_a_six(then):
    return lambda n: then(n) if n else {"go": Roll(1, lambda d: 6 if d == (6,) else Score(0))}


@pytest.mark.parametrize(
    ("then", "told"),
    [
        (lambda n: 1 / (n - 6), r"the rules raised ZeroDivisionError"),
        (lambda n: None, "the rules gave None"),
        (lambda n: {}, "the rules gave {}"),
        (lambda n: ["hold"], r"the rules gave \['hold'\]"),
        (lambda n: {1: Score(0)}, "a move's name is a string or a tuple"),
        (lambda n: {"x": [n]}, r"\[6\] cannot be a state, as it is not hashable"),
        (lambda n: Gain(1, [n]), r"\[6\] cannot be a state"),
        (lambda n: {"x": Gain(n + 1, Gain("two", n))}, "a Gain's first argument is a number"),
        (lambda n: {"x": Score(1, name={"en": "x"})}, "name= is a text"),
        (lambda n: Roll(1, lambda d: {}), "with no move in it"),
        (lambda n: Roll(1, lambda d: {"x": None}), "is a `return` missing"),
        (lambda n: Roll(2, Score, by=lambda d: d[2]), "the rules raised IndexError"),
        (lambda n: RollAndKeep(0, Score), "number of dice, 1 or more"),
        (lambda n: RollAndKeep(2, Score, rolls=0), "1 to 20 rolls"),
        (lambda n: RollAndKeep(12, Score), "over 300,000 ways to keep"),
        (lambda n: {"more": Gain(1, n), "stop": Score(0)}, "its score has no limit"),
        (lambda n: {"x": Pass({n})}, r"\{6} cannot be a state"),
        (lambda n: Roll(1, lambda d: None), "is a `return` missing"),
        (lambda n: Roll(1, lambda d: Score(d[1])), "the rules raised IndexError"),
        (lambda n: Score("high"), "a Score is a number, not 'high'"),
        (lambda n: Score(np.nan), "a Score is a number, not nan"),
        (lambda n: {"x": Score(7), "y": Pass(0)}, "1 for a win, 0 for a loss or ½, and not 7"),
        (lambda n: Roll(12, sum), "over 300,000 cases.*pass sort=True.*order is lost"),
        (lambda n: Roll(-1, sum), "0 to 100 dice"),
        (lambda n: Roll(1, sum, ""), "1 to 1,000 faces"),
        (lambda n: {"wait": n}, "the game never ends"),
        (lambda n: Pass(n), "the game never ends"),
        (lambda n: {"give up": Score(0), "pass": Pass(n)}, "never settles"),
    ],
)
def test_a_fault_names_the_state_and_the_way_there(then, told):
    where = r".*\nState: 6\nMoves from the start: 'go', throw \(6,\)"
    with pytest.raises(ValueError, match=f"^Faulty: .*{told}{where}"):
        dice_game("Faulty", after_a_six(then), 0)


@pytest.mark.parametrize(
    ("rules", "start", "told"),
    [
        (lambda n: {"on": n + 1}, 0, r"no end.*Gain.*\nState: 30000\n.*'on', … 29,984 more …"),
        (lambda s: {"on": (*s, 1)}, (), "no end: 1,000 steps in"),
        (lambda s: Roll(1, lambda d: s + d), (), r"more than 30,000 states.*\nState: \(\d"),
        (pig, [0], r"\[0\] cannot be a state"),
    ],
)
def test_a_game_without_bounds_is_refused(rules, start, told):
    with pytest.raises(ValueError, match=told):
        dice_game("Endless", rules, start, most_states=30_000)


def test_a_long_solve_shows_a_bar_and_takes_it_away(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := StringIO())
    monkeypatch.setattr(terminal, "isatty", lambda: True, raising=False)
    dice_game("Quick", pig, 0)
    assert not terminal.getvalue()
    monkeypatch.setattr(define, "_STEPS_WORTH_A_BAR", 0)
    dice_game("Slow", pig, 0)
    first, *_more, last = filter(None, terminal.getvalue().split("\r"))
    assert (first.startswith("Solving Slow ["), last.strip()) == (True, "")
