"""The commands `tasban review` and `tasban tournament`."""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import TYPE_CHECKING

from tasban.app.cli.common import (
    AddCommand,
    add_output_flags,
    print_json,
    print_table,
    read_at_most,
    say,
    whole_number,
)
from tasban.text import _, half_up, normalise
from tasban.text.numbers import Numeral
from tasban.text.progress import progress_bar
from tasban.ui.markup import el

if TYPE_CHECKING:
    from tasban.engine.play.match import Match
    from tasban.engine.play.review import Review

_MOST_SLIPS_PRINTED = 10
_GAMES_A_PROCESS = 100
"""The fewest games that are worth the time it takes to start a process."""


def add_commands(add: AddCommand) -> None:
    review = add("review", help="split a recorded game into luck and choice")
    review.add_argument("file", type=Path)
    review.set_defaults(run=_review)
    tournament = add("tournament", help="play many games between bots")
    tournament.add_argument("notation", help='the first position, such as "game=tasban"')
    tournament.add_argument(
        "--bots", default="best,greedy", help="from random, cautious, greedy and best"
    )
    tournament.add_argument("--games", type=whole_number(1, 1_000_000), default=1000, metavar="N")
    tournament.add_argument("--seed", type=whole_number(0, 10**18), default=1, metavar="N")
    tournament.add_argument(
        "--jobs", type=whole_number(1, 60), metavar="N", help="default: one a core"
    )
    tournament.set_defaults(run=_tournament)
    for parser in (review, tournament):
        add_output_flags(parser)


def _review(arguments: argparse.Namespace) -> None:
    """Read a recorded game, judge each of its throws and decisions, and print the result."""
    from tasban.engine.play import records
    from tasban.engine.play.review import review

    match, lang = records.read(read_at_most(arguments.file, records.MOST_MEGABYTES)), arguments.lang
    with progress_bar(_("Reviewing").text(lang), lang) as report_progress:
        analysis = review(match, report_progress)
    if arguments.json:
        print_json(_review_as_json(match, analysis, lang))
    else:
        _print_accounts(match, analysis, lang)
        _print_mistakes(match, analysis, lang)


def _names_by_seat(match: "Match", lang: str) -> dict[int, str]:
    return {seat: match.name(seat).text(lang) for seat in range(1, match.start.players + 1)}


def _review_as_json(match: "Match", analysis: "Review", lang: str) -> dict[str, object]:
    """Return a game's review in the form that `--json` prints."""
    from tasban.ui.wording.payoff import reason
    from tasban.ui.wording.review import grade_name

    names = _names_by_seat(match, lang)
    slips = [
        {
            "turn": slip.turn,
            "player": slip.mistake.advice.player,
            "position": str(slip.mistake.advice.position),
            "move": slip.mistake.chosen.move.id,
            "better": slip.mistake.better.move.id,
            "cost": slip.mistake.cost,
            "grade": grade_name(slip.mistake).text(lang),
            "reason": el("p", reason(slip.mistake.payoff, match.name)).text(lang).strip(),
        }
        for slip in analysis.slips
    ]
    habits = [
        {
            "player": seat,
            "habit": habit.slips[0].mistake.habit.text(lang),
            "times": len(habit.slips),
            "cost": habit.cost,
            "worst": str(habit.slips[0].mistake.advice.position),
        }
        for seat in names
        for habit in analysis.habits(seat)
    ]
    players = [
        {"name": name, **account._asdict()}
        for name, account in zip(names.values(), analysis.accounts, strict=True)
    ]
    return {
        "exact": analysis.exact,
        "winners": match.position.winners,
        "players": players,
        "swings": [swing._asdict() for swing in analysis.swings],
        "slips": slips,
        "habits": habits,
    }


def _print_accounts(match: "Match", analysis: "Review", lang: str) -> None:
    """Print a table of how luck and choices moved each player's chance to win."""
    names = _names_by_seat(match, lang).values()
    headings = [
        _("At the start"),
        _("Luck"),
        _("Own choices"),
        _("Rivals' choices"),
        _("Estimate's drift"),
        _("At the end"),
    ]
    kind = _("exact") if analysis.exact else _("an estimate")
    say(_("Chance to win, % ({kind})", kind=kind).text(lang))
    rows = [
        [name, *(Numeral(f"{half_up(100 * part, 1):.1f}").text(lang) for part in account)]
        for name, account in zip(names, analysis.accounts, strict=True)
    ]
    print_table([["", *(heading.text(lang) for heading in headings)], *rows])


def _print_mistakes(match: "Match", analysis: "Review", lang: str) -> None:
    """Print each player's verdict and habits, and then the costliest decisions."""
    from tasban.ui.wording.payoff import reason
    from tasban.ui.wording.review import (
        habit_sentence,
        mistake_sentence,
        review_verdict,
        slip_heading,
    )

    for seat, name in _names_by_seat(match, lang).items():
        say(f"\n{name}: {review_verdict(analysis, seat).text(lang)}")
        for habit in analysis.habits(seat):
            say(f"  {habit_sentence(habit).text(lang)}")
    for slip in analysis.slips[:_MOST_SLIPS_PRINTED]:
        say("")
        sentence = mistake_sentence(slip.mistake, match.name)
        why = reason(slip.mistake.payoff, match.name)
        say(el("p", slip_heading(slip), ". ", sentence, " ", why).text(lang))
        say(str(slip.mistake.advice.position))


def _tournament(arguments: argparse.Namespace) -> None:
    """Play the games, shared among processes if they are many, and print each bot's record."""
    from tasban.engine.play.bots import bot
    from tasban.engine.play.tournament import Standings, play_part, table_for
    from tasban.ui.wording.standings import games_without_a_winner, record_of

    bots, games, lang = normalise(arguments.bots).split(","), arguments.games, arguments.lang
    for name in bots:
        bot(name, None)  # An unknown name is refused here, before any process starts.
    play = partial(play_part, table_for(arguments.notation, len(bots)), bots, seed=arguments.seed)
    jobs = arguments.jobs or max(1, min(os.cpu_count() or 1, games // _GAMES_A_PROCESS, 60))
    standings = Standings.empty(len(bots))
    if jobs == 1:
        standings.add(play(range(games)))
    else:
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # The processes fill the cores already.
        with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
            for part in pool.map(play, [range(job, games, jobs) for job in range(jobs)]):
                standings.add(part)
    if arguments.json:
        print_json(
            {
                "bots": bots,
                "games": games,
                "seed": arguments.seed,
                "wins": standings.wins,
                "draws": standings.draws,
                "unfinished": standings.unfinished,
                "intervals": standings.intervals,
            }
        )
        return
    print_table([[name, record_of(standings, index).text(lang)] for index, name in enumerate(bots)])
    say(games_without_a_winner(standings).text(lang))
