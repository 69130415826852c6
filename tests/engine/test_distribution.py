"""`distribution` and `policy`, against icepool, plain recursion and each other."""

import pickle
from fractions import Fraction

import icepool
import pytest
from own_games import RULES, defined

import tasban
from benchmarks import games
from tasban import Gain, Roll, Score, advise, dice_game, distribution, policy
from tasban.engine import following

OURS = [
    "game=heckmeck&kept=WW554&stacks=25,22",
    "game=heckmeck&kept=WW55&roll=1244&goal=at-least:27",
    "game=heckmeck&kept=WW555&grill=21-24&stacks=30,25&goal=win",
    "game=tasban&held=55&left=3&goal=alike:4",
    "game=tasban&ships=2.12345.2,2.345.1",
    "game=tasban&ships=2.12.2.1,2.345.1.1&held=22&left=2",
    "game=tasban&ships=2.12345.2,2.345.1,3.12.1&held=333&left=2",
]


def hold_at(total):
    return lambda position: "hold" if position.state >= total else "roll"


def last_move(position):
    return position.moves[-1]


def test_the_check_values():
    turn = defined("pig")
    bold, best = distribution(turn, strategy=hold_at(25)), distribution(turn)
    figures = [bold[0], bold.mean, bold.sd, bold.at_least(25), best[0], best.variance]
    wanted = [0.700364, 7.997182, 12.252822, 0.299636, 0.624541, 111.071299]
    assert [round(float(figure), 6) for figure in figures] == wanted
    assert (bold[1], 1 in bold, bold.at_most(24), sum(bold.values())) == (0, False, bold[0], 1)


def test_an_exploding_die_agrees_with_icepool():
    ours, theirs = distribution(defined("exploding")), icepool.d6.explode(depth=20)
    assert dict(ours) == {total: theirs.probability(total) for total in ours}
    assert 0 < 1 - sum(ours.values()) < 1e-12
    assert (ours.mean, ours.variance) == (Fraction(21, 5), Fraction(266, 25))
    assert (ours.at_least(13), ours.at_most(6), ours.is_cut) == (
        Fraction(1, 36),
        Fraction(5, 6),
        True,
    )


def test_throws_until_a_six_are_geometric():
    as_score = distribution(dice_game("Until a six", games.until_a_six, 0))
    waiting = dice_game("Wait", lambda n: Roll(1, lambda d: Score(0) if d == (6,) else n), 0)
    assert as_score == distribution(waiting, of="rolls")
    assert dict(as_score) == {n: Fraction(5, 6) ** (n - 1) / 6 for n in range(1, len(as_score) + 1)}
    assert (as_score.mean, as_score.variance) == (6, 30)


def test_gains_without_a_loop_agree_with_icepool():
    def rules(left):
        return Roll(1, lambda d: Gain(d[0] / 10, left - 1)) if left else Score(1)

    ours, theirs = distribution(dice_game("Tenths", rules, 7)), 7 @ icepool.d6
    assert dict(ours) == {1 + Fraction(n, 10): theirs.probability(n) for n in theirs.outcomes()}
    assert (ours[1.7], ours.at_most(1.7)) == (Fraction(1, 6**7),) * 2


def test_an_ending_far_ahead_keeps_its_chance():
    def rules(state):
        return Roll(1, lambda d: {1: Score(0), 2: Score(10**9)}.get(d[0], Gain(1, state)))

    totals = distribution(dice_game("Jackpot", rules, 0))
    assert (totals[0], totals.at_least(10**6)) == (Fraction(1, 6), pytest.approx(0.5, abs=1e-12))


def test_a_distribution_can_be_a_die():
    turn = distribution(defined("pig"))
    two_turns = dice_game("Two turns", lambda _s: Roll(2, Score, faces=turn, by=sum), 0)
    assert distribution(two_turns).variance == 2 * turn.variance
    assert pickle.loads(pickle.dumps(turn)) == turn


@pytest.mark.parametrize("name", [*RULES, *OURS])
def test_the_answers_agree_with_each_other(name):
    start = defined(name) if name in RULES else tasban.position(name)
    advice, best = advise(start), distribution(start)
    fraction = advice.options[0].fraction
    assert float(best.mean) == pytest.approx(advice.value, abs=1e-6 if name in OURS else 1e-10)
    assert best.exact == advice.exact
    if start.goal.kind != "win":
        assert best.mean == fraction
    if name in ("five alike", "five summed", "two boxes"):
        return  # To follow every keep of five dice takes seconds.
    for of in ("score", "rolls"):
        followed = distribution(start, lambda here: advise(here).options[0].move, of)
        assert dict(followed) == pytest.approx(dict(distribution(start, of=of)), abs=1e-12)
    for row in policy(start)[:40]:
        first, second, *_rest = advise(row["position"]).options
        assert (row["move"], row["value"]) == (first.move.id, pytest.approx(first.value))
        assert row["margin"] == pytest.approx(abs(first.value - second.value), abs=1e-9)
    if name != "pay to roll":  # There the last move never stops.
        lost = sum(row["visits"] * row["cost"] for row in policy(start, last_move))
        assert lost == pytest.approx(abs(best.mean - distribution(start, last_move).mean), abs=1e-6)


def test_a_policy_is_exact_and_names_the_state():
    turn = defined("pig")
    rows = {row["total"]: row for row in policy(turn)}
    assert sorted(rows) == [0, *range(2, 100)]
    assert rows[19] == {
        "position": turn.at(19),
        "total": 19,
        "move": "roll",
        "value": Fraction(115, 6),
        "margin": Fraction(1, 6),
    }
    bold = policy(turn, hold_at(25))
    assert [row["total"] for row in sorted(bold, key=lambda r: r["total"]) if row["cost"]] == [
        21,
        22,
        23,
        24,
    ]
    lost = distribution(turn).mean - distribution(turn, hold_at(25)).mean
    assert sum(row["visits"] * row["cost"] for row in bold) == lost


def test_a_field_named_like_a_column_keeps_both():
    def rules(position):
        return {"on": position + 1, "off": Score(position)} if position < 2 else Score(0)

    assert [row["state_position"] for row in policy(dice_game("Clash", rules, 0))] == [0, 1]


def test_a_finished_game_is_certain():
    over = defined("pig").at(6).play("hold")
    assert (dict(distribution(over)), dict(distribution(over, of="rolls"))) == ({6: 1}, {0: 1})
    assert policy(over) == []


@pytest.mark.parametrize("ask", [distribution, policy])
@pytest.mark.parametrize(
    ("strategy", "told"),
    [
        (lambda here: 1 / 0, "failed at game=until-six&play=.* with .*ZeroDivisionError"),
        (lambda here: "jump", 'chose "jump" at game=until-six&play=.*again and stop'),
        (lambda here: "again", "never ends the turn: from game=until-six"),
    ],
)
def test_a_bad_strategy_is_told_where(ask, strategy, told):
    with pytest.raises(ValueError, match=told):
        ask(defined("until six"), strategy)


def test_bad_requests_are_refused(monkeypatch):
    with pytest.raises(ValueError, match='of: use "score" or "rolls"'):
        distribution("game=heckmeck", of="worms")
    monkeypatch.setattr(following, "MOST_POSITIONS", 50)
    for start in ("game=heckmeck", defined("pig")):
        with pytest.raises(ValueError, match="more than 50 positions"):
            policy(start)
