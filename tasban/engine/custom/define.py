"""Making a game of a user's rules."""

import gc
import re
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction

from tasban.engine.custom.game import OwnGame
from tasban.engine.custom.graph import MOST_STATES, PASS, SCORE, Graph
from tasban.engine.custom.position import OwnPosition
from tasban.engine.custom.rules import Rules
from tasban.engine.custom.values import Values
from tasban.engine.custom.words import Draw, OwnWords, Wording, drawing_of, names_in
from tasban.engine.games import GAMES, OWN_GAMES
from tasban.text import LANGUAGES, normalise
from tasban.text.progress import progress_bar

_LONGEST_NAME = 60
_NODES_WORTH_A_BAR = 50_000
_SHARE_OF_THE_WALK = 0.55
"""About how much of the time goes to finding the states. The rest goes to their values."""


def dice_game(
    name: str,
    rules: Rules,
    start: Hashable,
    *,
    words: Mapping[Hashable, Wording] | None = None,
    unit: str | None = None,
    draw: Draw | None = None,
    most_states: int = MOST_STATES,
) -> OwnPosition:
    """Solve a game of your own, and return its first position.

    Args:
        name: The game's title. Its letters and digits are also its name in notation.
        rules: A function from a state to a dict of named moves, a `Roll` or a `Score`. A move or
            a throw leads to a state, a `Roll`, a `Score` or a `Pass`.
        start: The first state. A state is any hashable value.
        words: What pages call a move, a face, a part of the state, the name, the unit or "goal".
            Each is a text, or one for each language: `{"en": …, "fa": …}`.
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
    own_words, graph = OwnWords(words or {}, unit), Graph(name)
    with progress_bar(f"Solving {name}") as show_progress, _without_the_collector():

        def report(share: float) -> None:
            if len(graph.contents) > _NODES_WORTH_A_BAR:
                show_progress(share)

        # The share of the known nodes that is done nears 1 early, and the power evens that out.
        graph.walk(rules, start, most_states, lambda share: report(_SHARE_OF_THE_WALK * share**16))
        own_words.has_rival = PASS in graph.kinds
        own_words.scores = _checked_scores(graph)
        rest = 1 - _SHARE_OF_THE_WALK
        values = Values(graph, lambda share: report(_SHARE_OF_THE_WALK + rest * share))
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


def _checked_scores(graph: Graph) -> list[int | Fraction]:
    """Return the game's scores, lowest first. With a rival, only 0, ½ and 1 are allowed."""
    ends = [node for node, kind in enumerate(graph.kinds) if kind == SCORE]
    if PASS in graph.kinds:
        for node in ends:
            if (score := graph.labels[node]) * 2 not in (0, 1, 2):
                raise graph.fault(
                    node, f"with a Pass, a Score is 1 for a win, 0 for a loss or ½, and not {score}"
                )
    return sorted({graph.labels[node] for node in ends})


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
