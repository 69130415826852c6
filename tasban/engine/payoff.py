"""Why one move beats another: each way that it can end, as a gain or a loss against the other.

A block is as wide as its chance and as tall as its gain, so the areas sum to the difference
between the two moves' values.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from tasban.engine import games
from tasban.engine.advice import (
    Advice,
    Option,
    about_equal,
    advise,
    distinct,
    is_chance,
    quick_advice,
)
from tasban.engine.game import Variant
from tasban.engine.position import WIN, Ending, Names, Position, Tone
from tasban.engine.solver import TIE, Branch
from tasban.text import InputError, Listing, Number, Percent, Signed, Words, _
from tasban.ui.markup import Child, el

_LEVEL = 1e-9
"""A gain this small is rounding."""
_NEAR_CHANCE, _NEAR_AMOUNT = 0.02, 0.15


def _sign(gain: float) -> int:
    return (gain > _LEVEL) - (gain < -_LEVEL)


def _has_a_target(position: Position) -> bool:
    """Whether a turn can only reach its goal or miss it."""
    return is_chance(position) and position.goal != WIN


def is_out_of_reach(advice: Advice) -> bool:
    return _has_a_target(advice.position) and advice.value <= TIE


@dataclass(frozen=True)
class Block:
    position: Position
    endings: Mapping[Ending, Fraction]
    line: float

    @cached_property
    def chance(self) -> Fraction:
        return sum(self.endings.values(), Fraction())

    @cached_property
    def area(self) -> float:
        return sum((end.worth - self.line) * float(p) for end, p in self.endings.items())

    @cached_property
    def gain(self) -> float:
        mean = self.area / float(self.chance)
        return mean if _sign(mean) else 0.0

    @property
    def tone(self) -> Tone:
        """Its endings' own, if that agrees with the side of the line that it is on."""
        own = next(iter(self.endings)).event.tone
        if self.gain < 0:
            return "harm" if own == "harm" else "loss"
        return "none" if not self.gain else "gain2" if own in ("harm", "loss", "none") else own

    @cached_property
    def words(self) -> Words:
        events = sorted({end.event for end in self.endings}, key=lambda e: (e.order, e.id))
        if _has_a_target(self.position) and len(events) > 1:
            return _("Goal reached") if next(iter(self.endings)).score else _("Goal missed")
        if short := self.position.game.together(events):
            return short
        names = [event.short or event for event in events]
        if len(names) > 2:
            return _("{first} … {last}", first=names[0], last=names[-1])
        return Listing(names, either=True)

    @property
    def decides_the_game(self) -> bool:
        return self.position.goal == WIN and {end.worth for end in self.endings} in ({0}, {1})


class Route(NamedTuple):
    """Throws that can lead to a block."""

    throws: Sequence[Branch]
    chance: Fraction
    onward: float
    """The chance that the rest of the turn then gets there."""


@dataclass(frozen=True)
class Comparison:
    advice: Advice
    option: Option
    other: Option
    """Its value is the line."""

    @cached_property
    def blocks(self) -> list[Block]:
        """From the worst loss to the best gain. Endings that are much alike share one."""
        position, line = self.advice.position, self.other.value
        piles: dict[object, dict[Ending, Fraction]] = {}
        for end, chance in self.option.worths.items():
            kind = None if _has_a_target(position) else end.event.tone
            piles.setdefault((kind, end.score, _sign(end.worth - line)), {})[end] = chance
        blocks = sorted(
            (Block(position, pile, line) for pile in piles.values()), key=lambda b: b.gain
        )
        while len(blocks) > position.game.most_blocks:
            pairs = [(a, b) for a, b in pairwise(blocks) if _sign(a.gain) == _sign(b.gain)]
            a, b = min(pairs, key=lambda pair: pair[0].chance + pair[1].chance)
            at = blocks.index(a)
            blocks[at : at + 2] = [Block(position, {**a.endings, **b.endings}, line)]
        return blocks

    @property
    def gains(self) -> float:
        return sum(block.area for block in self.blocks if block.gain > 0)

    @property
    def losses(self) -> float:
        return -sum(block.area for block in self.blocks if block.gain < 0)

    def against_it(self, option: Option) -> "Comparison":
        """Another option, on the same line."""
        return Comparison(self.advice, option, self.other)

    def routes(self, block: Block) -> Iterator[Route]:
        option, position = self.option, self.advice.position
        if option.paths:
            own = (path for path in option.paths if path.ending in block.endings and path.throws)
            yield from (Route(path.throws, path.chance, 1) for path in own)
            return
        solver = option.solver
        throwing = solver.play_on(option.after, position.chooser)
        if isinstance(throwing, Ending):
            return
        chance_from = option.chain.leading_to(block.endings.keys())
        for branch in solver.branches(throwing):
            if onward := chance_from(throwing.land(branch.example)):
                yield Route([branch], Fraction(branch.ways, branch.total), onward)

    # In words

    def signed(self, gain: float, *, plain: bool = False) -> Words:
        """In points of chance, or in the game's own unit."""
        number = Number if plain else Signed
        if not is_chance(self.advice.position):
            return number(gain, 2)
        return number(100 * gain, 1 if abs(gain) > 0.001 else 2)

    def _size(self, gain: float) -> Words:
        if not is_chance(self.advice.position):
            return self.advice.position.game.amount(abs(gain))
        places = 0 if abs(gain) >= 0.1 else 1 if abs(gain) > 0.001 else 2
        return _("{size} points", size=Number(100 * abs(gain), places, marked=True))

    def _told(self, block: Block) -> Words:
        values = {"what": el("b", block.words), "chance": Percent(block.chance, 0)}
        if block.decides_the_game and block.gain < 0:
            return _("{what} ({chance} of turns: the game is lost)", **values)
        if block.decides_the_game:
            return _("{what} ({chance} of turns: the game is won)", **values)
        if block.gain < 0:
            return _(
                "{what} ({chance} of turns, {size} down)", size=self._size(block.gain), **values
            )
        return _("{what} ({chance}, {size} up)", size=self._size(block.gain), **values)

    def _weighing(self, names: Names) -> Child:
        move, other = self.option.move.told(names), self.other.move.told(names)
        worst, best = (pick(self.blocks, key=lambda block: block.area) for pick in (min, max))
        is_close = about_equal(self.advice, min(self.option, self.other, key=lambda o: o.value))
        if is_close and (len(self.option.worths) == 1 or not self.gains + self.losses):
            return None
        if len(self.option.worths) == 1:
            size = self._size(best.gain)
            if best.gain > 0:
                return _(
                    "No die is thrown, and it beats “{other}” by {size}.", other=other, size=size
                )
            return _(
                "No die is thrown after “{move}”, which is {size} worse.", move=move, size=size
            )
        loss, gain = self._told(worst), self._told(best)
        if not self.losses:
            return _(
                "“{move}” cannot end worse than “{other}”, and may bring {gain}.",
                move=move,
                other=other,
                gain=gain,
            )
        if not self.gains:
            return _(
                "“{move}” cannot end better than “{other}”, and risks {loss}.",
                move=move,
                other=other,
                loss=loss,
            )
        stakes = _("“{move}” risks {loss} for {gain}.", move=move, loss=loss, gain=gain)
        gains, losses = (self.signed(weight, plain=True) for weight in (self.gains, self.losses))
        if is_close:
            weighed = (
                _(
                    "Against “{other}”, gains of about {gains} and losses of {losses} nearly "
                    "cancel.",
                    other=other,
                    gains=gains,
                    losses=losses,
                )
                if self.advice.exact
                else _(
                    "Against “{other}”, gains of about {gains} and losses of {losses} are too "
                    "close for an estimate to be sure.",
                    other=other,
                    gains=gains,
                    losses=losses,
                )
            )
        elif self.gains > self.losses:
            stakes = _("It risks {loss} for {gain}.", loss=loss, gain=gain)
            weighed = _(
                "Against “{other}”, the gains weigh more: about {gains} to {losses}.",
                other=other,
                gains=gains,
                losses=losses,
            )
        else:
            weighed = _(
                "Against “{other}”, the losses weigh more: about {losses} to {gains}.",
                other=other,
                gains=gains,
                losses=losses,
            )
        return [stakes, " ", weighed]

    def sentence(self, names: Names) -> Child:
        """What is at risk, what stands to be gained, and which weighs more.

        It follows a sentence that names the better move, and may call that "it".
        """
        position = self.advice.position
        both = sorted([self.option, self.other], key=lambda option: -option.value)
        first, last = (position.game.remark(position, option.move, names) for option in both)
        return [first and [first, " "], self._weighing(names), not first and last and [" ", last]]


def _is_risky(option: Option) -> bool:
    return option.move.rolls or len(option.worths) > 1


def between(advice: Advice, first: Option, second: Option) -> Comparison:
    """The sure one is the line. If neither is, or both are, the second is."""
    swap = (second.move.rolls, _is_risky(second)) > (first.move.rolls, _is_risky(first))
    return Comparison(advice, second, first) if swap else Comparison(advice, first, second)


def payoff(advice: Advice, move: str = "") -> Comparison | None:
    """Of the move with this id, or else of the one that takes the risk; None without a choice."""
    options = distinct(advice)
    if len(options) < 2 or is_out_of_reach(advice):
        return None
    rolling = [option.move.id for option in options if option.move.rolls]
    for wanted in (move, *rolling[: len(rolling) == 1]):
        if picked := next((option for option in options if option.move.id == wanted), None):
            return Comparison(advice, picked, next(o for o in options if o is not picked))
    return between(advice, *options[:2])


def turning_point(advice: Advice) -> tuple[Variant, Option] | None:
    """In a near-tie, one small change after which the other move is clearly the best."""
    position, (best, *others) = advice.position, distinct(advice)
    near = _NEAR_CHANCE if is_chance(position) else _NEAR_AMOUNT
    if not others or best.value - others[0].value > near:
        return None

    def turns(there: Advice) -> bool:
        first, *rest = distinct(there)
        return bool(rest) and not about_equal(there, rest[0]) and first.move == others[0].move

    for variant in position.game.neighbours(position):
        try:
            there = games.position(str(variant.position))  # It refuses what cannot happen.
            # Each may be another table, so only a likely one is searched.
            if best.move in there.moves and turns(quick_advice(there)) and turns(advise(there)):
                return Variant(variant.words, there), distinct(advise(there))[0]
        except InputError:
            continue
    return None
