"""Sentences about the standings of a tournament."""

from tasban.engine.play.tournament import Standings
from tasban.text import Percent, Words, _


def record_of(standings: Standings, entrant: int) -> Words:
    """Say how many games an entrant has won, and what its true share probably is."""
    low, high = standings.intervals[entrant]
    return _(
        "won {wins} of {played}; true share probably {low} to {high}",
        wins=standings.wins[entrant],
        played=standings.played[entrant],
        low=Percent(low, 0, marked=False),
        high=Percent(high, 0, marked=False),
    )


def games_without_a_winner(standings: Standings) -> Words:
    return _(
        "Draws: {draws}. Not finished: {unfinished}.",
        draws=standings.draws,
        unfinished=standings.unfinished,
    )
