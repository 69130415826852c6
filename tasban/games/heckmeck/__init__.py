"""Heckmeck: worms, eight dice, and the choice between stopping and rolling again."""

from tasban.games.game import Game, Setting, Variant
from tasban.games.heckmeck import drawing, guide, notation, solver, teaching, words
from tasban.games.heckmeck.pieces import TILES
from tasban.games.heckmeck.rules import LEAD, MOST_PLAYERS, WORMS, HeckmeckPosition
from tasban.games.protocol import WIN, Goal
from tasban.text import Number, Words, _


class Heckmeck(Game[HeckmeckPosition]):
    name = "heckmeck"
    title = _("Heckmeck")
    credit = _("Heckmeck is by Reiner Knizia, and is published in Persian by Arman Games.")
    fields = notation.FIELDS
    goals = notation.GOALS
    switches = notation.SWITCHES
    worm_for_six = True
    setup_hint = _("Tap a tile to move it to a stack, back to the grill, or out of the game.")

    read = staticmethod(notation.read)
    write_fields = staticmethod(notation.write)
    solver = staticmethod(solver.solver_for)
    turn_start = staticmethod(HeckmeckPosition.at_start)
    board = staticmethod(drawing.board)
    dice = staticmethod(teaching.dice)
    seat_name = staticmethod(words.player_name)
    question = staticmethod(teaching.question)
    detail = staticmethod(teaching.detail)
    reason = staticmethod(teaching.reason)
    decision_map = staticmethod(teaching.decision_map)
    guide = guide.guide

    def new_game(self, position: HeckmeckPosition) -> HeckmeckPosition:
        return position.at_start().but(grill=TILES, stacks=((),) * position.players, seat=1)

    def goal_words(self, goal: Goal) -> Words:
        return {
            "worms": _("Gain the most worms this turn"),
            "lead": _("Gain the most on the rivals this turn"),
            "win": _("Win the game"),
            "at-least": _("Stop with a worm and {n} or more", n=goal.number or 0),
            "exactly": _("Stop with a worm and exactly {n}", n=goal.number or 0),
        }[goal.kind]

    def goals_to_compare(self, position: HeckmeckPosition) -> list[Goal]:
        tops = sorted(stack[-1] for stack in position.stacks[1:] if stack)
        safest = [Goal("at-least", tile) for tile in position.grill[:1]]
        return [WORMS, LEAD, WIN, *safest, *(Goal("exactly", tile) for tile in tops)]

    def settings(self, position: HeckmeckPosition) -> list[Setting]:
        table = position.at_start()

        def with_mover(seat: int) -> HeckmeckPosition:
            index = table.index_of(seat)
            return table.but(stacks=table.stacks[index:] + table.stacks[:index], seat=seat)

        def with_players(count: int) -> HeckmeckPosition:
            stacks = with_mover(1).stacks + ((),) * count
            grill = tuple(sorted(table.grill + sum(stacks[count:], ())))
            changed = table.but(stacks=stacks[:count], grill=grill, seat=1)
            return table if count == table.players else changed

        counts, seats = range(2, MOST_PLAYERS + 1), range(1, table.players + 1)
        return [
            Setting(_("Players"), [Variant(Number(n), with_players(n)) for n in counts]),
            Setting(_("Whose turn"), [Variant(words.player_name(s), with_mover(s)) for s in seats]),
        ]
