"""The command `tasban advise`, which prints every option at a position."""

import argparse
from typing import TYPE_CHECKING

import tasban
from tasban.app.cli.common import AddCommand, add_output_flags, print_json, print_table, say
from tasban.text import Percent, Ratio, _, half_up
from tasban.text.numbers import Numeral

if TYPE_CHECKING:
    from tasban.engine.advice import Advice


def add_commands(add: AddCommand) -> None:
    parser = add("advise", help="print every option at a position, best first")
    parser.add_argument("notation", help='a position, such as "game=tasban&held=55&left=3"')
    add_output_flags(parser)
    parser.set_defaults(run=_advise)


def _as_json(advice: "Advice", lang: str) -> dict[str, object]:
    """Return advice in the form that `--json` prints."""
    options = [
        {
            "move": {"id": option.move.id, "text": option.move.text(lang)},
            "value": option.value,
            "outcomes": [
                {
                    "id": outcome.id,
                    "text": outcome.text(lang),
                    "ways": outcome.ways,
                    "total": outcome.total,
                    "chance": str(outcome.chance),
                }
                for outcome in option.outcomes
            ],
        }
        for option in advice.options
    ]
    return {
        "position": str(advice.position),
        "player": advice.player,
        "value": advice.value,
        "chances": advice.chances,
        "exact": advice.exact,
        "options": options,
    }


def _rounded(value: float, advice: "Advice", lang: str) -> str:
    """Write one of the advice's values, to fewer places if it is an estimate."""
    places = 6 if advice.exact else 3
    return Numeral(f"{half_up(value, places):.{places}f}").text(lang)


def _print_summary(advice: "Advice", lang: str) -> None:
    """Print the position, who moves, what the position is worth, and the chances to win."""
    from tasban.ui.games.display import display_of

    position = advice.position
    name = position.game.seat_name(advice.player).text(lang)
    goal = display_of(position.game).goal_words(position.goal).text(lang)
    kind = _("exact") if advice.exact else _("an estimate")
    say(str(position))
    say(f"{name}. {goal}: {_rounded(advice.value, advice, lang)} ({kind.text(lang)})")
    if advice.chances:
        comma = "، " if lang == "fa" else ", "
        chances = comma.join(_rounded(chance, advice, lang) for chance in advice.chances)
        say(f"{_('Chance to win').text(lang)}: {chances}")


def _print_options(advice: "Advice", lang: str) -> None:
    """Print a table of the moves, with a row for each thing that can follow each."""
    headings = (_("Move"), _("Worth"), _("What happens next"))
    rows = [["id", *(heading.text(lang) for heading in headings), "", ""]]
    for option in advice.options:
        move_cells = [option.move.id, option.move.text(lang), _rounded(option.value, advice, lang)]
        for outcome in option.outcomes:
            cells = (outcome, Ratio(outcome.ways, outcome.total), Percent(outcome.chance))
            rows.append([*move_cells, *(cell.text(lang) for cell in cells)])
            move_cells = [""] * len(move_cells)  # Only an option's first row names it.
    print_table(rows)


def _advise(arguments: argparse.Namespace) -> None:
    advice, lang = tasban.advise(arguments.notation), arguments.lang
    if arguments.json:
        print_json(_as_json(advice, lang))
        return
    _print_summary(advice, lang)
    if advice.options:
        say("")
        _print_options(advice, lang)
    else:
        say(_("The game is over.").text(lang))
