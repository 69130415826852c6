"""Advice for a page that must not wait for a search."""

from tasban.engine.advice import Advice, advise, quick_advice
from tasban.engine.estimates.deepening import Deepening
from tasban.engine.position import Position
from tasban.engine.slow_work import Worker
from tasban.engine.solver import Solver


class Searches:
    """The searches that one drawing has put off. The session does them, and draws again."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self.put_off: list[Deepening[Solver[Position]]] = []

    def advise(self, position: Position) -> Advice:
        """Return advice at once. A quick estimate stands in for a search that is not done."""
        position.game.prepare(position, self._worker)
        search = position.game.deepening(position)
        if search is None or search.is_done:
            return advise(position)
        advice = quick_advice(position)  # If that fails, so would the search.
        if search not in self.put_off:
            self.put_off.append(search)
        return advice
