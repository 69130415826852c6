"""Independence in a long run: pick what went before, and see what came next."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from random import Random
from re import findall

from tasban.dice import Counted
from tasban.lessons.arguments import listed
from tasban.lessons.pictures.picture import Controls, Picture, PictureParts, fraction_and_percent
from tasban.text import InputError, Percent, Words, _
from tasban.ui.charts.canvas import WIDTH, Point, block, canvas, dots, label, line
from tasban.ui.games.drawing import PALETTE
from tasban.ui.markup import Child, Raw, el
from tasban.ui.parts.grids import chip

Bag = tuple[int, int]
_RUN_LENGTH, _ACROSS, _ROWS, _ROW_HEIGHT = 20_000, 20, 6, 20
_MOST_PATTERNS, _LONGEST_PATTERN, _FADED = 5, 4, 0.32
_SUMMARY = _("A simulated run, row by row")
_BARS_TOP, _BAR_STEP, _BAR_HEIGHT = _ROWS * _ROW_HEIGHT + 22, 33, 11


@lru_cache(maxsize=128)
def _run(source: Fraction | Bag, seed: int) -> str:
    """Simulate a run as 0s and 1s. A space marks a refill, so no pattern reaches across one."""
    rng = Random(seed)
    if isinstance(source, Fraction):
        return "".join(rng.choices("01", [float(source), float(1 - source)], k=_RUN_LENGTH))
    left, drawn = list(source), []
    for _draw in range(_RUN_LENGTH):
        outcome = rng.random() * (left[0] + left[1]) >= left[0]
        left[outcome] -= 1
        drawn.append("01"[outcome])
        if not any(left):
            left = list(source)
            drawn.append(" ")
    return "".join(drawn)


def _next_after(pattern: str, run: str) -> tuple[int, int]:
    """Count how often the first outcome followed the pattern, and how often anything did."""
    followers = findall(f"(?<={pattern})[01]", run)
    return followers.count("0"), len(followers)


def _marks(marks: Sequence[tuple[str, Point]], opacity: float) -> Child:
    """Draw a cross for each first outcome, and a dot for each second one."""
    crosses = "".join(f"M{x - 4:.1f} {y - 4:g}l8 8m0-8l-8 8" for m, (x, y) in marks if m == "0")
    return [
        Raw(
            f'<path d="{crosses}" stroke="{PALETTE["harm"]}" stroke-width="2.4"'
            f' stroke-linecap="round" opacity="{opacity:g}"/>'
        ),
        dots((at for mark, at in marks if mark == "1"), 9.5, PALETTE["gain3"], opacity),
    ]


def _checked_source(chance: Fraction | None, bag: Bag | None) -> Fraction | Bag:
    """Return the bag if there is one, or else the chance. Raise an InputError if it is bad."""
    if bag is None:
        if not isinstance(chance, Fraction) or not 0 < chance < 1:
            raise InputError(_("A LongRun's chance is a Fraction between 0 and 1."))
        return Fraction(chance)
    most = _ACROSS // 2
    is_pair = isinstance(bag, Sequence) and len(bag) == 2
    if not (is_pair and all(isinstance(n, int) and 0 < n <= most for n in bag)):
        raise InputError(_("A bag holds 1 to {most} counters of each of two kinds.", most=most))
    return bag[0], bag[1]


def _patterns(after: Mapping[str, Sequence[str]], outcomes: Sequence[str]) -> list[str]:
    """Return each list of outcomes in `after` as 0s and 1s, or raise an InputError."""
    if not isinstance(after, Mapping):
        raise InputError(_("In a LongRun, after is a dict of names, each with its outcomes."))
    lists = [listed(each) for each in after.values()]
    are_valid = (0 < len(each) <= _LONGEST_PATTERN and set(each) <= set(outcomes) for each in lists)
    if not 0 < len(lists) <= _MOST_PATTERNS or not all(are_valid):
        raise InputError(
            _(
                "A LongRun looks after 1 to {most} lists, each of 1 to {n} of its outcomes.",
                most=_MOST_PATTERNS,
                n=_LONGEST_PATTERN,
            )
        )
    return ["".join(str(outcomes.index(outcome)) for outcome in each) for each in lists]


def _allows_a_draw_after(bag: Bag, pattern: str) -> bool:
    """Return whether a bag can give a pattern of 0s and 1s, and still hold a counter."""
    return len(pattern) < sum(bag) and pattern.count("0") <= bag[0] and pattern.count("1") <= bag[1]


class LongRun(Picture):
    """A long simulated run of two outcomes, which shows what came next after a chosen pattern.

    Give either `chance` or `bag`.

    Args:
        outcomes: The names of the two outcomes.
        chance: The first outcome's chance in every trial, as a Fraction between 0 and 1.
        bag: The number of counters of each outcome, from 1 to 10. They are drawn without
            replacement, and the bag is refilled when it is empty.
        after: The 1 to 5 patterns to choose from, each a name with a list of 1 to 4 outcomes.

    Raises:
        InputError: If both `chance` and `bag` are given or neither is, an argument is outside
            these limits, or the bag allows no draw after one of the patterns.

    Examples:
        >>> from fractions import Fraction
        >>> coin = LongRun(["H", "T"], Fraction(1, 2), after={"After two heads": ["H", "H"]})
        >>> counters = LongRun(["Red", "Blue"], bag=(3, 2), after={"After red": ["Red"]})
    """

    def __init__(
        self,
        outcomes: Sequence[str],
        chance: Fraction | None = None,
        *,
        bag: Bag | None = None,
        after: Mapping[str, Sequence[str]],
    ) -> None:
        outcomes = listed(outcomes)
        if len(outcomes) != 2 or outcomes[0] == outcomes[1] or (chance is None) == (bag is None):
            raise InputError(_("A LongRun needs two outcomes, and either a chance or a bag."))
        self._source = _checked_source(chance, bag)
        self._patterns = ["", *_patterns(after, outcomes)]  # Every outcome follows the empty one.
        self._outcomes, self._names = outcomes, list(after)
        if bag and not all(_allows_a_draw_after(bag, pattern) for pattern in self._patterns):
            raise InputError(_("The bag is too small for a draw after each of those lists."))

    def _exact(self, pattern: str) -> Fraction:
        """Return the exact chance that the first outcome follows the pattern."""
        if isinstance(self._source, Fraction):
            return Counted(self._source.numerator, self._source.denominator)
        return Counted(self._source[0] - pattern.count("0"), sum(self._source) - len(pattern))

    def _visible_start(self, run: str) -> tuple[str, list[Point]]:
        """Return the start of the run, and each character's place. No row splits a bagful."""
        if isinstance(self._source, Fraction):
            across = columns = _ACROSS
        else:
            size = sum(self._source) + 1
            across = (_ACROSS + 1) // size * size
            columns = across - 1
        places = [
            (WIDTH * (column + 0.5) / columns, _ROW_HEIGHT * (row + 0.5))
            for row in range(_ROWS)
            for column in range(across)
        ]
        return run[: len(places)], places

    def _field(self, pattern: str, shown: str, places: Sequence[Point]) -> Child:
        """Draw the outcomes, with a box around each that follows the pattern."""
        followers = {
            n for n, outcome in enumerate(shown) if outcome != " " and shown.endswith(pattern, 0, n)
        }
        marks = list(zip(shown, places, strict=True))
        boxes = "".join(
            f"M{places[n][0] - 7.5:.1f} {places[n][1] - 8:g}h15v16h-15z" for n in followers
        )
        return [
            _marks([mark for n, mark in enumerate(marks) if n not in followers], _FADED),
            _marks([marks[n] for n in sorted(followers)], 1),
            bool(pattern)
            and Raw(f'<path d="{boxes}" fill="none" stroke="currentColor" stroke-width=".8"/>'),
        ]

    def _bars(self, pattern: str, counts: Sequence[tuple[int, int]]) -> Iterator[Child]:
        """Draw a bar for each (successes, cases) in `counts`, with a line at the exact chance."""
        x = WIDTH * float(self._exact(pattern))
        for n, (ways, total) in enumerate(counts):
            y = _BARS_TOP + n * _BAR_STEP
            yield block(0, y, WIDTH, _BAR_HEIGHT, "gain1", 1 if total else _FADED)
            yield block(0, y, WIDTH * ways / (total or 1), _BAR_HEIGHT, "harm")
            pin = line([(0, y - 2), (0, y + _BAR_HEIGHT + 3)], width=2.5)
            yield el("g.tb-glides", pin, style=f"transform:translate({x:.1f}px,0)")

    def draw(self, controls: Controls) -> PictureParts:
        """Draw the run's start, and the share of the first outcome after the chosen pattern."""
        first, second = map(controls.to_words, self._outcomes)
        names = [_("All"), *map(controls.to_words, self._names)]
        picked = controls.button_row("after", names)
        pattern = self._patterns[picked]
        run = _run(self._source, controls.reseed_button("run", _("A new run")))
        key = el("p.tb-small", chip("harm", "✕"), " ", first, " ", chip("gain3", "●"), " ", second)
        if controls.screen is None:
            return self._on_paper(run, names, key, solved=controls.with_numbers)
        # The key shares a row with the button, to leave a phone room for the reading.
        controls.elements.append(el("div.tb-row.tb-tools", controls.elements.pop(), key))
        visible, places = self._visible_start(run)
        counts = [_next_after(pattern, visible), _next_after(pattern, run)]
        captions = [_("Shown here"), _("In a run of {n}", n=_RUN_LENGTH)]
        figure = canvas(
            _BARS_TOP + _BAR_STEP + _BAR_HEIGHT + 3,
            _SUMMARY,
            [self._field(pattern, visible, places), el("g", self._bars(pattern, counts))],
            [
                label(text, 0, _BARS_TOP + n * _BAR_STEP - 9, "start")
                for n, text in enumerate(captions)
            ],
        )
        shares = [_share(caption, *count) for caption, count in zip(captions, counts, strict=True)]
        exact = fraction_and_percent(self._exact(pattern))
        reading = [
            el("p", el("b", _("{after}: the share of “{what}”", after=names[picked], what=first))),
            *(el("p", _("{share} (simulated)", share=share)) for share in shares),
            el("p", _("Exact chance (the upright line): {p}", p=exact)),
        ]
        return PictureParts(figure, None, reading)

    def _on_paper(
        self, run: str, names: Sequence[Words], key: Child, *, solved: bool
    ) -> PictureParts:
        """Draw the run's start to ring in pencil, and each pattern's share if `solved`."""
        visible, places = self._visible_start(run)
        shares = solved and [
            el("p", _share(name, *_next_after(pattern, visible)))
            for name, pattern in zip(names, self._patterns, strict=True)
        ]
        field = self._field("", visible, places)
        figure = canvas(_ROWS * _ROW_HEIGHT, _SUMMARY, field, look="tb-to-ring")
        return PictureParts(figure, [el("p.tb-small", _SUMMARY), key, shares])


def _share(where: Words, ways: int, total: int) -> Words:
    """Say what share `ways` is of `total`, with the counts if they are few enough to check."""
    if not total:
        return _("{where}: no cases", where=where)
    if total > _ROWS * _ACROSS:
        return _("{where}: {share}", where=where, share=Percent(ways / total, 0))
    return _(
        "{where}: {n} of {total}, {share}",
        where=where,
        n=ways,
        total=total,
        share=Percent(ways / total, 0),
    )
