"""Tasban in three minutes, with pictures."""

from tasban.engine.tasban import words
from tasban.engine.tasban.rules import DICE, TasbanPosition
from tasban.engine.tasban.ship import CANNONS, SAILS, TWO_HITS, Ship
from tasban.engine.tasban.throws import openings
from tasban.text import Percent, _
from tasban.ui.games.display import Dice, GameDisplay, Section
from tasban.ui.games.tasban.drawing import draw_ship
from tasban.ui.markup import el


def guide(display: GameDisplay[TasbanPosition]) -> list[Section]:
    """Return the steps of the illustrated guide to Tasban's rules."""
    duds = sum(openings(CANNONS, frozenset())[words.DUD].values()) / 6**DICE
    prizes = [Dice("held", words.prize(n), (5,) * n) for n in range(2, TWO_HITS + 1)]
    last_die = [
        Dice("held", words.holding(4), (5,)),
        Dice("thrown", words.MISS, (1, 2, 3, 4)),
        Dice("aside", words.BACKFIRE, (6,)),
    ]
    opening = [
        Dice("held", _("held"), (5, 5)),
        Dice("thrown", _("to roll"), (1, 2, 3)),
        Dice("aside", _("set aside"), (6,)),
    ]
    return [
        Section(
            _("Be the last ship afloat"),
            _(
                "Two to four players each sail a ship with 8 crew, 5 numbered cannons and 2 hull "
                "sections. A cannonball marks a damaged piece. A ship sinks when it has no crew, "
                "or no cannon, or no hull. Roll a die each: the highest starts."
            ),
            draw_ship(Ship(6, (1, 2, 4, 5)), 1),
        ),
        Section(
            _("Roll six dice and hold a group"),
            _(
                "Sixes are always set aside. A group is two or more dice with the number of one "
                "of your intact cannons. Hold one whole group, and put the skull on a rival."
            ),
            display.tray(opening),
        ),
        Section(
            _("No group is a dud"),
            _(
                "You lose a crew member and roll all six again. For a whole ship the chance of a "
                "dud is {chance}, and it grows with every cannon that you lose.",
                chance=Percent(duds),
            ),
            display.tray([Dice("thrown", words.DUD, (1, 2, 4, 5, 6, 6))]),
        ),
        Section(
            _("Fire, or roll again?"),
            _("The more dice you hold when you fire, the harder you hit. You pick the piece."),
            el("div", (display.tray([prize]) for prize in prizes)),
        ),
        Section(
            _("Every reroll is a risk"),
            _(
                "Dice with your number join the group, and you choose again. If none shows it, "
                "you miss and hit nothing. A six on the very last die is a backfire, which "
                "costs a crew member. With three fives held and one die left, this is what "
                "can happen:"
            ),
            display.tray(last_die),
        ),
        Section(
            _("Or try a repair"),
            _(
                "In place of the skull, you may declare a repair. Five alike then restore one "
                "cannon or one hull section; fewer do nothing. Crew never come back."
            ),
            display.tray([Dice("held", words.REPAIRED, (2,) * TWO_HITS)]),
        ),
        Section(
            _("The advanced game adds sails"),
            _(
                "Each ship has 4 sails. When hit, you may roll a die: a number no higher than "
                "your sails cancels the hit. Either way you lose a sail. An opening with two "
                "groups may be fired at once to tear a rival's sail."
            ),
            draw_ship(Ship(sails=SAILS - 1), 2),
        ),
    ]
