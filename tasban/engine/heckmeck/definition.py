"""What Heckmeck gives the rest of the package."""

from collections.abc import Sequence

from tasban.engine.estimates.deepening import Deepening
from tasban.engine.game import Dial, Game
from tasban.engine.heckmeck import estimate, notation, solver, words
from tasban.engine.heckmeck.rules import LEAD, MOST_PLAYERS, WORMS, HeckmeckPosition, Phase
from tasban.engine.heckmeck.tiles import TILES
from tasban.engine.position import WIN, Goal, Move
from tasban.text import Words, _
from tasban.ui.games.heckmeck import drawing, guide, teaching


class Heckmeck(Game[HeckmeckPosition]):
    name = "heckmeck"
    title = _("Heckmeck")
    credit = _("Heckmeck is by Reiner Knizia, and is published in Persian by Arman Games.")
    blurb = _("Worms and eight dice. Take the tile, or risk a bust for a better one?")
    example = "stacks=25,29&kept=WW44411"
    order = 2
    start = HeckmeckPosition()
    fields = notation.FIELDS
    goals = notation.GOALS
    switches = notation.SWITCHES
    symbols = "12345W"
    seats = range(2, MOST_PLAYERS + 1)
    dials = (
        Dial(lambda n: _("Stop at {n} or more", n=n), range(TILES[0], TILES[-1] + 1), 21, 33),
        Dial(lambda n: _("Take any tile when the dice left are {n} or fewer", n=n), range(5), 4, 0),
    )
    setup_hint = _("Tap a tile to move it to a stack, back to the grill, or out of the game.")

    read = staticmethod(notation.read)
    write_fields = staticmethod(notation.write)
    turn_start = staticmethod(HeckmeckPosition.at_start)
    board = staticmethod(drawing.board)
    die = staticmethod(drawing.die)
    face_name = staticmethod(words.face_name)
    amount = staticmethod(words.amount)
    dice = staticmethod(teaching.dice)
    question = staticmethod(teaching.question)
    detail = staticmethod(teaching.detail)
    remark = staticmethod(teaching.remark)
    together = staticmethod(teaching.together)
    countable = staticmethod(teaching.countable)
    neighbours = staticmethod(teaching.neighbours)
    dice_to_tap = staticmethod(teaching.dice_to_tap)
    motion = staticmethod(teaching.motion)
    decision_map = staticmethod(teaching.decision_map)
    guide = guide.guide

    def solver(self, position: HeckmeckPosition) -> solver.HeckmeckSolver:
        search = self.deepening(position)
        return search.solver if search else solver.solved(position.at_start())

    def deepening(self, position: HeckmeckPosition) -> Deepening[estimate.HeckmeckEstimate] | None:
        is_open = position.goal == WIN and not position.over
        return estimate.deepening(position.at_start()) if is_open else None

    def habit(self, position: HeckmeckPosition, chosen: Move, better: Move) -> Words:
        own = {Phase.KEEP: _("Kept the wrong dice"), Phase.TAKE: _("Took the wrong tile")}
        return own.get(position.phase) or super().habit(position, chosen, better)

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
        return [
            WORMS,
            LEAD,
            WIN,
            *safest,
            *(Goal("exactly", tile) for tile in tops if tile >= position.total),
        ]

    def with_players(self, position: HeckmeckPosition, count: int) -> HeckmeckPosition:
        table = self.with_mover(position, 1)
        stacks = table.stacks + ((),) * count
        return table.but(
            stacks=stacks[:count], grill=tuple(sorted(table.grill + sum(stacks[count:], ())))
        )

    def with_mover(self, position: HeckmeckPosition, seat: int) -> HeckmeckPosition:
        stacks, index = position.stacks, position.index_of(seat)
        return position.at_start().but(stacks=stacks[index:] + stacks[:index], seat=seat)

    def rolls_on(self, position: HeckmeckPosition, dials: Sequence[int]) -> bool | None:
        if position.phase is not Phase.STOP_OR_ROLL or not position.may_roll:
            return None
        enough, few = dials
        total = position.counted
        has_tile = position.takeable(total) or position.stealable(total)
        return not has_tile or (total < enough and position.left > few)


GAME = Heckmeck()
