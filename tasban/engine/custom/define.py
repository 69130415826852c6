"""Making a game of a user's rules."""

import gc
import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from tasban.engine.custom.game import OwnGame
from tasban.engine.custom.graph import MOST_STATES, PASS, SCORE, Graph
from tasban.engine.custom.position import OwnPosition
from tasban.engine.custom.rules import Rules
from tasban.engine.custom.values import Values
from tasban.engine.custom.words import OwnWords, Said, names_in
from tasban.engine.games import GAMES, OWN_GAMES
from tasban.engine.progress import progress_bar
from tasban.text import LANGUAGES, normalise
from tasban.ui.games.custom.drawing import Drawn
from tasban.ui.markup import el

_NODES_WORTH_A_BAR, _SHARE_OF_THE_WALK = 50_000, 0.55


def dice_game(
    name: str,
    rules: Rules,
    start: Any,
    *,
    words: Mapping[Hashable, Said] | None = None,
    unit: str | None = None,
    draw: Callable[[Any], Any] | None = None,
    most_states: int = MOST_STATES,
) -> OwnPosition:
    """Solve a game, and give its first position.

    `rules(state)` gives a dict of named moves, a `Roll` or a `Score`. A move or a throw leads to a
    state, a `Roll`, a `Score` or a `Pass`. A state is any hashable value.
    """
    short = _in_notation(name)
    if not callable(rules):
        raise TypeError(f"rules: give a function from a state to its moves, not {rules!r}")
    said, graph = OwnWords(words or {}, unit), Graph(name)
    with progress_bar(f"Solving {name}") as tell, _without_the_collector():

        def part(done: float, size: float) -> Callable[[float], object]:
            return lambda share: len(graph.found) > _NODES_WORTH_A_BAR and tell(done + size * share)

        # The share of the known nodes that is done nears 1 early, and the power evens that out.
        walking = part(0, _SHARE_OF_THE_WALK)
        graph.walk(rules, start, most_states, lambda share: walking(share**16))
        said.has_rival, said.scores = PASS in graph.kinds, _scores(graph)
        values = Values(graph, part(_SHARE_OF_THE_WALK, 1 - _SHARE_OF_THE_WALK))
    game = OwnGame(short, graph, values, said, draw, names_in(rules))
    for lang in LANGUAGES if draw else ():  # A slip shows in this cell, and not on a page.
        Drawn(draw or str, start, el("span")).made(lang)
    OWN_GAMES[short] = game
    return game.start


def _in_notation(name: str) -> str:
    short = normalise("-".join(re.findall(r"\w+", name))) if isinstance(name, str) else ""
    if not 0 < len(short) <= 60:
        raise ValueError(f"name: give the game a name of 1 to 60 letters or digits, not {name!r}")
    return f"my-{short}" if short in GAMES else short


def _scores(graph: Graph) -> list[Any]:
    ends = [node for node, kind in enumerate(graph.kinds) if kind == SCORE]
    for node in ends if PASS in graph.kinds else ():
        if (score := graph.labels[node]) * 2 not in (0, 1, 2):
            raise graph.fault(
                node, f"with a Pass, a Score is 1 for a win, 0 for a loss or ½, and not {score}"
            )
    return sorted({graph.labels[node] for node in ends})


@contextmanager
def _without_the_collector() -> Iterator[None]:
    """It would go through the growing graph again and again, for a third of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
