"""Tasban as a `Game`: its notation, solvers, tables and rule of thumb."""

from collections.abc import Sequence
from typing import Any

from tasban.engine.estimates.deepening import Deepening
from tasban.engine.game import Dial, Game
from tasban.engine.position import WIN, Move
from tasban.engine.slow_work import Worker
from tasban.engine.tasban import damage, duel, estimate, notation, solver, win_chances, words
from tasban.engine.tasban.rules import DICE, MOST_SHIPS, OWN_SHIP, Phase, TasbanPosition
from tasban.engine.tasban.ship import SAILS, TWO_HITS, Ship
from tasban.text import Words, _

_HABITS = {
    Phase.GROUP: _("Made less of an opening roll"),
    Phase.SKULL: _("Chose a worse target"),
    Phase.HIT: _("Hit a piece that mattered less"),
    Phase.DEFEND: _("Misjudged a defence"),
}


def _has_sails(position: TasbanPosition) -> bool:
    """Return whether this is the advanced game, in which ships have sails."""
    return any(ship.sails is not None for ship in position.ships)


def whole_ship(position: TasbanPosition) -> Ship:
    """Return an undamaged ship for a table. It has sails if the table's ships have."""
    return Ship(sails=SAILS if _has_sails(position) else None)


def _dial(alike: int) -> Dial:
    """Return the dial for the fewest dice that are worth rolling again, with so many alike."""
    never = DICE - alike + 1

    def label(fewest: int) -> Words:
        if fewest == never:
            return _("{n} alike: always fire", n=alike)
        return _("{n} alike: reroll with {least}+ dice", n=alike, least=fewest)

    return Dial(label, range(1, never + 1), cautious=never, greedy=1)


class Tasban(Game[TasbanPosition]):
    name = "tasban"
    title = _("Tasban")
    start = TasbanPosition()
    seats = range(2, MOST_SHIPS + 1)
    goals = notation.GOALS
    switches = notation.SWITCHES
    fields = notation.FIELDS
    dials = tuple(map(_dial, range(2, TWO_HITS)))

    read = staticmethod(notation.read)
    write_fields = staticmethod(notation.write)
    seat_name = staticmethod(words.ship_name)
    results = staticmethod(damage.results)
    turn_start = staticmethod(TasbanPosition.at_opening)

    def state_fields(self, position: TasbanPosition, /) -> dict[str, Any]:
        return {
            "phase": position.phase.name.lower(),
            "crew": position.ships[0].crew,
            "opening": self.write_throw(position.cup, position.opening),
            "face": position.face,
            "alike": position.alike,
            "left": position.left,
            "target": position.seat_of(position.target),
        }

    def solver(self, position: TasbanPosition) -> solver.TasbanSolver:
        """Return the solver for a position's goal. The chance to win is exact for two ships."""
        if position.goal != WIN:
            return solver.AlikeSolver()
        search = self.deepening(position)
        return search.solver if search else solver.DuelSolver()

    def prepare(self, position: TasbanPosition, worker: Worker) -> None:
        """Have the worker solve the two-ship game, on which every chance to win rests."""
        if position.goal == WIN and not position.over:
            win_chances.solved(_has_sails(position), position.switched, worker)

    def deepening(self, position: TasbanPosition) -> Deepening[estimate.TasbanEstimate] | None:
        """Return the table's search if the goal is to win among three or more ships."""
        is_estimated = position.goal == WIN and len(position.rivals) > 1
        return estimate.deepening(position.at_opening()) if is_estimated else None

    def margin(self, position: TasbanPosition, apart: float = 1) -> float:
        """Return by how much one move's estimate must lead another's for a verdict to be sure.

        Errors in this game are too uneven for the margin to shrink with `apart`.
        """
        has_three_basic_ships = len(position.rivals) == 2 and position.ships[0].sails is None
        if has_three_basic_ships and position.phase is Phase.HIT and position.goal == WIN:
            return estimate.MARGIN_FOR_A_PIECE
        return super().margin(position)

    def new_game(self, position: TasbanPosition) -> TasbanPosition:
        return position.at_opening().but(ships=(whole_ship(position),) * position.players, seat=1)

    def with_mover(self, position: TasbanPosition, seat: int) -> TasbanPosition:
        ships, index = position.ships, position.index_of(seat)
        return position.at_opening().but(ships=ships[index:] + ships[:index], seat=seat)

    def with_players(self, position: TasbanPosition, count: int) -> TasbanPosition:
        """Return the table with so many ships. New ships, and any that had sunk, are whole."""
        table, whole = self.with_mover(position, 1), whole_ship(position)
        ships = [ship if ship.afloat else whole for ship in table.ships] + [whole] * count
        return table.but(ships=tuple(ships[:count]))

    def rolls_on(self, position: TasbanPosition, dials: Sequence[int]) -> bool | None:
        """Return whether the rule of thumb rolls again, or None if that is not asked here."""
        if position.phase is not Phase.FIRE_OR_ROLL or position.target == OWN_SHIP:
            return None
        # The first dial is for two alike.
        return position.alike < TWO_HITS and position.left >= dials[position.alike - 2]

    def against_best(self, start: TasbanPosition, dials: Sequence[int]) -> float | None:
        return duel.against_best(start, lambda position: self.rolls_on(position, dials))

    def habit(self, position: TasbanPosition, chosen: Move, better: Move) -> Words:
        if chosen == words.FIRE and better.rolls:
            return _("Fired early")
        return _HABITS.get(position.phase) or super().habit(position, chosen, better)


GAME = Tasban()
