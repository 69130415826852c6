"""Gains, keeps, loops and lowest scores: check values, and random games against a plain twin."""

import random
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from own_games import defined

import tasban
from benchmarks import games
from tasban import Gain, Pass, Roll, RollAndKeep, Score, advise, dice_game, distribution
from tasban.engine.custom import exact, limits, loops
from tasban.engine.equations import PATIENT, Equations, Row


def best(position):
    return advise(position).options[0]


def test_the_check_values():
    assert best(defined("exploding")).fraction == Fraction(21, 5)
    assert best(dice_game("Until a six", games.until_a_six, 0)).fraction == 6
    assert best(defined("craps")).fraction == Fraction(244, 495)
    assert [end.chance for end in best(defined("craps")).endings][-1] == Fraction(244, 495)
    six_boxes = best(dice_game("Six boxes", games.card, frozenset(games.NUMBER_BOXES)))
    assert round(six_boxes.value, 6) == round(float(six_boxes.fraction), 6) == 59.1632
    few_turns = dice_game("Fewest", games.pig_in_few_turns, (0, 0), lowest=True)
    assert round(advise(few_turns).value, 6) == 12.545232


@pytest.mark.parametrize(
    ("rules", "start", "value"),
    [(games.hog, (0, 0), 0.530665), (partial(games.fair_walk, end=100_000), 30_000, 0.3)],
)
def test_large_loops(rules, start, value):
    assert advise(dice_game("Large", rules, start)).value == pytest.approx(value, abs=5e-7)


def test_a_walk_has_its_fraction_and_its_length():
    start = dice_game("Walk", partial(games.fair_walk, end=300), 7)
    assert best(start).fraction == best(start).endings[-1].chance == Fraction(7, 300)
    assert advise(dice_game("Walk", games.fair_walk, 1)).value == pytest.approx(1 / 2000, abs=1e-14)
    rolls = distribution(dice_game("Walk", partial(games.fair_walk, end=20), 7), of="rolls")
    assert (rolls.mean, rolls[7]) == (7 * 13, pytest.approx(2**-7))


def test_a_very_rare_ending_is_not_taken_for_settled():
    def rules(state):
        ends = {(6,) * 20: Score(1), (1,) * 20: Score(0), (2,) * 20: Score(0), (3,) * 20: Score(0)}
        return Roll(20, lambda dice: ends.get(dice, state), sort=True)

    assert advise(dice_game("Twenty alike", rules, 0)).value == pytest.approx(1 / 4, abs=1e-12)


def test_by_gives_what_calling_then_for_every_throw_does():
    def plain_hog(state):
        moves = games.hog(state, target=12, most_dice=4)
        return {
            name: Roll(roll.n, lambda d, roll=roll: roll.then(games.hog_points(d)), sort=True)
            for name, roll in moves.items()
        }

    plain, grouped = dice_game("Plain hog", plain_hog, (0, 0)), defined("short hog")
    assert [o.fraction for o in advise(plain).options] == [
        o.fraction for o in advise(grouped).options
    ]
    for start in (plain, grouped):
        after = start.play("roll 4").play([2, 2, 2, 3])
        assert (after.state, after.seat, tasban.position(str(after))) == ((0, 9), 2, after)


@given(st.lists(st.integers(1, 4), min_size=1, max_size=4), st.integers(1, 3), st.integers(1, 3))
def test_roll_and_keep_agrees_with_trying_every_keep(faces, dice, rolls):
    def points(hand):
        return random.Random(repr((hand, faces))).randint(-3, 9)

    @cache
    def throwing(kept, left):
        throws = list(product(faces, repeat=dice - len(kept)))
        return sum(choosing(tuple(sorted(kept + new)), left - 1) for new in throws) / len(throws)

    def choosing(hand, left):
        keeps = [kept for n in range(dice if left else 0) for kept in combinations(hand, n)]
        return max([Fraction(points(hand)), *(throwing(kept, left) for kept in keeps)])

    rules = RollAndKeep(dice, lambda hand: Score(points(hand)), rolls, faces)
    start = dice_game("Keep", lambda _state: rules, 0)
    assert best(start).fraction == distribution(start).mean == throwing((), rolls)
    assert best(start).value == pytest.approx(float(throwing((), rolls)))
    for of in ("score", "rolls"):
        step_by_step = distribution(start, lambda here: best(here).move, of)
        assert distribution(start, of=of) == step_by_step
    for row in tasban.policy(start):
        assert row["value"] == choosing(row["dice"], row["rolls_left"])
        assert tasban.position(str(row["position"])) == row["position"]


def random_game(seed, size, *, for_two):
    """Return the throws of each state's moves. Every move may end the game, and most can loop."""
    rng = random.Random(seed)

    def outcome():
        later = rng.randrange(size)
        if for_two:
            return rng.choice([later, Pass(later)])
        return rng.choice([later, Gain(rng.randint(-2, 3), later)])

    def score():
        return Score(rng.choice([0, 0.5, 1]) if for_two else rng.randint(-3, 5))

    return [[[outcome(), outcome(), score()] for _move in range(2)] for _state in range(size)]


def by_plain_iteration(table, choose):
    values = [0.0] * len(table)

    def worth(outcome):
        match outcome:
            case Score(value):
                return value
            case Gain(points, then):
                return points + values[then]
            case Pass(state):
                return 1 - values[state]
        return values[outcome]

    for _sweep in range(90):
        values = [choose(sum(map(worth, throws)) / 3 for throws in moves) for moves in table]
    return values[0]


@given(st.integers(0, 10**6), st.integers(1, 6), st.sampled_from(["most", "least", "two"]))
def test_a_random_looping_game_agrees_with_plain_iteration(seed, size, goal):
    table = random_game(seed, size, for_two=goal == "two")

    def rules(state):
        rolls = [Roll(1, lambda d, t=throws: t[d[0]], range(3)) for throws in table[state]]
        return dict(zip("ab", rolls, strict=True))

    option = best(dice_game("Random", rules, 0, lowest=goal == "least"))
    wanted = by_plain_iteration(table, min if goal == "least" else max)
    assert (option.value, float(option.fraction)) == pytest.approx((wanted, wanted), abs=1e-11)
    if goal != "two":
        totals = distribution(option.before)
        assert totals.mean == option.fraction
        assert sum(totals.values()) == pytest.approx(1, abs=1e-11)
        spread = sum((total - wanted) ** 2 * chance for total, chance in totals.items())
        assert spread == pytest.approx(float(totals.variance), abs=1e-6)


@pytest.mark.parametrize(("size", "links"), [(1, 1), (30, 3), (150, 25), (2700, 25)])
def test_equations_agree_with_numpy(size, links):
    rng = random.Random(size)
    rows = [
        Row({rng.randrange(size): rng.choice([-1, 1, 2]) for _ in range(links)}, 3 * links)
        for _ in range(size)
    ]
    matrix, constants = np.eye(size), [rng.randint(-5, 5) for _ in range(size)]
    for index, row in enumerate(rows):
        matrix[index, list(row.ways)] -= np.array(list(row.ways.values())) / row.total
    for equations in [
        Equations(rows),
        *[Equations(rows, wait=PATIENT) for _ in rows[:1] if size < 99],
    ]:
        assert matrix @ np.array(equations.values(constants), float) == pytest.approx(constants)
        assert matrix.T @ np.array(equations.visits(constants), float) == pytest.approx(constants)


def test_waiting_for_nothing_is_not_better_than_paying():
    start = dice_game("Toll", lambda n: {"a wait": n, "pay": Gain(-5, Score(1))}, 0)
    assert (best(start).move.id, best(start).fraction) == ("pay", -4)


def test_a_position_knows_what_was_gained():
    there = defined("exploding").play([6]).play([6])
    assert (there.gained, best(there).fraction) == (12, 12 + Fraction(21, 5))
    assert (str(there), tasban.position(str(there))) == ("game=exploding&gained=12", there)
    assert (there.play([3]).final_score, there.at(0).gained) == (15, 0)
    assert [(end.id, end.score) for end in best(there).endings[4:6]] == [
        ("score:17", 17),
        ("score:19", 19),
    ]
    assert min(distribution(there)) == 13
    with pytest.raises(ValueError, match=r"gained: .*a whole number or a fraction"):
        tasban.position("game=exploding&gained=1/0")


def test_a_move_that_pays_to_throw_is_a_throw():
    again = next(o for o in advise(defined("pay to roll").play([2])).options if o.move.rolls)
    assert (again.move.id, again.after.position.gained) == ("again", Fraction(-1, 2))


def test_a_name_changes_the_words_but_no_id():
    def rules(_state):
        return Roll(1, lambda d: Score(d[0] // 3, name={1: "Rolled a 1", 6: "Top"}.get(d[0])))

    option = best(dice_game("Named", rules, 0, words={"Top": {"fa": "بالا"}}))
    for outcomes in (option.outcomes, option.endings):
        assert [(o.id, str(o), o.score) for o in outcomes] == [
            ("score:0", "0 points", 0),
            ("score:1", "1 point", 1),
            ("score:2", "Top", 2),
        ]
    assert [o.text("fa") for o in option.results][1::2] == ["Rolled a 1", "بالا"]
    assert set(tasban.simulate(option.before, seed=1).counts) == {"score:0", "score:1", "score:2"}


def test_the_lowest_score_can_be_best():
    advice = advise(defined("lowest pair").play([1, 5]))
    assert [(o.move.id, o.fraction) for o in advice.options] == [
        ("keep:1", Fraction(13, 4)),
        ("keep:none", Fraction(9, 2)),
        ("keep:1,5", 6),
        ("keep:5", Fraction(29, 4)),
    ]
    assert [end.score for end in advice.options[0].endings] == [6, 3, 2]


@pytest.mark.parametrize(
    ("rules", "lowest", "told"),
    [
        (lambda n: {"a": Gain(1, Score(0)), "b": Pass(n)}, False, "a Gain is for one player"),
        (lambda n: {"a": Score(1), "b": Pass(n)}, True, "leave out lowest="),
    ],
)
def test_points_are_for_one_player(rules, lowest, told):
    with pytest.raises(ValueError, match=told):
        dice_game("For two", rules, 0, lowest=lowest)


def test_a_running_total_with_no_end_is_told_to_use_gain(monkeypatch):
    monkeypatch.setattr(limits, "DEEP", 500)
    monkeypatch.setattr(limits, "MOST_STATES", 4000)

    def rules(total):
        return Roll(1, lambda d: total + 6 if d == (6,) else Score(total + d[0]))

    with pytest.raises(ValueError, match=r"seems to have no end.*add to the score with Gain"):
        dice_game("Running", rules, 0, most_states=4000)


def test_too_many_throws_are_refused_long_before_they_are_followed(monkeypatch):
    monkeypatch.setattr(limits, "MOST_STATES", 5000)
    thrown = []

    def rules(state):
        if not state:
            return Roll(2, lambda dice: dice, range(1, 61))
        return Roll(4, lambda dice: thrown.append(dice) or Score(dice[0] * state[0]))

    with pytest.raises(ValueError, match=r"500,000 throws.*by=sum"):
        dice_game("Wide", rules, 0, most_states=5000)
    assert len(thrown) < 110_000


def bets(end, **more):
    def rules(n):
        if n in (0, end):
            return Score(n == end)
        return {
            f"in {k}": Roll(1, lambda d, k=k: n + (1 if d[0] <= k else -1)) for k in (1, 2)
        } | more

    return rules


@pytest.mark.parametrize("more", [{}, {"a foul": Score(-(10**9))}])
def test_tiny_chances_and_huge_scores_hide_no_better_move(more):
    start = dice_game("Bets", bets(200, **more), 100)
    wanted = Fraction(2**100 - 1, 2**200 - 1)
    assert (best(start).move.id, best(start).fraction) == ("in 2", wanted)
    assert distribution(start).mean == wanted
    assert best(start).value == pytest.approx(float(wanted), rel=1e-10, abs=0)


def test_a_loser_who_can_stall_is_not_taken_to_play_on():
    def rules(state):
        if state:
            return Roll(1, lambda d: Score(1) if d[0] <= 3 else Pass(0))
        return {"wait": 0, "go": Pass(1)}

    with pytest.raises(ValueError, match="goes round for ever"):
        dice_game("Stall", rules, 0)


def test_a_free_wait_in_a_large_game_is_not_taken_for_endless_gains(monkeypatch):
    monkeypatch.setattr(loops, "_SMALL", 0)

    def rules(n):
        return Score(0) if n >= 3 else {"wait": n, "go": Gain(1, Roll(1, lambda d: n + d[0]))}

    assert best(dice_game("Wait", rules, 0, lowest=True)).fraction == Fraction(49, 36)


def test_thirds_add_up():
    start = dice_game(
        "Thirds", lambda n: Roll(1, lambda d: Gain(d[0] / 3, n - 1)) if n else Score(0), 3
    )
    assert (len(distribution(start)), distribution(start).at_least(2)) == (16, Fraction(206, 216))
    assert distribution(start)[4 / 3] == Fraction(3, 216)


def test_gains_and_losses_in_a_loop_can_be_counted_and_simulated():
    def rules(state):
        return Roll(2, lambda total: Score(0) if total == 12 else Gain(total - 7, state), by=sum)

    start = dice_game("Up and down", rules, 0)
    totals, counts = distribution(start), tasban.simulate(start, 20_000, seed=1).counts
    assert (totals.mean, sum(totals.values())) == (-5, pytest.approx(1, abs=1e-12))
    for total in (-3, 0, 4):
        assert counts[f"score:{total}"] / 20_000 == pytest.approx(totals[total], abs=0.005)


def test_a_fraction_that_would_fill_the_memory_is_none(monkeypatch):
    monkeypatch.setattr(exact, "_MOST_BITS", 1000)
    race = dice_game("Race", lambda n: Score(n) if n > 40 else Roll(1, lambda d: n + d[0]), 0)
    assert (best(race).fraction, best(race.at(40)).fraction) == (None, Fraction(87, 2))
