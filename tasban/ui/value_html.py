"""The HTML by which the engine's values show themselves. The engine imports it only then.

It needs no style sheet, and takes its ink from the text around it, so that a dark theme works.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from heapq import nlargest
from typing import Any, TypeVar

from tasban.engine.advice import Advice, Option
from tasban.engine.dice_in_text import DiceInText
from tasban.engine.distribution import Distribution
from tasban.engine.policy import Policy, Row
from tasban.engine.position import Position
from tasban.text import Percent, _, n_
from tasban.ui.charts.distribution import distribution_chart
from tasban.ui.games.display import display_of
from tasban.ui.markup import Child, Element, el
from tasban.ui.tables import heading_row, html_table, table_row
from tasban.ui.wording.answers import ESTIMATED, caveats, field_text, what_is_counted
from tasban.ui.wording.values import value_words

T = TypeVar("T")

_LEFT = "text-align:left"
_MOST_ROWS, _ROWS_AT_EACH_END = 16, 6
_LONGEST_FRACTION, _LONGEST_FIELD = 12, 60


def position_html(position: Position) -> str:
    return display_of(position.game).picture(position).html()


def _table(rows: Child, head: Child, caption: Child = None) -> Element:
    """Return a table whose columns stand apart even where no style sheet pads its cells."""
    return html_table("", rows, head=head, caption=caption, style="border-spacing:.8em 0")


def _option_row(advice: Advice, option: Option) -> Element:
    """Draw one move's row: its name, its value, and what can happen next."""
    outcomes = (
        el("div", outcome, f": {outcome.ways}/{outcome.total} ", Percent(outcome.chance))
        for outcome in option.outcomes
    )
    value = value_words(option.value, advice.position, exact=advice.exact)
    name = el("th", option.move, scope="row", style=_LEFT)
    return table_row(name, [value, el("td", outcomes, style=_LEFT)])


def advice_html(advice: Advice) -> str:
    """Return the position's picture above a table of its moves, as a notebook shows advice."""
    position = advice.position
    display = display_of(position.game)
    headings = [_("Move"), display.goal_words(position.goal), _("What happens next")]
    head = heading_row(el("th", heading, scope="col", style=_LEFT) for heading in headings)
    table = _table([_option_row(advice, option) for option in advice.options], head=head)
    return el("div", display.picture(position), table if advice.options else None).html()


def _number(number: Fraction | float) -> Child:
    """Write a number as a decimal, and then as a fraction if it is a short one."""
    size = abs(float(number))
    if number == int(number) and size < 1e15:
        return str(int(number))
    decimal = f"{float(number):.6f}" if 1e-4 <= size < 1e9 else f"{float(number):.2e}"
    is_a_fraction = isinstance(number, Fraction) and number.denominator < 10**6
    if is_a_fraction and len(str(number)) <= _LONGEST_FRACTION:
        return [decimal, " ", el("small", f"({number})")]
    return decimal


def _both_ends(items: Sequence[T]) -> list[T | None]:
    """Return all of a few items, or the first and the last of many with None between them."""
    if len(items) <= _MOST_ROWS:
        return list(items)
    return [*items[:_ROWS_AT_EACH_END], None, *items[-_ROWS_AT_EACH_END:]]


def _gap(cells: int) -> Element:
    return table_row("…", ["…"] * cells)


def _sentences(sentences: Iterable[Child]) -> Element:
    return el("p", ([sentence, " "] for sentence in sentences if sentence))


def distribution_html(distribution: Distribution) -> str:
    """Return a distribution's chart beside a table of its values, or of the likeliest of many."""
    shown, caption = list(distribution), None
    if len(shown) > _MOST_ROWS:
        shown = sorted(nlargest(2 * _ROWS_AT_EACH_END, shown, key=lambda v: float(distribution[v])))
        caption = _("The likeliest {few} of {n} values", few=len(shown), n=len(distribution))
    counted = what_is_counted(distribution)
    rows = [table_row(_number(value), [_number(distribution[value])]) for value in shown]
    table = _table(rows, head=heading_row([counted, _("Chance")]), caption=caption)
    moments = [
        el("div", el("b", name), " ", _number(number))
        for name, number in [
            (_("Mean"), distribution.mean),
            (_("Variance"), distribution.variance),
            (_("Standard deviation"), distribution.sd),
        ]
    ]
    chart = distribution_chart([(counted, distribution)])
    return el(
        "div",
        el("div", chart, moments, _sentences(caveats(distribution)), style="flex:0 1 30em"),
        el("div", table),
        style="display:flex;flex-wrap:wrap;gap:.5em 2em;align-items:start",
    ).html()


def _policy_cell(row: Row, column: str, fields: Sequence[str]) -> Child:
    value: Any = row.get(column)
    if column not in fields and not isinstance(value, str):
        return _number(value)
    text = field_text(value)
    return text if len(text) <= _LONGEST_FIELD else f"{text[:_LONGEST_FIELD]}…"


def policy_html(policy: Policy) -> str:
    """Return a policy's table, with each row's index. Of many rows, the middle is left out."""
    if not policy:
        return el("p", _("There is no decision to make.")).html()
    fields = policy.fields
    answers = (name for name in policy[0] if name != "position" and name not in fields)
    columns = [*fields, *answers]
    rows = [
        _gap(len(columns))
        if index is None
        else table_row(str(index), [_policy_cell(policy[index], name, fields) for name in columns])
        for index in _both_ends(range(len(policy)))
    ]
    notes: list[Child] = [n_("{n} decision.", "{n} decisions.", len(policy))]
    if "visits" in columns:
        lost = sum(float(row["visits"]) * float(row["cost"]) for row in policy)
        notes.append(_("Visits × cost adds up to {lost}.", lost=f"{lost:.6f}"))
    if not policy.exact:
        notes.append(ESTIMATED)
    table = _table(rows, head=heading_row([None, *columns]))
    return el("div", el("div", table, style="overflow-x:auto"), _sentences(notes)).html()


def dice_html(dice: DiceInText, lang: str) -> str:
    """Return the HTML of some small dice that stand within a line of text."""
    display = display_of(dice.game)
    drawn = [display.die(face, dice.role) for face in dice.faces]
    return el("span.tb-inline-dice", drawn).html(lang)
