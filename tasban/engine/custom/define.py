"""Making a game of a user's rules."""

import gc
import re
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager

from tasban.engine.custom.faults import fault
from tasban.engine.custom.game import OwnGame
from tasban.engine.custom.graph import Graph
from tasban.engine.custom.limits import MOST_STATES
from tasban.engine.custom.position import OwnPosition
from tasban.engine.custom.rules import GameError, Rules
from tasban.engine.custom.shapes import GAIN, PASS, SCORE, Result
from tasban.engine.custom.values import Values
from tasban.engine.custom.walk import Walk
from tasban.engine.custom.words import Draw, OwnWords, Wording, drawing_of, names_in
from tasban.engine.games import GAMES, OWN_GAMES
from tasban.text import LANGUAGES, normalise
from tasban.text.progress import progress_bar

_LONGEST_NAME = 60
_STEPS_WORTH_A_BAR = 300_000
_SHARE_OF_THE_WALK = 0.8
"""About how much of the time goes to finding the states. The rest goes to their values."""


def dice_game(
    name: str,
    rules: Rules,
    start: Hashable,
    *,
    lowest: bool = False,
    words: Mapping[Hashable, Wording] | None = None,
    unit: str | None = None,
    draw: Draw | None = None,
    most_states: int = MOST_STATES,
) -> OwnPosition:
    """Solve a game of your own, and return its first position.

    Args:
        name: The game's title. Its letters and digits are also its name in notation.
        rules: A function from a state to a dict of named moves, a `Roll`, a `RollAndKeep`, a
            `Score`, a `Gain` or a `Pass`. A move or a throw leads to any of these, or to a state.
        start: The first state. A state is any hashable value.
        lowest: Whether the lowest score is the best. This is for a game with one player.
        words: What pages call a move, a face, a result, a part of the state, the name, the unit
            or "goal". Each is a text, or one for each language: `{"en": …, "fa": …}`.
        unit: What a score counts, if not points.
        draw: A function from a state to text or SVG, which pages show as the board.
        most_states: How many states the game may have.

    Returns:
        A position that `advise`, `simulate`, `tournament` and the widgets all take. Its `state`
        is the state as the rules know it, and `at(state)` is the position of another one.

    Raises:
        ValueError: If the name or the words are bad, if the rules fail or give something that is
            not allowed, or if the game has too many states.
        TypeError: If `rules` is no function, or `draw` gives neither text nor SVG.

    Example:
        >>> from tasban import Roll, Score, advise
        >>> def pig(total):
        ...     if total >= 100:
        ...         return Score(total)
        ...     roll = Roll(1, lambda dice: Score(0) if dice == (1,) else total + dice[0])
        ...     return {"hold": Score(total), "roll": roll}
        >>> turn = dice_game("A turn of Pig", pig, start=0)
        >>> round(advise(turn).value, 4)
        8.1418
        >>> advise(turn.at(21)).options[0].move.id
        'hold'
    """
    short_name = _name_in_notation(name)
    if not callable(rules):
        raise TypeError(f"rules: give a function from a state to its moves, not {rules!r}")
    sign = -1 if lowest else 1
    own_words = OwnWords(words or {}, unit, sign)
    with progress_bar(f"Solving {name}") as show_progress, _without_the_collector():

        def report_the_walk(share: float, steps: int) -> None:
            if steps > _STEPS_WORTH_A_BAR:
                # The share of the known states that is done nears 1 early. A power evens that out.
                show_progress(_SHARE_OF_THE_WALK * share**4)

        def report_the_values(share: float) -> None:
            if len(graph.leads_to) > _STEPS_WORTH_A_BAR:
                show_progress(_SHARE_OF_THE_WALK + (1 - _SHARE_OF_THE_WALK) * share)

        graph = Walk(name, rules, most_states).run(start, report_the_walk)
        own_words.has_rival = bool(graph.results(PASS))
        own_words.scores = sorted({score.points for score in graph.results(SCORE)})
        own_words.gains = sorted({gain.points for gain in graph.results(GAIN)})
        if own_words.has_rival:
            _check_a_game_for_two(graph, lowest=lowest)
        values = Values(graph, sign, report_the_values)
    game = OwnGame(short_name, graph, values, own_words, draw, names_in(rules))
    if draw:
        for lang in LANGUAGES:  # A slip should show in this cell, and not later on a page.
            drawing_of(draw, start, lang)
    OWN_GAMES[short_name] = game
    return game.start


def _name_in_notation(name: str) -> str:
    short = normalise("-".join(re.findall(r"\w+", name))) if isinstance(name, str) else ""
    if not 0 < len(short) <= _LONGEST_NAME:
        raise ValueError(
            f"name: give the game a name of 1 to {_LONGEST_NAME} letters or digits, not {name!r}"
        )
    return f"my-{short}" if short in GAMES else short


def _check_a_game_for_two(graph: Graph, *, lowest: bool) -> None:
    """Raise a `GameError` unless the game is won, lost or drawn, and has no points."""
    if lowest:
        raise GameError(f"{graph.name}: with a Pass, both play to win, so leave out lowest=.")
    for number, shape in enumerate(graph.shapes):
        if shape.kind == GAIN:
            trouble = (
                "a Gain is for one player; with a Pass, keep both players' points in the state"
            )
        elif isinstance(shape, Result) and shape.points * 2 not in (0, 1, 2):
            trouble = (
                f"with a Pass, a Score is 1 for a win, 0 for a loss or ½, and not {shape.points}"
            )
        else:
            continue
        raise fault(graph, int((graph.shape_numbers == number).argmax()), trouble)


@contextmanager
def _without_the_collector() -> Iterator[None]:
    """Pause the garbage collector, which would spend a third of the time on the growing graph."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
