"""The HTML by which the engine's values show themselves. The engine imports it only then."""

from tasban.engine.advice import Advice, Option
from tasban.engine.dice_in_text import DiceInText
from tasban.engine.position import Position
from tasban.text import Percent, _
from tasban.ui.games.display import display_of
from tasban.ui.markup import Element, el
from tasban.ui.wording.values import value_words

_LEFT = "text-align:left"


def position_html(position: Position) -> str:
    return display_of(position.game).picture(position).html()


def _row(advice: Advice, option: Option) -> Element:
    """Draw one move's row: its name, its value, and what can happen next."""
    outcomes = (
        el("div", outcome, f": {outcome.ways}/{outcome.total} ", Percent(outcome.chance))
        for outcome in option.outcomes
    )
    return el(
        "tr",
        el("th", option.move, style=_LEFT),
        el("td", value_words(option.value, advice.position, exact=advice.exact)),
        el("td", outcomes, style=_LEFT),
    )


def advice_html(advice: Advice) -> str:
    """Return the position's picture above a table of its moves, as a notebook shows advice."""
    position = advice.position
    display = display_of(position.game)
    headings = [_("Move"), display.goal_words(position.goal), _("What happens next")]
    table = el(
        "table",
        el("tr", (el("th", heading, style=_LEFT) for heading in headings)),
        (_row(advice, option) for option in advice.options),
    )
    return el("div", display.picture(position), table if advice.options else None).html()


def dice_html(dice: DiceInText, lang: str) -> str:
    """Return the HTML of some small dice that stand within a line of text."""
    display = display_of(dice.game)
    drawn = [display.die(face, dice.role) for face in dice.faces]
    return el("span.tb-inline-dice", drawn).html(lang)
