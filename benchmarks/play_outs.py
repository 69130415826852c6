"""What the endings of a turn are truly worth, by long play-outs with luck taken out."""

from typing import NamedTuple

import numpy as np

from tasban.engine.estimates.lookahead import Lookahead, Turns
from tasban.engine.estimates.network import Array
from tasban.engine.heckmeck.search import HeckmeckTurns
from tasban.engine.position import Position
from tools.training.heckmeck import EveryTurnSolved
from tools.training.learner import draw

_MOST_TURNS = 300


class Truth(NamedTuple):
    chances: Array
    """Each seat's chance after each ending: kinds of ending × seats."""
    noise: Array
    """Their standard errors."""


def _earned(search: Lookahead, turns: Turns, tables: Array, rng: np.random.Generator) -> Array:
    """Return each seat's result from each table, less its luck, with the search steering the play.

    A turn's luck is the chance that it reached less the mean of that chance, so it averages zero
    however wrong the search is.
    """
    earned, games = np.zeros((len(tables), turns.seats)), np.arange(len(tables))
    listed = np.tile(np.arange(turns.seats), (len(tables), 1))
    """Where each first seat now stands."""
    for turn in range(_MOST_TURNS + 1):
        tables, which = np.unique(tables, axis=0, return_inverse=True)
        goes_on = ~turns.estimate(tables)[1][which] & (turn < _MOST_TURNS)
        final = search.chances(tables)[which[~goes_on]]
        earned[games[~goes_on]] += np.take_along_axis(final, listed[~goes_on], axis=1)
        if not goes_on.any():
            break
        open_tables, which = np.unique(which[goes_on], return_inverse=True)
        tables, games, listed = tables[open_tables], games[goes_on], listed[goes_on]
        endings = turns.endings(tables)
        seats_after = endings.seats_after(turns.seats).T
        row = np.zeros((len(tables), turns.kinds), int)
        row[endings.table, endings.kind] = np.arange(len(endings.kind))
        chances = np.zeros((*row.shape, turns.seats))
        after = np.take_along_axis(search.chances(endings.after), seats_after, axis=1)
        chances[endings.table, endings.kind] = after
        odds = turns.odds(tables, chances)
        drawn = row[which, draw(odds[which], rng)]
        luck = after[drawn] - np.einsum("tk,tks->ts", odds, chances)[which]
        earned[games] -= np.take_along_axis(luck, listed, axis=1)
        tables = endings.after[drawn]
        listed = np.take_along_axis(seats_after[drawn], listed, axis=1)
    return earned


def truth(table: Position, steered_by: int, play_outs: int, rng: np.random.Generator) -> Truth:
    """Play each ending of a table's turn out many times, and return the mean results.

    Play follows a search of `steered_by` tables while it can, and then goes a turn at a time.
    """
    turns = table.game.deepening(table).turns()
    turns = EveryTurnSolved(table) if isinstance(turns, HeckmeckTurns) else turns
    search, endings = Lookahead(turns), turns.endings(turns.start[None])
    for _piece in search.grow(steered_by):
        pass
    tables, which = np.unique(endings.after, axis=0, return_inverse=True)
    earned = _earned(search, turns, tables.repeat(play_outs, axis=0), rng)
    earned = earned.reshape(len(tables), play_outs, -1)[which]
    seats_after = endings.seats_after(turns.seats).T
    chances, noise = np.zeros((2, turns.kinds, turns.seats))
    chances[endings.kind] = np.take_along_axis(earned.mean(axis=1), seats_after, axis=1)
    standard_errors = earned.std(axis=1) / play_outs**0.5
    noise[endings.kind] = np.take_along_axis(standard_errors, seats_after, axis=1)
    return Truth(chances, noise)
