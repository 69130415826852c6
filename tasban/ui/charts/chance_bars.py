"""A bar for each outcome's chance. The whole width is certainty, in every such chart."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil, lcm

from tasban.engine.advice import Outcome
from tasban.text import DIRECTION, Listing, Percent, Words, _
from tasban.ui.charts.figure import CaptionedChart, Json, isolated, label, layout
from tasban.ui.games.drawing import INK, PALETTE

_ROW, _TIGHT_ROW, _MOST_ROOMY_ROWS = 38, 30, 8
_LONGEST_BESIDE_A_NUMBER, _MOST_ROWS, _RANGES = 36, 26, 12


def _in_ranges(
    outcomes: Sequence[Outcome], tries: Mapping[str, int] | None
) -> tuple[Sequence[Outcome], Mapping[str, int] | None]:
    """Merge neighbouring outcomes, and their tries, if there are too many bars to read."""
    if len(outcomes) <= _MOST_ROWS:
        return outcomes, tries
    merged, counts = [], {}
    size = ceil(len(outcomes) / _RANGES)
    for start in range(0, len(outcomes), size):
        group = outcomes[start : start + size]
        first, total = group[0], lcm(*(outcome.total for outcome in group))
        words = (
            _("{first} … {last}", first=first, last=group[-1]) if group[1:] else first.event.words
        )
        ways = sum(outcome.ways * total // outcome.total for outcome in group)
        merged.append(
            replace(first, event=replace(first.event, words=words), ways=ways, total=total)
        )
        counts[first.id] = sum((tries or {}).get(outcome.id, 0) for outcome in group)
    return merged, counts if tries else None


def bars(
    title: Words,
    outcomes: Sequence[Outcome],
    *,
    counted: bool = False,
    tries: Mapping[str, int] | None = None,
) -> CaptionedChart:
    """Return a chart with a bar for each outcome's exact chance.

    With `counted`, each label gives the outcome's number of ways. `tries` holds simulated counts
    by outcome id, and adds a diamond at each one's share.
    """
    outcomes, tries = _in_ranges(outcomes, tries)
    tried = sum(tries.values()) if tries else 0

    def caption(outcome: Outcome) -> Words:
        words: Words = outcome
        if counted:
            words = _(
                "{what}: {ways} of {total}", what=outcome, ways=outcome.ways, total=outcome.total
            )
        return _("{what} (◆ {n})", what=words, n=tries.get(outcome.id, 0)) if tries else words

    def figure(lang: str) -> Json:
        rows = range(len(outcomes))
        row = _TIGHT_ROW if len(outcomes) > _MOST_ROOMY_ROWS else _ROW
        is_long = max(len(caption(o).text(lang)) for o in outcomes) > _LONGEST_BESIDE_A_NUMBER
        extra_line = 18 if is_long else 0  # A long label's number has a line of its own.
        row += extra_line
        words_at = [n + 10 / row for n in rows]
        numbers_at = [y + extra_line / row for y in words_at]
        thickness = (row - extra_line - 24) / row
        bars_at = [y + 10 / row + thickness / 2 for y in numbers_at]
        is_ltr = DIRECTION[lang] == "ltr"
        onward = "middle right" if is_ltr else "middle left"
        back = "middle left" if is_ltr else "middle right"
        data: list[Json] = [
            {
                "type": "bar",
                "orientation": "h",
                "x": [float(outcome.chance) for outcome in outcomes],
                "y": bars_at,
                "width": thickness,
                "marker": {"color": [PALETTE[outcome.event.tone] for outcome in outcomes]},
            },
            {
                "type": "scatter",
                "mode": "text",
                "cliponaxis": False,
                "x": [0] * len(rows) + [1] * len(rows),
                "y": words_at + numbers_at,
                "text": [label(caption(outcome), lang) for outcome in outcomes]
                + [isolated(Percent(o.chance).text(lang), lang, bold=True) for o in outcomes],
                "textposition": [onward] * len(rows) + [back] * len(rows),
            },
        ]
        if tries:
            edge = {"color": "#fff", "width": 1.5}
            data.append(
                {
                    "type": "scatter",
                    "mode": "markers",
                    "x": [tries.get(outcome.id, 0) / tried for outcome in outcomes],
                    "y": bars_at,
                    "marker": {"symbol": "diamond", "size": 11, "color": INK, "line": edge},
                    "cliponaxis": False,
                }
            )
        half = thickness / 2
        tracks = "".join(f"M0,{y - half:.3f}H1V{y + half:.3f}H0Z" for y in bars_at)
        track = {"fillcolor": "rgba(128,128,128,.14)", "line": {"width": 0}, "layer": "below"}
        return {
            "data": data,
            "layout": layout(
                len(outcomes) * row,
                margin={"l": 2, "r": 2, "t": 0, "b": 0, "autoexpand": False},
                xaxis={"visible": False, "range": [0, 1] if is_ltr else [1, 0]},
                yaxis={"visible": False, "range": [len(outcomes), 0]},
                shapes=[{"type": "path", "path": tracks, **track}],
            ),
        }

    summaries = (
        _("{what} ({chance})", what=caption(o), chance=Percent(o.chance)) for o in outcomes
    )
    return CaptionedChart(title, Listing(summaries), figure)
