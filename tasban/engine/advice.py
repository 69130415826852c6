"""Advice for any game: the options, what each is worth, and what each can bring."""

import random
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import Any, final

import numpy as np

from tasban.engine import games
from tasban.engine.chain import Chain
from tasban.engine.equations import NO_WAIT, PATIENT, QUICK
from tasban.engine.position import ROLL, WIN, Ending, Event, Move, Position, Transition
from tasban.engine.sampling import sampled_totals
from tasban.engine.solver import TIE, Path, Solver, final_value
from tasban.engine.totals import totals
from tasban.text import InputError, Words, _, half_up

MOST_TURNS = 100_000_000

# Two values that differ by less than these are called about equal.
_CLOSE_CHANCE = 0.002
_CLOSE_AMOUNT = 0.015
_CLOSE_ESTIMATE = 0.01


@dataclass(frozen=True, repr=False)
class Outcome(Words):
    """Something that happens in `ways` of `total` equally likely cases.

    `str()` names it in English, and `text("fa")` in Persian.

    Attributes:
        event: What happens.
        ways: In how many of the cases it happens.
        total: How many cases there are. For one throw, the fraction is not reduced.
        score: If it ends the turn, what the turn is then worth under the goal, and else None.
            Where its cases differ in that, it is their mean.
        is_counted: False in a turn with a large loop, where the chance is a converged float.

    Example:
        >>> roll = advise("game=tasban&held=555&left=2&goal=alike:4").options[0]
        >>> outcome = roll.outcomes[1]
        >>> outcome.id, str(outcome), outcome.ways, outcome.total, outcome.chance
        ('alike:4', '4 alike', 10, 36, Fraction(5, 18))
    """

    event: Event
    ways: int
    total: int
    score: int | Fraction | float | None = field(default=None, kw_only=True, compare=False)
    is_counted: bool = field(default=True, kw_only=True)

    @property
    def id(self) -> str:
        """A name for programs, which is the same in every language."""
        return self.event.id

    @property
    def chance(self) -> Fraction | float:
        """The chance as an exact fraction, or as a float in a turn with a large loop."""
        return Fraction(self.ways, self.total) if self.is_counted else self.ways / self.total

    def text(self, lang: str = "en") -> str:
        """Return the outcome's name in English ("en") or in Persian ("fa")."""
        return self.event.text(lang)

    def __repr__(self) -> str:
        chance = f"{self.ways} of {self.total}" if self.is_counted else f"{self.chance:.10f}"
        return f"<Outcome {self.id}: {chance}>"


def summed(parts: Iterable[tuple[Event, Any]]) -> dict[Event, Any]:
    """Add up the counts or the chances of each event, and list the events worst first."""
    sums: dict[Event, Any] = {}
    for event, part in sorted(parts, key=lambda pair: (pair[0].order, pair[0].id)):
        sums[event] = sums.get(event, 0) + part
    return sums


def _without_names(events: Iterable[Event]) -> dict[Event, Event]:
    """Return what each event is for a program, to which an author's name makes no difference.

    Events that differ only in their names become one. Any other keeps its name, but not in its id.
    """
    alike: dict[Event, set[Event]] = {}
    for event in events:
        alike.setdefault(event.plain or event, set()).add(event)
    return {
        event: plain if len(named) > 1 else replace(event, id=plain.id)
        for plain, named in alike.items()
        for event in named
    }


@final
@dataclass(frozen=True)
class Option:
    """One legal move, what it is worth, and what it can bring.

    Attributes:
        move: The move. Where dice are in the air, the only option is to roll them.
        value: What the move is worth to the seat that decides, with best play from there on.
        before: The position in which the move is made.
        after: Where the move leads, and how it ends the turn if it does.
        solver: The source of the values.

    Example:
        >>> roll = advise("game=tasban&held=555&left=2&goal=alike:4").options[0]
        >>> roll.move.id, roll.fraction
        ('roll', Fraction(11, 36))
        >>> roll.outcomes
        (<Outcome miss: 25 of 36>, <Outcome alike:4: 10 of 36>, <Outcome alike:5: 1 of 36>)
    """

    move: Move
    value: float
    before: Position = field(repr=False)
    after: Transition = field(repr=False)
    solver: Solver[Any] = field(repr=False, compare=False)

    @cached_property
    def outcomes(self) -> tuple[Outcome, ...]:
        """What happens next: what the dice bring, or the move's one sure result."""
        after, ending = self.after
        if ending or not after.dice_to_throw:
            ending = ending or after.settled
            sure = ending.event if ending else Event(self.move.id, self.move, "none", 0)
            score = self._score(ending._replace(value=self.value)) if ending else None
            return (Outcome(_without_names([sure])[sure], 1, 1, score=score),)
        branches = self.solver.branches(after)
        unnamed = _without_names(branch.event for branch in branches)
        ways = summed((unnamed[branch.event], branch.ways) for branch in branches)
        ended: dict[Ending, Fraction] = {}
        for branch in branches:
            step = after.land(branch.example)
            if step.ending:
                value = self.solver.value_after(step, self.before.chooser)
                ending = Ending(unnamed[branch.event], step.ending.score, value)
                ended[ending] = ended.get(ending, Fraction()) + branch.ways
        scores = {outcome.event: outcome.score for outcome in self._outcomes(ended)}
        return tuple(
            Outcome(event, count, after.cup.total, score=scores.get(event))
            for event, count in ways.items()
        )

    def _score(self, ending: Ending) -> int | Fraction | float:
        return ending.value if self.before.goal == WIN else ending.score

    def _outcomes(self, chances: Mapping[Ending, Any]) -> tuple[Outcome, ...]:
        """Return an outcome for each event among some endings, worst first."""
        alike: dict[Event, dict[Any, Any]] = {}
        for ending, chance in chances.items():
            scores = alike.setdefault(ending.event, {})
            scores[self._score(ending)] = scores.get(self._score(ending), 0) + chance
        outcomes = []
        for event, chance in summed((end.event, p) for end, p in chances.items()).items():
            score, *others = alike[event]
            if others:
                score = sum(each * share for each, share in alike[event].items()) / chance
            is_counted = isinstance(chance, Fraction)
            ratio = chance.as_integer_ratio()
            outcomes.append(Outcome(event, *ratio, score=score, is_counted=is_counted))
        return tuple(outcomes)

    @cached_property
    def chain(self) -> Chain:
        """The rest of the turn under best play, as a Markov chain of throws."""
        if self.after.ending:
            return Chain(self.node_after(self.after), lambda _node: [])
        return self.solver.chain(self.after.position, self.before.chooser, "ending")

    def node_after(self, step: Transition) -> Hashable:
        """Return the node or the ending of `chain` that best play gets to after a step."""
        seat = self.before.chooser
        return (
            self.solver.play_on(step, seat)
            if step.ending
            else self.solver.node(step.position, seat)
        )

    def _unnamed_endings(self, wait: float) -> dict[Ending, Any]:
        chances = self.chain.endings(wait)
        unnamed = _without_names(ending.event for ending in chances)
        merged: dict[Ending, Any] = {}
        for ending, chance in chances.items():
            plain = ending._replace(event=unnamed[ending.event])
            merged[plain] = merged.get(plain, 0) + chance
        return merged

    @cached_property
    def endings(self) -> tuple[Outcome, ...]:
        """How the turn ends after this move, if the first option is taken from there on.

        A game for one player is one turn, so these are its final scores.
        """
        final = self.solver.final_endings(
            self.after,
            self.before.chooser,
            lambda chain, worth: totals(chain, worth, PATIENT).chances,
        )
        return self._outcomes(final or self._unnamed_endings(PATIENT))

    @cached_property
    def results(self) -> tuple[Outcome, ...]:
        """The endings as pages show them. A game may tell some apart that share an id."""
        return self._outcomes(self.valued_endings)

    @cached_property
    def paths(self) -> Sequence[Path]:
        """Each way to a result, if the game tells results more finely than endings; else none."""
        return self.before.game.results(self.solver, self.before, self.move)

    @cached_property
    def valued_endings(self) -> Mapping[Ending, Fraction]:
        """The chance of each result. Each key also holds what that result is worth."""
        chances: dict[Ending, Fraction] = {}
        for path in self.paths:
            chances[path.ending] = chances.get(path.ending, 0) + path.chance
        return chances or self.chain.endings(QUICK)

    @property
    def fraction(self) -> Fraction | None:
        """The value as an exact fraction.

        It is None under `goal=win` in our own games, and where it is too large to work out.
        """
        return self.solver.fraction(self.after, self.before.chooser)

    @property
    def next_roll(self) -> "Option | None":
        """This option if it rolls, or else the next one in the turn that does, if there is one."""
        option, estimate = self, None if self.solver.exact else self.solver
        while not (option.after.ending or option.after.position.dice_to_throw):
            options = advice_from(option.after.position, estimate).options
            option = next((later for later in options if later.move.rolls), options[0])
        return None if option.after.ending else option

    def sample(self, turns: int, rng: random.Random) -> Counter[str]:
        """Play the rest of the turn `turns` times, and count its `endings` by id."""
        generator = np.random.default_rng(rng.getrandbits(128))
        final = self.solver.final_endings(
            self.after, self.before.chooser, partial(sampled_totals, turns=turns, rng=generator)
        )
        if final:
            counts = summed((ending.event, count) for ending, count in final.items())
            return Counter({event.id: count for event, count in counts.items()})
        return _drawn(self._outcomes(self._unnamed_endings(NO_WAIT)), turns, rng)

    def sample_results(self, turns: int, rng: random.Random) -> Counter[str]:
        """Play the rest of the turn `turns` times, and count its `results` by id."""
        return _drawn(self.results, turns, rng)


def _drawn(outcomes: Sequence[Outcome], turns: int, rng: random.Random) -> Counter[str]:
    """Draw how so many turns end. That is the same as throwing all their dice."""
    chances = np.array([float(outcome.chance) for outcome in outcomes])
    counts = np.random.default_rng(rng.getrandbits(128)).multinomial(turns, chances / chances.sum())
    return Counter(dict(zip((outcome.id for outcome in outcomes), counts.tolist(), strict=True)))


@final
@dataclass(frozen=True, repr=False)
class Advice:
    """What `advise` says about a position. In a notebook it shows itself as a table.

    Attributes:
        position: The position.
        player: The seat that decides, from 1: the defender at a defence, and else the mover.
        value: What the position is worth to that seat under its goal, with best play.
        chances: Under `goal=win`, each player's chance to win, in the order in which the
            position lists them. Under other goals it is None.
        exact: Whether the values are solved, and not estimated.
        options: An `Option` for each legal move, best first, and equal ones by id. A finished
            game has none.

    Example:
        >>> advice = advise("game=tasban&held=555&left=2&goal=alike:4")
        >>> advice
        <Advice for player 1: roll 0.305556, fire 0.000000>
        >>> round(advice.value, 4), advice.exact, advice.chances
        (0.3056, True, None)
    """

    position: Position
    player: int
    value: float
    chances: tuple[float, ...] | None
    exact: bool
    options: tuple[Option, ...]

    def cost(self, option: Option) -> float:
        """Return by how much one of the options is worse than the best."""
        return abs(self.value - option.value)

    def __repr__(self) -> str:
        options = ", ".join(f"{o.move.id} {half_up(o.value, 6):.6f}" for o in self.options)
        return f"<Advice for player {self.player}: {options or 'the game is over'}>"

    def _repr_html_(self) -> str:
        from tasban.ui.value_html import advice_html  # The engine itself needs no drawing.

        return advice_html(self)


def distinct(advice: Advice) -> list[Option]:
    """Return the best option of each family of moves. Among equals, the rules' first one wins."""
    places = {move: place for place, move in enumerate(advice.position.moves)}
    best_by_family: dict[str, Option] = {}
    for option in advice.options:
        family = option.move.family or option.move.id
        best = best_by_family.setdefault(family, option)
        is_listed_earlier = places.get(option.move, 0) < places.get(best.move, 0)
        if is_listed_earlier and abs(best.value - option.value) <= TIE:
            best_by_family[family] = option
    return list(best_by_family.values())


def is_chance(position: Position) -> bool:
    """Return whether a position's values are chances, and not amounts."""
    return position.game.is_chance(position.goal)


def cannot_end_better(option: Option, other: Option) -> bool:
    """Return whether an option makes sure of the very worst ending that another only risks."""
    sign = option.before.game.sign
    worst = min(other.valued_endings, key=lambda ending: sign * ending.value)
    return list(option.valued_endings) == [worst]


def is_surely_worse(advice: Advice, option: Option) -> bool:
    """Return whether an option trails the best by enough to notice, beyond any estimate's error."""
    position, best = advice.position, advice.options[0]
    cost = advice.cost(option)
    if cost < (_CLOSE_CHANCE if is_chance(position) else _CLOSE_AMOUNT):
        return False
    if cost > position.game.margin(position) or cannot_end_better(option, best):
        return True
    # Where both moves end alike, the estimate's errors cancel.
    alike = sum(
        min(chance, best.valued_endings.get(end, 0))
        for end, chance in option.valued_endings.items()
    )
    return bool(cost > position.game.margin(position, apart=1 - float(alike)))


def about_equal(advice: Advice, option: Option) -> bool:
    """Return whether an option is so near the best that a page should call them about equal."""
    is_near = advice.exact or advice.cost(option) < _CLOSE_ESTIMATE
    return is_near and not is_surely_worse(advice, option)


def solver_for(position: Position) -> Solver[Any]:
    return position.game.solver(position)


@lru_cache(maxsize=256)
def advice_from(position: Position, estimate: Solver[Any] | None) -> Advice:
    """Return the advice of a given estimate, or with None that of the game's own solver."""
    player = position.chooser
    has_chances = position.goal == WIN
    seats = [position.seat_of(index) for index in range(position.players)] if has_chances else []
    if position.over:
        chances = tuple(final_value(position, seat) for seat in seats)
        return Advice(position, player, final_value(position, player), chances or None, True, ())
    solver = estimate or solver_for(position)
    steps = {ROLL: Transition(position)} if position.dice_to_throw else position.choices()
    values = {move: solver.value_after(step, player) for move, step in steps.items()}
    options = tuple(
        Option(move, values[move], position, steps[move], solver)
        for move in solver.ranking(position, values)
    )
    chances = tuple(solver.value_after(options[0].after, seat) for seat in seats)
    return Advice(position, player, options[0].value, chances or None, solver.exact, options)


def advise(position: str | Position) -> Advice:
    """Work out what every legal move is worth, under the position's goal.

    Args:
        position: A position, or its notation.

    Returns:
        An `Advice`, whose `options` are best first. Its `exact` is False where the chance to win
        can only be estimated.

    Raises:
        ValueError: If the notation is bad.

    Example:
        >>> advice = advise("game=tasban&held=555&left=2&goal=alike:4")
        >>> [(option.move.id, option.fraction) for option in advice.options]
        [('roll', Fraction(11, 36)), ('fire', Fraction(0, 1))]
    """
    here = games.position(position)
    search = here.game.deepening(here)
    return advice_from(here, search.solver if search else None)


def quick_advice(position: Position) -> Advice:
    """Return advice that takes no search beyond this turn. Exact values are the same."""
    search = position.game.deepening(position)
    return advice_from(position, search.quick if search else None)


@dataclass(frozen=True)
class Simulation:
    """What `simulate` returns.

    Attributes:
        turns: How many turns were played.
        counts: How many of them ended in each way, by the ending's id.

    Example:
        >>> simulate("game=tasban&held=555&left=2&goal=alike:3", turns=10)
        Simulation(turns=10, counts=Counter({'fire:3': 10}))
    """

    turns: int
    counts: Mapping[str, int]


def simulate(position: str | Position, turns: int = 10_000, seed: int | None = None) -> Simulation:
    """Play the rest of a turn many times, always taking the best option.

    Unless the game has a `Gain`, each turn's ending is drawn at once, with its exact chance. The
    counts vary just as real play's do. To check those chances by another route, throw the dice
    yourself with `Position.roll`.

    Args:
        position: A position, or its notation.
        turns: How many times to play, up to 100 million.
        seed: The same seed gives the same counts. With None, they differ each time.

    Returns:
        A `Simulation`, whose `counts` say how often the turn ended in each way.

    Raises:
        ValueError: If the notation is bad, `turns` is out of range, or the game is over.

    Example:
        >>> counts = simulate("game=heckmeck", turns=1000, seed=1).counts
        >>> sum(counts.values()), "bust" in counts
        (1000, True)
    """
    if not isinstance(turns, int | np.integer) or not 0 <= turns <= MOST_TURNS:
        raise InputError(_("turns: use a whole number from 0 to {most}.", most=MOST_TURNS))
    options = advise(position).options
    if not options:
        raise InputError(_("The game is over."))
    return Simulation(turns, options[0].sample(int(turns), random.Random(seed)))
