"""What Tasban gives the rest of the package."""

from collections.abc import Sequence

from tasban.engine.estimates.deepening import Deepening
from tasban.engine.game import Dial, Game, Setting, Variant
from tasban.engine.position import WIN, Goal, Move
from tasban.engine.solver import Path
from tasban.engine.tasban import damage, duel, estimate, notation, solver, words
from tasban.engine.tasban.rules import (
    DEAD_PAIR_PASSES,
    DICE,
    MOST_SHIPS,
    OWN_SHIP,
    Phase,
    TasbanPosition,
    groups,
)
from tasban.engine.tasban.ship import CANNONS, SAILS, TWO_HITS, Ship
from tasban.text import Words, _
from tasban.ui.games.tasban import drawing, guide, teaching


def _whole_ship(position: TasbanPosition) -> Ship:
    return Ship(sails=SAILS if any(ship.sails is not None for ship in position.ships) else None)


def _dial(alike: int) -> Dial:
    never = DICE - alike + 1

    def told(least: int) -> Words:
        if least == never:
            return _("{n} alike: always fire", n=alike)
        return _("{n} alike: reroll with {least}+ dice", n=alike, least=least)

    return Dial(told, range(1, never + 1), cautious=never, greedy=1)


class Tasban(Game[TasbanPosition]):
    name = "tasban"
    title = _("Tasban")
    credit = _("Tasban is published by Fekr-e Khoob.")
    blurb = _("Pirate ships and six dice. Fire now, or roll again for a bigger hit?")
    example = "held=55&left=4"
    order = 1
    start = TasbanPosition()
    fields = notation.FIELDS
    goals = notation.GOALS
    switches = notation.SWITCHES
    seats = range(2, MOST_SHIPS + 1)
    dials = tuple(map(_dial, range(2, TWO_HITS)))
    setup_hint = _("Tap a piece of a ship to damage it or to restore it.")

    read = staticmethod(notation.read)
    write_fields = staticmethod(notation.write)
    turn_start = staticmethod(TasbanPosition.at_opening)
    board = staticmethod(drawing.board)
    dice = staticmethod(teaching.dice)
    seat_name = staticmethod(words.ship_name)
    question = staticmethod(teaching.question)
    detail = staticmethod(teaching.detail)
    remark = staticmethod(teaching.remark)
    together = staticmethod(teaching.together)
    neighbours = staticmethod(teaching.neighbours)
    dice_to_tap = staticmethod(teaching.dice_to_tap)
    motion = staticmethod(teaching.motion)
    decision_map = staticmethod(teaching.decision_map)
    told_ending = staticmethod(damage.what_was_hit)
    guide = guide.guide

    def solver(self, position: TasbanPosition) -> solver.TasbanSolver:
        if position.goal != WIN:
            return solver.AlikeSolver()
        search = self.deepening(position)
        return search.solver if search else solver.DuelSolver()

    def deepening(self, position: TasbanPosition) -> Deepening[estimate.TasbanEstimate] | None:
        is_open = position.goal == WIN and len(position.rivals) > 1
        return estimate.deepening(position.at_opening()) if is_open else None

    def margin(self, position: TasbanPosition, apart: float = 1) -> float:
        """Errors here are too uneven for a margin to shrink with `apart`."""
        is_plain = len(position.rivals) == 2 and position.ships[0].sails is None
        if is_plain and position.phase is Phase.HIT and position.goal == WIN:
            return estimate.MARGIN_FOR_A_PIECE
        return super().margin(position)

    def habit(self, position: TasbanPosition, chosen: Move, better: Move) -> Words:
        if chosen == words.FIRE and better.rolls:
            return _("Fired early")
        own = {
            Phase.GROUP: _("Made less of an opening roll"),
            Phase.SKULL: _("Chose a worse target"),
            Phase.HIT: _("Hit a piece that mattered less"),
            Phase.DEFEND: _("Misjudged a defence"),
        }
        return own.get(position.phase) or super().habit(position, chosen, better)

    def results(self, position: TasbanPosition, move: Move) -> Sequence[Path]:
        return damage.results(self.solver(position), position, move)

    def against_best(self, start: TasbanPosition, dials: Sequence[int]) -> float | None:
        return duel.against_best(start, lambda position: self.rolls_on(position, dials))

    def new_game(self, position: TasbanPosition) -> TasbanPosition:
        return position.at_opening().but(ships=(_whole_ship(position),) * position.players, seat=1)

    def goal_words(self, goal: Goal) -> Words:
        if goal.number is None:
            return _("Win the game")
        return _("End the turn with {n} or more alike", n=goal.number)

    def goals_to_compare(self, position: TasbanPosition) -> list[Goal]:
        return [WIN]

    def with_players(self, position: TasbanPosition, count: int) -> TasbanPosition:
        table, whole = self.with_mover(position, 1), _whole_ship(position)
        ships = [ship if ship.afloat else whole for ship in table.ships] + [whole] * count
        return table.but(ships=tuple(ships[:count]))

    def with_mover(self, position: TasbanPosition, seat: int) -> TasbanPosition:
        ships, index = position.ships, position.index_of(seat)
        return position.at_opening().but(ships=ships[index:] + ships[:index], seat=seat)

    def rolls_on(self, position: TasbanPosition, dials: Sequence[int]) -> bool | None:
        if position.phase is not Phase.FIRE_OR_ROLL or position.target == OWN_SHIP:
            return None
        return position.alike < TWO_HITS and position.left >= dials[position.alike - 2]

    def settings(self, position: TasbanPosition) -> list[Setting]:
        table, whole = position.at_opening(), _whole_ship(position)

        def with_sails(sails: int | None) -> TasbanPosition:
            ships = tuple(s._replace(sails=sails) if s.afloat else s for s in table.ships)
            return table if sails == whole.sails else table.but(ships=ships)

        sails = [Variant(_("Basic"), with_sails(None)), Variant(_("With sails"), with_sails(SAILS))]
        afloat = sorted(map(table.seat_of, [0, *table.rivals]))
        ships, mover = self.seating(table, _("Ships"), afloat)
        return [ships, Setting(_("Game"), sails), mover]

    def other_reading(self, position: TasbanPosition) -> Variant | None:
        opening = position.opening
        if position.phase is not Phase.GROUP or groups(opening, position.ships[0].cannons):
            return None
        if not groups(opening, CANNONS):
            return None
        offer = (
            _("The rulebook is unclear here. Count this as a dud instead")
            if DEAD_PAIR_PASSES in position.switched
            else _("The rulebook is unclear here. Just end the turn instead")
        )
        return Variant(offer, position.but(switched=position.switched ^ {DEAD_PAIR_PASSES}))


GAME = Tasban()
