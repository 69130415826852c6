"""Heckmeck in three minutes, with pictures."""

from tasban.engine.heckmeck import words
from tasban.engine.heckmeck.rules import HeckmeckPosition
from tasban.engine.heckmeck.tiles import WORM
from tasban.text import Percent, _
from tasban.ui.games.display import Dice, GameDisplay, Section
from tasban.ui.games.heckmeck import teaching
from tasban.ui.games.heckmeck.drawing import draw_tile
from tasban.ui.markup import el


def guide(display: GameDisplay[HeckmeckPosition]) -> list[Section]:
    """Return the steps of the illustrated guide to Heckmeck's rules."""
    first = HeckmeckPosition().keeping(WORM, 2)
    third = first.keeping(4, 3).keeping(3, 1)
    busted = third.but(thrown=(3, 4))
    return [
        Section(
            _("Collect the most worms"),
            _(
                "Two to seven players share a grill of sixteen tiles, numbered 21 to 36. Higher "
                "tiles carry more worms. The youngest player starts."
            ),
            el("div", (draw_tile(tile) for tile in (21, 25, 29, 33, 36)), dir="ltr"),
        ),
        Section(
            _("Roll eight dice and keep one face"),
            _("Keep all the dice that show one face. A worm counts 5."),
            display.tray(
                [teaching.dice(first)[0], Dice("thrown", _("to roll"), (1, 2, 2, 3, 4, 5))]
            ),
        ),
        Section(
            _("Stop, or roll again?"),
            _(
                "You may roll the other dice again and again, but each time you must keep a face "
                "that you have not kept in this turn."
            ),
            display.tray(teaching.dice(third)),
        ),
        Section(
            _("Stop with a worm to take a tile"),
            _(
                "Take a tile from the grill that is no higher than your total, or steal a rival's "
                "top tile if it equals your total exactly. Lay it on top of your own stack."
            ),
            el("div", display.tray(teaching.dice(third)[:1]), draw_tile(third.total)),
        ),
        Section(
            _("Roll once too often and you bust"),
            _(
                "You bust if a roll shows only faces already kept (here the chance was {chance}), "
                "or if you end with no worm or no tile to take. Your top tile goes back to the "
                "grill. If there is a higher tile there, the highest is turned over for good.",
                chance=Percent(teaching.risk(third)),
            ),
            display.tray([teaching.dice(busted)[0], Dice("thrown", words.BUST, busted.thrown)]),
        ),
        Section(
            _("The game ends when the grill is empty"),
            _("The most worms win. Among equals, the one with the highest tile wins."),
            el(
                "div",
                draw_tile(34, "gone"),
                draw_tile(35, "turned"),
                draw_tile(36, "turned"),
                dir="ltr",
            ),
        ),
    ]
