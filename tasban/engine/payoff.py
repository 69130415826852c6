"""Why one move beats another: each way that it can end, as a gain or a loss against the other.

Pages draw this as blocks on a line. The line is the other move's value, and a block is as wide as
its chance and as tall as its gain, so the areas sum to the difference between the two values.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from tasban.engine.advice import Advice, Option, distinct, is_chance
from tasban.engine.position import WIN, Ending, Position, Tone
from tasban.engine.solver import TIE, Branch

_ROUNDING = 1e-9
"""A gain this small counts as none."""


def _sign(gain: float) -> int:
    if abs(gain) <= _ROUNDING:
        return 0
    return 1 if gain > 0 else -1


def has_a_target(position: Position) -> bool:
    """Return whether a turn can only reach its goal or miss it."""
    return is_chance(position) and position.goal != WIN


def is_out_of_reach(advice: Advice) -> bool:
    return has_a_target(advice.position) and advice.value <= TIE


@dataclass(frozen=True)
class Block:
    """Some endings of a turn that are much alike, with the chance of each."""

    position: Position
    endings: Mapping[Ending, Fraction]
    line: float
    """The value that gains and losses are measured from."""

    @cached_property
    def chance(self) -> Fraction:
        return sum(self.endings.values(), Fraction())

    @cached_property
    def area(self) -> float:
        above = sum((end.value - self.line) * float(p) for end, p in self.endings.items())
        return self.position.game.sign * above

    @cached_property
    def gain(self) -> float:
        """How much better than the line these endings are on average. A loss is negative."""
        mean = self.area / float(self.chance)
        return mean if _sign(mean) else 0.0

    @property
    def tone(self) -> Tone:
        """The endings' own tone if it suits the block's side of the line, and else a plain one."""
        tone = next(iter(self.endings)).event.tone
        if self.gain < 0:
            return "harm" if tone == "harm" else "loss"
        if self.gain == 0:
            return "none"
        return "gain2" if tone in ("harm", "loss", "none") else tone

    @property
    def decides_the_game(self) -> bool:
        """Whether all of these endings win the game, or all of them lose it."""
        return self.position.goal == WIN and {end.value for end in self.endings} in ({0}, {1})


class Route(NamedTuple):
    """Throws that can lead to a block."""

    throws: Sequence[Branch]
    chance: Fraction
    onward: float
    """The chance that the rest of the turn then gets there."""


@dataclass(frozen=True)
class Comparison:
    """The endings of `option`, measured against the value of `other`."""

    advice: Advice
    option: Option
    other: Option

    @cached_property
    def blocks(self) -> list[Block]:
        """The blocks, from the worst loss to the best gain."""
        position, line = self.advice.position, self.other.value
        groups: dict[object, dict[Ending, Fraction]] = {}
        for ending, chance in self.option.valued_endings.items():
            tone = None if has_a_target(position) else ending.event.tone
            groups.setdefault((tone, ending.score, _sign(ending.value - line)), {})[ending] = chance
        blocks = [Block(position, endings, line) for endings in groups.values()]
        blocks.sort(key=lambda block: block.gain)
        while len(blocks) > position.game.most_blocks:
            _merge_the_narrowest_neighbours(blocks)
        return blocks

    @property
    def gains(self) -> float:
        """The area above the line."""
        return sum(block.area for block in self.blocks if block.gain > 0)

    @property
    def losses(self) -> float:
        """The area below the line, as a positive number."""
        return -sum(block.area for block in self.blocks if block.gain < 0)

    def against_it(self, option: Option) -> "Comparison":
        """Return the comparison of another option with the same line."""
        return Comparison(self.advice, option, self.other)

    def routes(self, block: Block) -> Iterator[Route]:
        """Yield the next throws that can lead to a block. There are none if no die is thrown."""
        option, position = self.option, self.advice.position
        if option.paths:
            for path in option.paths:
                if path.ending in block.endings and path.throws:
                    yield Route(path.throws, path.chance, 1)
            return
        solver = option.solver
        throwing = solver.play_on(option.after, position.chooser)
        if isinstance(throwing, Ending):
            return
        chances = option.chain.leading_to(block.endings.keys())
        for branch in solver.branches(throwing):
            if onward := chances.get(option.node_after(throwing.land(branch.example))):
                yield Route([branch], Fraction(branch.ways, branch.total), onward)


def _merge_the_narrowest_neighbours(blocks: list[Block]) -> None:
    """Make one block of two that lie side by side, on the same side of the line."""
    pairs = [pair for pair in pairwise(blocks) if _sign(pair[0].gain) == _sign(pair[1].gain)]
    left, right = min(pairs, key=lambda pair: pair[0].chance + pair[1].chance)
    at = blocks.index(left)
    blocks[at : at + 2] = [Block(left.position, {**left.endings, **right.endings}, left.line)]


def _riskiness(option: Option) -> int:
    if option.move.rolls:
        return 2
    return 1 if len(option.valued_endings) > 1 else 0


def between(advice: Advice, first: Option, second: Option) -> Comparison:
    """Compare two options, with the surer one as the line. If neither is surer, the second is."""
    if _riskiness(second) > _riskiness(first):
        return Comparison(advice, second, first)
    return Comparison(advice, first, second)


def payoff(advice: Advice, move: str = "") -> Comparison | None:
    """Compare the move with a given id, or else the one that takes the risk, with the best other.

    If not just one move is named or takes a risk, the best two are compared, and the surer one is
    the line. Return None where there is no choice, or where no move can reach the goal.
    """
    options = distinct(advice)
    if len(options) < 2 or is_out_of_reach(advice):
        return None
    named = [option for option in options if option.move.id == move]
    candidates = named or [option for option in options if option.move.rolls]
    if len(candidates) != 1:
        return between(advice, *options[:2])
    best_other = next(option for option in options if option is not candidates[0])
    return Comparison(advice, candidates[0], best_other)
