"""`tasban review` and `tasban tournament`."""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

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

_GAMES_A_PROCESS = 100
"""Fewer would not pay for starting one."""


def add_commands(add: AddCommand) -> None:
    review = add("review", help="split a recorded game into luck and choice")
    review.add_argument("file", type=Path)
    review.set_defaults(run=_review)
    contest = add("tournament", help="play many games between bots")
    contest.add_argument("notation", help='the first position, such as "game=tasban"')
    contest.add_argument(
        "--bots", default="best,greedy", help="from random, cautious, greedy and best"
    )
    contest.add_argument("--games", type=whole_number(1, 1_000_000), default=1000, metavar="N")
    contest.add_argument("--seed", type=whole_number(0, 10**18), default=1, metavar="N")
    contest.add_argument(
        "--jobs", type=whole_number(1, 60), metavar="N", help="default: one a core"
    )
    contest.set_defaults(run=_tournament)
    for parser in (review, contest):
        add_output_flags(parser)


def _review(arguments: argparse.Namespace) -> None:
    from tasban.engine.play import records
    from tasban.engine.play.review import review
    from tasban.ui.wording.payoff import reason
    from tasban.ui.wording.review import (
        grade_name,
        habit_sentence,
        mistake_sentence,
        review_verdict,
        slip_heading,
    )

    match, lang = records.read(read_at_most(arguments.file, records.MOST_MEGABYTES)), arguments.lang
    with progress_bar(_("Reviewing").text(lang), lang) as tell:
        found = review(match, tell)
    seats = range(1, match.start.players + 1)
    names = [match.name(seat).text(lang) for seat in seats]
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
        for slip in found.slips
    ]
    habits = [
        {
            "player": seat,
            "habit": habit.slips[0].mistake.habit.text(lang),
            "times": len(habit.slips),
            "cost": habit.cost,
            "worst": str(habit.slips[0].mistake.advice.position),
        }
        for seat in seats
        for habit in found.habits(seat)
    ]
    if arguments.json:
        players = [
            {"name": name, **a._asdict()} for name, a in zip(names, found.accounts, strict=True)
        ]
        swings = [swing._asdict() for swing in found.swings]
        print_json(
            {
                "exact": found.exact,
                "winners": match.position.winners,
                "players": players,
                "swings": swings,
                "slips": slips,
                "habits": habits,
            }
        )
        return
    heads = [
        _("At the start"),
        _("Luck"),
        _("Own choices"),
        _("Rivals' choices"),
        _("Estimate's drift"),
        _("At the end"),
    ]
    kind = _("exact") if found.exact else _("an estimate")
    say(_("Chance to win, % ({kind})", kind=kind).text(lang))
    rows = [
        [name, *(Numeral(f"{half_up(100 * part, 1):.1f}").text(lang) for part in a)]
        for name, a in zip(names, found.accounts, strict=True)
    ]
    print_table([["", *(head.text(lang) for head in heads)], *rows])
    for seat, name in zip(seats, names, strict=True):
        say(f"\n{name}: {review_verdict(found, seat).text(lang)}")
        for habit in found.habits(seat):
            say(f"  {habit_sentence(habit).text(lang)}")
    for slip in found.slips[:10]:
        say("")
        say(
            el(
                "p",
                slip_heading(slip),
                ". ",
                mistake_sentence(slip.mistake, match.name),
                " ",
                reason(slip.mistake.payoff, match.name),
            ).text(lang)
        )
        say(str(slip.mistake.advice.position))


def _tournament(arguments: argparse.Namespace) -> None:
    from tasban.engine.play.bots import bot
    from tasban.engine.play.tournament import Standings, play_part, table_for
    from tasban.ui.wording.standings import games_without_a_winner, record_of

    bots, games, lang = normalise(arguments.bots).split(","), arguments.games, arguments.lang
    for name in bots:
        bot(name, None)
    play = partial(play_part, table_for(arguments.notation, len(bots)), bots, seed=arguments.seed)
    jobs = arguments.jobs or max(1, min(os.cpu_count() or 1, games // _GAMES_A_PROCESS, 60))
    standings = Standings.empty(len(bots))
    if jobs == 1:
        standings.add(play(range(games)))
    else:
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
            for part in pool.map(play, [range(job, games, jobs) for job in range(jobs)]):
                standings.add(part)
    if arguments.json:
        named = {
            name: getattr(standings, name) for name in ("wins", "draws", "unfinished", "intervals")
        }
        print_json({"bots": bots, "games": games, "seed": arguments.seed, **named})
        return
    print_table([[name, record_of(standings, at).text(lang)] for at, name in enumerate(bots)])
    say(games_without_a_winner(standings).text(lang))
