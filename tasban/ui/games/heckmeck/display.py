"""How pages draw and explain Heckmeck."""

from collections.abc import Sequence

from tasban.engine.heckmeck.rules import LEAD, WORMS, HeckmeckPosition
from tasban.engine.position import WIN, Goal
from tasban.engine.solver import Branch, Solver
from tasban.text import Number, Words, _
from tasban.ui.games.display import GameDisplay
from tasban.ui.games.heckmeck import drawing, guide, teaching

_FIELD_NAMES = {
    "phase": _("phase"),
    "kept": _("kept"),
    "thrown": _("just thrown"),
    "total": _("total"),
    "left": _("dice left"),
    "worm": _("worm"),
}


class HeckmeckDisplay(GameDisplay[HeckmeckPosition]):
    credit = _("Heckmeck is by Reiner Knizia, and is published in Persian by Arman Games.")
    blurb = _("Worms and eight dice. Take the tile, or risk a bust for a better one?")
    unit = _("Worms")
    field_names = _FIELD_NAMES
    example_fields = "stacks=25,29&kept=WW44411"
    setup_hint = _("Tap a tile to move it to a stack, back to the grill, or out of the game.")

    guide = guide.guide
    board = staticmethod(drawing.board)
    die = staticmethod(drawing.die)
    dice = staticmethod(teaching.dice)
    motion = staticmethod(teaching.motion)
    dice_to_tap = staticmethod(teaching.dice_to_tap)
    question = staticmethod(teaching.question)
    detail = staticmethod(teaching.detail)
    remark = staticmethod(teaching.remark)
    happens = staticmethod(teaching.happens)
    together = staticmethod(teaching.together)
    neighbours = staticmethod(teaching.neighbours)
    decision_map = staticmethod(teaching.decision_map)

    def amount(self, value: float, /) -> Words:
        number = Number(value)
        if abs(round(value, 9)) == 1:
            return _("{number} worm", number=number)
        if number.rounded:
            return _("≈ {number} worms", number=number)
        return _("{number} worms", number=number)

    def goal_words(self, goal: Goal) -> Words:
        return {
            "worms": _("Gain the most worms this turn"),
            "lead": _("Gain the most on the rivals this turn"),
            "win": _("Win the game"),
            "at-least": _("Stop with a worm and {n} or more", n=goal.number or 0),
            "exactly": _("Stop with a worm and exactly {n}", n=goal.number or 0),
        }[goal.kind]

    def countable(
        self, position: HeckmeckPosition, solver: Solver[HeckmeckPosition], /
    ) -> Sequence[Branch]:
        """Sort the throws by what they show, since no pupil can count what best play would keep."""
        return teaching.countable(position)

    def goals_to_compare(self, position: HeckmeckPosition) -> list[Goal]:
        """Return the usual goals, and those of reaching any tile or of each possible steal."""
        rivals_tops = sorted(stack[-1] for stack in position.stacks[1:] if stack)
        any_tile = [Goal("at-least", tile) for tile in position.grill[:1]]
        steals = [Goal("exactly", tile) for tile in rivals_tops if tile >= position.total]
        return [WORMS, LEAD, WIN, *any_tile, *steals]


DISPLAY = HeckmeckDisplay
