"""Advice for any game: the options, what each is worth, and what each can bring."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, final

import numpy as np

from tasban.engine import games
from tasban.engine.chain import Chain
from tasban.engine.position import ROLL, WIN, Ending, Event, Move, Position, Transition
from tasban.engine.solver import TIE, Path, Solver, final_worth
from tasban.text import InputError, Percent, Words, _, half_up
from tasban.ui.markup import el

MOST_TURNS = 100_000_000
_CLOSE_CHANCE, _CLOSE_AMOUNT, _CLOSE_ESTIMATE = 0.002, 0.015, 0.01


@dataclass(frozen=True, repr=False)
class Outcome(Words):
    """Something that happens in `ways` of `total` equally likely cases."""

    event: Event
    ways: int
    total: int
    is_counted: bool = field(default=True, kw_only=True)
    """False in a turn that can loop. The chance is then a converged float."""

    @property
    def id(self) -> str:
        return self.event.id

    @property
    def chance(self) -> Any:
        return Fraction(self.ways, self.total) if self.is_counted else self.ways / self.total

    def text(self, lang: str = "en") -> str:
        return self.event.text(lang)

    def __repr__(self) -> str:
        told = f"{self.ways} of {self.total}" if self.is_counted else f"{self.chance:.10f}"
        return f"<Outcome {self.id}: {told}>"


def summed(parts: Iterable[tuple[Event, Any]]) -> dict[Event, Any]:
    sums: dict[Event, Any] = {}
    for event, part in sorted(parts, key=lambda pair: (pair[0].order, pair[0].id)):
        sums[event] = sums.get(event, 0) + part
    return sums


def _outcomes(chances: Iterable[tuple[Event, Fraction]]) -> tuple[Outcome, ...]:
    return tuple(
        Outcome(event, *p.as_integer_ratio(), is_counted=isinstance(p, Fraction))
        for event, p in summed(chances).items()
    )


@final
@dataclass(frozen=True)
class Option:
    move: Move
    value: float
    """What the move is worth to the seat that decides, with best play from there on."""
    before: Position = field(repr=False)
    after: Transition = field(repr=False)
    """Where the move leads."""
    solver: Solver[Any] = field(repr=False, compare=False)

    @cached_property
    def outcomes(self) -> tuple[Outcome, ...]:
        """What happens next: what the dice bring, or the move's one sure result."""
        after, ending = self.after
        if ending or not after.dice_to_throw:
            ending = ending or after.settled
            sure = ending.event if ending else Event(self.move.id, self.move, "none", 0)
            return (Outcome(sure, 1, 1),)
        ways = summed((branch.event, branch.ways) for branch in self.solver.branches(after))
        return tuple(Outcome(event, n, after.cup.total) for event, n in ways.items())

    @cached_property
    def chain(self) -> Chain:
        return Chain(self.solver, self.after, self.before.chooser)

    @cached_property
    def endings(self) -> tuple[Outcome, ...]:
        """How the turn ends after this move, if the first option is taken from there on."""
        return _outcomes((end.event, chance) for end, chance in self.chain.endings.items())

    @cached_property
    def results(self) -> tuple[Outcome, ...]:
        """The endings as pages show them. A game may tell some apart that share an id."""
        return _outcomes((path.ending.event, path.chance) for path in self.paths) or self.endings

    @cached_property
    def paths(self) -> Sequence[Path]:
        """Where the game tells its results more finely than by the turn's endings."""
        return self.before.game.results(self.before, self.move)

    @cached_property
    def worths(self) -> Mapping[Ending, Fraction]:
        """The chance of each result, with what it is worth."""
        found: dict[Ending, Fraction] = {}
        for path in self.paths:
            found[path.ending] = found.get(path.ending, 0) + path.chance
        return found or self.chain.endings

    @property
    def fraction(self) -> Fraction | None:
        """The value as an exact fraction. Where the game can loop, it has none."""
        return self.solver.fraction(self.after, self.before.chooser, lambda: self.chain.endings)

    @property
    def next_roll(self) -> "Option | None":
        """The roll that this option is, or that it soon gives the choice of."""
        option = self
        while not (option.after.ending or option.after.position.dice_to_throw):
            options = advise(option.after.position).options
            option = next((later for later in options if later.move.rolls), options[0])
        return None if option.after.ending else option

    def sample_results(self, turns: int, rng: random.Random) -> Counter[str]:
        if self.results is self.endings:
            return self.sample(turns, rng)
        weights = [float(result.chance) for result in self.results]
        return Counter(rng.choices([result.id for result in self.results], weights, k=turns))

    def sample(self, turns: int, rng: random.Random) -> Counter[str]:
        """Play the rest of the turn many times, and count its endings by id."""
        sampled = self.chain.sample(turns, np.random.default_rng(rng.getrandbits(128)))
        counts = summed((ending.event, count) for ending, count in sampled.items())
        return Counter({event.id: count for event, count in counts.items()})


@final
@dataclass(frozen=True, repr=False)
class Advice:
    position: Position
    player: int
    """The seat that decides: the defender at a defence, and otherwise the mover."""
    value: float
    chances: tuple[float, ...] | None
    """Under `goal=win`, each player's chance, in the order that the position lists them."""
    exact: bool
    options: tuple[Option, ...]
    """Best first; equal ones by id."""

    def __repr__(self) -> str:
        options = ", ".join(f"{o.move.id} {half_up(o.value, 6):.6f}" for o in self.options)
        return f"<Advice for player {self.player}: {options or 'the game is over'}>"

    def _repr_html_(self) -> str:
        position = self.position
        left = "text-align:left"
        rows = (
            el(
                "tr",
                el("th", option.move, style=left),
                el("td", value_words(option.value, position, exact=self.exact)),
                el(
                    "td",
                    (
                        el("div", o, f": {o.ways}/{o.total} ", Percent(o.chance))
                        for o in option.outcomes
                    ),
                    style=left,
                ),
            )
            for option in self.options
        )
        heads = [_("Move"), position.game.goal_words(position.goal), _("What happens next")]
        table = el("table", el("tr", (el("th", head, style=left) for head in heads)), rows)
        return el("div", position.game.picture(position), bool(self.options) and table).html()


def distinct(advice: Advice) -> list[Option]:
    """The best option of each family. Among equals it is the one that the rules list first."""
    places = {move: place for place, move in enumerate(advice.position.moves)}
    firsts: dict[str, Option] = {}
    for option in advice.options:
        first = firsts.setdefault(family := option.move.family or option.move.id, option)
        if first.value - option.value <= TIE and places.get(option.move, 0) < places.get(
            first.move, 0
        ):
            firsts[family] = option
    return list(firsts.values())


def is_chance(position: Position) -> bool:
    return position.game.is_chance(position.goal)


def cannot_end_better(option: Option, other: Option) -> bool:
    """Whether one move makes sure of the very worst that the other risks."""
    return [*option.worths] == [min(other.worths, key=lambda end: end.worth)]


def is_surely_worse(advice: Advice, option: Option) -> bool:
    """Than the best option: by enough to notice, and by more than an estimate may be off."""
    position, best, cost = advice.position, advice.options[0], advice.value - option.value
    if cost < (_CLOSE_CHANCE if is_chance(position) else _CLOSE_AMOUNT):
        return False
    if cost > position.game.margin(position) or cannot_end_better(option, best):
        return True
    alike = sum(min(chance, best.worths.get(end, 0)) for end, chance in option.worths.items())
    return bool(cost > position.game.margin(position, 1 - float(alike)))


def about_equal(advice: Advice, option: Option) -> bool:
    is_near = advice.exact or advice.value - option.value < _CLOSE_ESTIMATE
    return is_near and not is_surely_worse(advice, option)


def value_words(value: float, position: Position, *, exact: bool = True) -> Words:
    if not exact and 0 < min(value, 1 - value) < 0.01:
        return _("{chance} (estimate)", chance=Percent(value, 0))
    if not exact:
        return _("about {chance}", chance=Percent(value, 0, marked=False))
    game = position.game
    return Percent(value) if game.is_chance(position.goal) else game.amount(value)


def solver_for(position: Position) -> Solver[Any]:
    return position.game.solver(position)


@lru_cache(maxsize=256)
def advice_from(position: Position, estimate: Solver[Any] | None) -> Advice:
    """By one of a position's estimates, if it has any."""
    player = position.chooser
    seats = [position.seat_of(index) for index in range(position.players) if position.goal == WIN]
    if position.over:
        final = tuple(final_worth(position, seat) for seat in seats)
        return Advice(position, player, final_worth(position, player), final or None, True, ())
    solver = estimate or solver_for(position)
    steps = {ROLL: Transition(position)} if position.dice_to_throw else position.choices()
    values = {move: solver.worth_after(step, player) for move, step in steps.items()}
    options = tuple(
        Option(move, values[move], position, steps[move], solver)
        for move in solver.ranking(position, values)
    )
    chances = tuple(solver.worth_after(options[0].after, seat) for seat in seats)
    return Advice(position, player, options[0].value, chances or None, solver.exact, options)


def advise(position: str | Position) -> Advice:
    """Every option at a position (or its notation), best first."""
    here = games.position(position)
    search = here.game.deepening(here)
    return advice_from(here, search and search.solver)


def quick_advice(position: Position) -> Advice:
    """Without any search beyond this turn."""
    search = position.game.deepening(position)
    return advice_from(position, search and search.quick)


@dataclass(frozen=True)
class Simulation:
    turns: int
    counts: Mapping[str, int]
    """How many turns ended in each way, by id."""


def simulate(position: str | Position, turns: int = 10_000, seed: int | None = None) -> Simulation:
    """Play the rest of a turn many times, always taking the first option."""
    if not isinstance(turns, int | np.integer) or not 0 <= turns <= MOST_TURNS:
        raise InputError(_("turns: use a whole number from 0 to {most}.", most=MOST_TURNS))
    options = advise(position).options
    if not options:
        raise InputError(_("The game is over."))
    return Simulation(turns, options[0].sample(int(turns), random.Random(seed)))
