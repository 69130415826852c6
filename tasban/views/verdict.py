"""Advice in plain sentences."""

from collections.abc import Sequence

from tasban.advice import Advice, Option, value_words
from tasban.games.game import Names
from tasban.games.protocol import WIN, Position
from tasban.games.solver import TIE
from tasban.text import Child, Words, _, half_up

_CLOSE_CHANCE, _CLOSE_AMOUNT, _CLOSE_ESTIMATE = 0.002, 0.015, 0.01


def distinct(options: Sequence[Option]) -> list[Option]:
    """The first option of each family."""
    firsts: dict[str, Option] = {}
    for option in options:
        firsts.setdefault(option.move.family or option.move.id, option)
    return list(firsts.values())


def _is_chance(advice: Advice) -> bool:
    return advice.position.game.is_chance(advice.position.goal)


def about_equal(advice: Advice, option: Option) -> bool:
    close = _CLOSE_CHANCE if _is_chance(advice) else _CLOSE_AMOUNT
    return advice.value - option.value < (close if advice.exact else _CLOSE_ESTIMATE)


def result(position: Position, names: Names) -> Words:
    if position.winners:
        return _("{name} wins!", name=names(position.winners[0]))
    return _("The game is a draw.")


def _worth(advice: Advice, names: Names) -> Words:
    goal, name = advice.position.goal, names(advice.player)
    value = value_words(advice.value, advice.position, exact=advice.exact)
    if goal == WIN:
        return _("With best play, the chance that {name} wins is {value}.", name=name, value=value)
    if _is_chance(advice):
        return _("With best play, the chance to reach the goal is {value}.", value=value)
    return _("With best play, this turn brings {value} on average.", value=value)


def _comparison(advice: Advice, best: Option, other: Option) -> Words:
    moves = {"best": best.move, "other": other.move}
    goal = advice.position.goal
    if not _is_chance(advice):
        return _(
            "{best}: {a} on average, against {b} with “{other}”.",
            a=value_words(best.value, advice.position),
            b=value_words(other.value, advice.position),
            **moves,
        )
    scale = 1000 if advice.exact and best.value - other.value < 0.015 else 100
    counts = {
        "a": int(half_up(best.value * scale)),
        "b": int(half_up(other.value * scale)),
        "scale": scale,
    }
    if goal == WIN:
        return _(
            "{best}: you win about {a} games in {scale}, against {b} with “{other}”.",
            **moves,
            **counts,
        )
    return _(
        "{best}: you reach the goal about {a} times in {scale}, against {b} with “{other}”.",
        **moves,
        **counts,
    )


def verdict(advice: Advice, names: Names) -> Child:
    """Which option is best, by how much, and why."""
    best, *others = distinct(advice.options)
    if not others:
        return _worth(advice, names)
    if advice.exact and best.value - others[0].value <= TIE:
        return _("“{best}” and “{other}” are equally good.", best=best.move, other=others[0].move)
    if about_equal(advice, others[0]):
        return _("“{best}” and “{other}” are about equal.", best=best.move, other=others[0].move)
    why = advice.position.game.reason(advice.position, best.move)
    return [_comparison(advice, best, others[0]), " ", why]


def on_guess(advice: Advice, guess: Option) -> Words:
    if advice.value - guess.value <= TIE:
        return _("You chose “{move}”: the best choice.", move=guess.move)
    if about_equal(advice, guess):
        return _("You chose “{move}”: about as good as the best.", move=guess.move)
    return _("You chose “{move}”. There is a better choice.", move=guess.move)
