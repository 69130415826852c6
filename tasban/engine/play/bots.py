"""Strategies: each takes a position where it decides, and gives a move."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from tasban.engine.advice import solver_for
from tasban.engine.game import Game
from tasban.engine.position import Move, Position
from tasban.text import InputError, Listing, Words, _, quoted

Strategy = Callable[[Position], Move | str]


def _ranking(position: Position) -> list[Move]:
    """Return the legal moves, best first. Where values are estimated, the quick one is used."""
    # Even a short search triples a tournament's time, and wins hardly more.
    search = position.game.deepening(position)
    solver = search.quick if search else solver_for(position)
    return solver.ranking(position, solver.values(position))


def best(position: Position) -> Move:
    """Return the move with the highest value."""
    return _ranking(position)[0]


@dataclass(frozen=True)
class Rule:
    """A rule of thumb for when to roll again. Its other choices are best for the usual goal."""

    dials: tuple[int, ...]

    @classmethod
    def to_start_from(cls, game: Game[Any]) -> "Rule":
        """Return the rule that a game's sliders show at first."""
        return cls(tuple(d.cautious if d.start is None else d.start for d in game.dials))

    def __call__(self, position: Position) -> Move:
        """Return the best move that rolls or stops as the rule says, or else the best of all."""
        game = position.game
        rolls = game.rolls_on(position, self.dials)
        if rolls:
            rolling = [move for move in position.moves if move.rolls]
            if len(rolling) == 1:
                return rolling[0]
        moves = _ranking(position.but(goal=game.usual_goal))
        return moves[0] if rolls is None else next(move for move in moves if move.rolls == rolls)


def cautious(position: Position) -> Move:
    """Return the move of the game's rule of thumb, with its dials set to stop early."""
    return Rule(tuple(dial.cautious for dial in position.game.dials))(position)


def greedy(position: Position) -> Move:
    """Return the move of the game's rule of thumb, with its dials set to roll on."""
    return Rule(tuple(dial.greedy for dial in position.game.dials))(position)


def at_random(seed: object) -> Strategy:
    """Return a strategy that picks any legal move, in a sequence that the seed fixes."""
    rng = Random(repr(seed))
    return lambda position: rng.choice(position.moves)


BOTS = {
    "random": _("Random bot"),
    "cautious": _("Cautious bot"),
    "greedy": _("Greedy bot"),
    "best": _("Best bot"),
}


def bot(name: str, seed: object) -> Strategy:
    """Return the strategy with a name in `BOTS`. Only the random one uses the seed."""
    if name not in BOTS:
        raise InputError(
            _(
                "There is no bot {name}; use {allowed}.",
                name=quoted(name),
                allowed=Listing(BOTS, either=True),
            )
        )
    if name == "random":
        return at_random(seed)
    return {"cautious": cautious, "greedy": greedy, "best": best}[name]


def described(rule: Rule, game: Game[Any]) -> Words:
    """Return a rule of thumb in words, with a phrase for each dial."""
    return Listing(dial.words(value) for dial, value in zip(game.dials, rule.dials, strict=True))


def decide(strategy: Strategy, position: Position, moves: tuple[Move, ...]) -> Move:
    """Return a strategy's move. If it fails or is not legal, the error names the position."""
    if len(moves) == 1:
        return moves[0]
    try:
        chosen = strategy(position)
    except Exception as error:
        trouble = quoted(f"{type(error).__name__}: {error}", 250)
        raise InputError(
            _(
                "The strategy failed at {position} with {trouble}.",
                position=str(position),
                trouble=trouble,
            )
        ) from error
    chosen = position.understood(chosen)
    for move in moves:
        if move.is_meant_by(chosen):
            return move
    raise InputError(
        _(
            "The strategy chose {move} at {position}, where the legal moves are {allowed}.",
            move=quoted(chosen.id if isinstance(chosen, Move) else chosen),
            position=str(position),
            allowed=Listing(move.id for move in moves),
        )
    )
