"""What a shot really does, once its pieces are chosen and the target has had its defence."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod

from tasban.engine.position import ROLL, Ending, Event, Move, Played, Transition
from tasban.engine.solver import Branch, Path, Solver, ranked
from tasban.engine.tasban import words
from tasban.engine.tasban.rules import Phase, TasbanPosition, shots
from tasban.engine.tasban.ship import Piece, in_order
from tasban.text import _


def _hits(played: Played) -> tuple[Sequence[Piece], Sequence[Piece]] | None:
    """The hits that an action lands and those that it cancels; None if it is no part of a shot."""
    before, action, (_after, ending) = played
    assert isinstance(before, TasbanPosition)
    target = before.ships[before.target]
    if before.phase is Phase.DEFENCE and not isinstance(action, Move):
        others = list(before.hits if ending else [before.defending])  # The last sail may be gone.
        others.remove(before.defending)
        own = [before.defending]
        return (others, own) if target.blocks(*action) else (others + own, [])
    if before.phase is Phase.DEFEND:
        return (before.hits if ending else []), []
    if before.phase is Phase.HIT or action == words.FIRE:
        aims = shots(target, before.alike, before.switched)
        named = aims[0] if len(aims) == 1 else next((a for a in aims if words.hit(a) == action), ())
        return [piece for piece in named if ending or piece == "sail"], []
    return None


def what_was_hit(recent: Sequence[Played]) -> Event | None:
    """For the shot that the last action has ended, if it has ended one."""
    landed, cancelled = list[Piece](), list[Piece]()
    for at, played in enumerate(reversed(recent)):
        if bool(played.step.ending) != (at == 0) or (hits := _hits(played)) is None:
            break
        landed += hits[0]
        cancelled += hits[1]
    if not landed + cancelled:
        return None
    before = recent[-1].before
    assert isinstance(before, TasbanPosition)
    fired, alike = words.fired(before.alike), before.alike
    name = f"{fired.id}:{'.'.join(in_order(landed))}"
    if not cancelled:
        hit = words.pieces_name(in_order(landed))
        told = _("{n} alike: {prize}", n=alike, prize=hit)
        return Event(name, told, fired.tone, 2, _("A hit on {pieces}", pieces=hit))
    saved = words.pieces_name(in_order(cancelled))
    if not landed:
        told = _("{n} alike: the defence saves {saved}", n=alike, saved=saved)
        return Event(name, told, "loss", 0, _("No hit"))
    hit = words.pieces_name(in_order(landed))
    told = _("{n} alike: {hit}; saved: {saved}", n=alike, hit=hit, saved=saved)
    return Event(name, told, "gain1", 1, _("A hit on {pieces}", pieces=hit))


def results(solver: Solver[TasbanPosition], position: TasbanPosition, move: Move) -> list[Path]:
    """Every way that a shot can end after a move, with best play; none if the move is no shot."""

    def follow(played: list[Played], at: Transition, throws: tuple[Branch, ...]) -> list[Path]:
        here, ending = at
        assert isinstance(here, TasbanPosition)
        if ending:
            worth = solver.worth_after(at, position.chooser)
            told = Ending(what_was_hit(played) or ending.event, ending.score, worth)
            return [Path(told, Fraction(prod(b.ways for b in throws), 6 ** len(throws)), throws)]
        if not here.dice_to_throw:
            best = ranked(solver.values(here))[0]
            return follow([*played, Played(here, best, step := here.step(best))], step, throws)
        return [
            path
            for branch in solver.branches(here)
            for step in [here.land(branch.example)]
            for path in follow(
                [*played, Played(here, branch.example, step)], step, (*throws, branch)
            )
        ]

    if position.phase is Phase.DEFENCE and move == ROLL:
        return follow([], Transition(position), ())
    if move != words.FIRE and position.phase not in (Phase.HIT, Phase.DEFEND):
        return []
    first = Played(position, move, position.step(move))
    return follow([first], first.step, ())
