"""Tasban: pirate ships, six dice, and the choice between firing and rolling again."""

from tasban.games.game import Game, Setting, Variant
from tasban.games.protocol import WIN, Goal
from tasban.games.tasban import drawing, guide, notation, solver, teaching, words
from tasban.games.tasban.rules import (
    DEAD_PAIR_PASSES,
    MOST_SHIPS,
    Phase,
    TasbanPosition,
    groups,
)
from tasban.games.tasban.ship import CANNONS, SAILS, Ship
from tasban.text import Number, Words, _


def _whole_ship(position: TasbanPosition) -> Ship:
    return Ship(sails=SAILS if any(ship.sails is not None for ship in position.ships) else None)


class Tasban(Game[TasbanPosition]):
    name = "tasban"
    title = _("Tasban")
    credit = _("Tasban is published by Fekr-e Khoob.")
    fields = notation.FIELDS
    goals = notation.GOALS
    switches = notation.SWITCHES
    setup_hint = _("Tap a piece of a ship to damage it or to restore it.")

    read = staticmethod(notation.read)
    write_fields = staticmethod(notation.write)
    solver = staticmethod(solver.solver_for)
    turn_start = staticmethod(TasbanPosition.at_opening)
    board = staticmethod(drawing.board)
    dice = staticmethod(teaching.dice)
    seat_name = staticmethod(words.ship_name)
    question = staticmethod(teaching.question)
    detail = staticmethod(teaching.detail)
    reason = staticmethod(teaching.reason)
    decision_map = staticmethod(teaching.decision_map)
    guide = guide.guide

    def new_game(self, position: TasbanPosition) -> TasbanPosition:
        return position.at_opening().but(ships=(_whole_ship(position),) * position.players, seat=1)

    def goal_words(self, goal: Goal) -> Words:
        if goal.number is None:
            return _("Win the game")
        return _("End the turn with {n} or more alike", n=goal.number)

    def goals_to_compare(self, position: TasbanPosition) -> list[Goal]:
        return [WIN]

    def settings(self, position: TasbanPosition) -> list[Setting]:
        table, whole = position.at_opening(), _whole_ship(position)
        by_seat = [table.ships[table.index_of(seat + 1)] for seat in range(table.players)]

        def with_ships(count: int) -> TasbanPosition:
            ships = [ship if ship.afloat else whole for ship in by_seat] + [whole] * count
            return (
                table if count == table.players else table.but(ships=tuple(ships[:count]), seat=1)
            )

        def with_sails(sails: int | None) -> TasbanPosition:
            ships = tuple(s._replace(sails=sails) if s.afloat else s for s in table.ships)
            return table if sails == whole.sails else table.but(ships=ships)

        def with_mover(index: int) -> TasbanPosition:
            ships = table.ships[index:] + table.ships[:index]
            return table.but(ships=ships, seat=table.seat_of(index))

        counts = range(2, MOST_SHIPS + 1)
        movers = sorted([0, *table.rivals], key=table.seat_of)
        return [
            Setting(_("Ships"), [Variant(Number(n), with_ships(n)) for n in counts]),
            Setting(
                _("Game"),
                [
                    Variant(_("Basic"), with_sails(None)),
                    Variant(_("With sails"), with_sails(SAILS)),
                ],
            ),
            Setting(
                _("Whose turn"),
                [Variant(words.ship_name(table.seat_of(i)), with_mover(i)) for i in movers],
            ),
        ]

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
