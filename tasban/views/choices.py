"""The buttons for a position's moves, with their values if those may be seen."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from tasban.advice import Advice, Option, value_words
from tasban.games.protocol import ROLL, WIN, Move, Position
from tasban.games.solver import TIE
from tasban.text import Child, Element, Ratio, _, el
from tasban.views.screen import Screen

_SIMPLE = 6**4
_MOST_IN_PLACE = 6


def _looks_simple(value: float) -> bool:
    """Whether counting out the exact fraction, which takes a while, may give a short one."""
    return abs(Fraction(value).limit_denominator(_SIMPLE) - value) < TIE


def _value(advice: Advice, option: Option) -> Child:
    goal = advice.position.goal
    value = value_words(option.value, advice.position, exact=advice.exact)
    fraction = option.fraction if _looks_simple(option.value) else None
    exact = fraction is not None and 1 < fraction.denominator <= _SIMPLE and Ratio.of(fraction)
    return el(
        "span",
        exact,
        el("span.tb-value", _("wins {value}", value=value) if goal == WIN else value),
    )


def choices(
    screen: Screen,
    position: Position,
    advice: Advice | None,
    choose: Callable[[Move], object],
    name: str = "play",
) -> Child:
    """Without advice, moves stand in an order that gives nothing away."""
    if position.dice_to_throw:
        roll = screen.button(
            ROLL, "play:roll", partial(choose, ROLL), class_="tb-primary", data_first=True
        )
        return el("div.tb-choices", roll)
    options = {option.move: option for option in advice.options} if advice else {}
    # Buttons keep their places from one decision to the next, unless they are too many to scan.
    moves = position.moves
    firsts = {move.family or move.id: move for move in reversed([*options] or moves)}

    def card(move: Move) -> Element:
        detail = position.game.detail(position, move)
        best = advice and len(moves) > 1 and advice.value - options[move].value <= TIE
        title = el("span", el("b", move), best and el("span.tb-badge", _("best")))
        return screen.button(
            [
                title,
                advice and _value(advice, options[move]),
                detail and el("small", detail),
            ],
            f"{name}:{move.id}",
            partial(choose, move),
            class_="tb-choice tb-best" if best else "tb-choice",
            data_first=move == moves[0],
        )

    shown = [move for move in moves if move in firsts.values()]
    if options and len(shown) > _MOST_IN_PLACE:
        shown.sort(key=[*options].index)
    rest = [move for move in moves if move not in shown]
    more = bool(rest) and screen.fold(
        "more",
        _("More choices like these ({n})", n=len(rest)),
        lambda: el("div.tb-choices", map(card, rest)),
    )
    return [el("div.tb-choices", map(card, shown)), more]
