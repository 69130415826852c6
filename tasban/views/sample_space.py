"""Every throw of up to four dice as a dot, coloured by what it brings, and trials among them."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, product
from math import sqrt
from random import Random
from typing import Any

from tasban.dice import FACES
from tasban.games.drawing import PALETTE
from tasban.games.game import Game
from tasban.games.protocol import Event
from tasban.games.solver import Branch
from tasban.text import Child, Element, Raw, Words, _, el

MOST_DICE = 4
_PANEL = 7
"""Six dots and a gap."""


@lru_cache(maxsize=8)
def trials(dice: int, seed: int, count: int) -> Sequence[int]:
    """Each as its place among the equally likely throws. More trials begin with the same ones."""
    return Random(seed).choices(range(6**dice), k=count)


def events_in_order(piles: Sequence[Branch]) -> list[Event]:
    by_throw = {throw: pile.event for pile in piles for throw in pile.throws}
    return [by_throw[tuple(sorted(t))] for t in product(FACES, repeat=len(piles[0].example))]


def tally(piles: Sequence[Branch], made: Sequence[int]) -> Counter[str]:
    if len(piles[0].example) <= MOST_DICE:
        events = events_in_order(piles)
        return Counter(events[place].id for place in made)
    bounds = list(accumulate(pile.ways for pile in piles))  # Too many to list: any order will do.
    return Counter(piles[bisect_right(bounds, place)].event.id for place in made)


def _spot(dice: int, place: int) -> tuple[int, int]:
    """The last two dice pick a dot within a panel, and the others the panel."""
    panel, (row, column) = place // 36, divmod(place % 36, 6)
    down, across = divmod(panel, 3 if dice == 3 else 6)
    return _PANEL * across + column, (_PANEL + 2 * (dice == 3)) * down + row


def _dots(dice: int, places: Sequence[int]) -> str:
    """A run along a row is one stroke, which the dashes break into dots."""
    spots = [_spot(dice, place) for place in places]
    runs = (
        list(run) for _key, run in groupby(enumerate(spots), lambda n: (n[1][0] - n[0], n[1][1]))
    )
    return "".join(f"M{run[0][1][0]} {run[0][1][1]}h{len(run) - 0.9:.1f}" for run in runs)


def _is_square(event: Event) -> bool:
    """So that a loss is not told by its colour alone."""
    return event.tone in ("harm", "loss")


def _headings(game: Game[Any], dice: int) -> Iterator[Element]:
    def die(face: int, x: float, y: float, size: float, role: str = "thrown") -> Element:
        place = f"translate({x - size / 2} {y - size / 2}) scale({size / 40})"
        return el("g", game.die(face, role).children, transform=place)

    for n, face in enumerate(FACES):
        if dice <= 2:
            yield die(face, n, -1.05, 0.9)
        if dice == 2:
            yield die(face, -1.05, n, 0.9, "held")
        if dice == 3:
            x, y = _spot(dice, 36 * n)
            yield die(face, x + 2.5, y - 1.5, 1.8, "held")
        if dice == 4:
            yield die(face, _PANEL * n + 2.5, -2.6, 3.4)
            yield die(face, -2.6, _PANEL * n + 2.5, 3.4, "held")


def _hits(dice: int, made: Sequence[int]) -> Raw:
    """A dark centre, whose area is the dot's share of the trials against the most that any has."""
    counts, by_size = Counter(made), dict[float, list[int]]()
    most = max(counts.values(), default=1)
    for place in sorted(counts):
        by_size.setdefault(round(0.6 * sqrt(counts[place] / most) * 25) / 25, []).append(place)
    paths = (
        f'<path d="{_dots(dice, own)}" stroke-width="{size}"/>' for size, own in by_size.items()
    )
    return Raw(f'<g stroke="#10161d" stroke-linecap="round">{"".join(paths)}</g>')


_BOXES = {
    1: "-.6 -1.6 6.2 2.2",
    2: "-1.6 -1.6 7.2 7.2",
    3: "-.6 -2.6 20.2 17.2",
    4: "-4.5 -4.5 45.2 45.2",
}


def _how_to_read(dice: int) -> Words:
    return {
        1: _("Each dot is one face."),
        2: _("The row is the first die, and the column the second."),
        3: _("The first die picks a square, the second its row and the third its column."),
        4: _("The first two dice pick a square, the third its row and the fourth its column."),
    }[dice]


def draw(game: Game[Any], piles: Sequence[Branch], made: Sequence[int] = ()) -> Child:
    if (dice := len(piles[0].example)) > MOST_DICE:
        return None
    places: dict[Event, list[int]] = {pile.event: [] for pile in piles}
    for place, event in enumerate(events_in_order(piles)):
        places[event].append(place)
    dots = "".join(
        f'<path d="{_dots(dice, own)}" stroke="{PALETTE[event.tone]}"'
        f' stroke-width="{0.8 if _is_square(event) else 0.92}"'
        f' stroke-linecap="{"square" if _is_square(event) else "round"}"/>'
        for event, own in places.items()
    )
    title = _("All {n} equally likely throws", n=6**dice)
    drawn = el(
        "svg.tb-dots",
        _headings(game, dice),
        el("g", Raw(dots), _hits(dice, made), stroke_dasharray=".001 .999", fill="none"),
        viewBox=_BOXES[dice],
        role="img",
        aria_label=title,
        data_dice=dice,
    )
    key = (
        el(
            "span",
            el("i", style=f"background:{PALETTE[e.tone]}", data_square=_is_square(e)),
            " ",
            e,
        )
        for e in places
    )
    dark = bool(made) and _("The more often a throw came up, the larger its dark centre.")
    told = el("p.tb-small", _how_to_read(dice), " ", dark)
    return el("figure", el("figcaption", title), drawn, el("div.tb-row.tb-key", key), told)
