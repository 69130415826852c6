"""A bar for each outcome's chance. The whole width is certainty, in every such chart."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import lcm

from tasban.engine.advice import Outcome
from tasban.text import DIRECTION, Listing, Percent, Words, _
from tasban.ui.charts.figure import CaptionedChart, Json, isolated, label, layout
from tasban.ui.games.drawing import INK, PALETTE

_ROW, _TIGHT_ROW, _MOST_ROOMY_ROWS = 38, 30, 8
_LONGEST_BESIDE_A_NUMBER, _MOST_ROWS, _RANGES = 36, 26, 12


def _in_ranges(
    outcomes: Sequence[Outcome], tries: Mapping[str, int] | None
) -> tuple[Sequence[Outcome], Mapping[str, int] | None]:
    """Neighbours share a bar, where there are too many to read."""
    if len(outcomes) <= _MOST_ROWS:
        return outcomes, tries
    merged, counts, size = [], {}, -(-len(outcomes) // _RANGES)
    for at in range(0, len(outcomes), size):
        own = outcomes[at : at + size]
        first, total = own[0], lcm(*(outcome.total for outcome in own))
        words = _("{first} … {last}", first=first, last=own[-1]) if own[1:] else first.event.words
        ways = sum(outcome.ways * total // outcome.total for outcome in own)
        merged.append(
            replace(first, event=replace(first.event, words=words), ways=ways, total=total)
        )
        counts[first.id] = sum((tries or {}).get(outcome.id, 0) for outcome in own)
    return merged, counts if tries else None


def bars(
    title: Words,
    outcomes: Sequence[Outcome],
    *,
    counted: bool = False,
    tries: Mapping[str, int] | None = None,
) -> CaptionedChart:
    """A bar for each outcome's exact chance, and a diamond for its share of some tries."""
    outcomes, tries = _in_ranges(outcomes, tries)
    tried = sum(tries.values()) if tries else 0

    def caption(outcome: Outcome) -> Words:
        told: Words = outcome
        if counted:
            told = _(
                "{what}: {ways} of {total}", what=outcome, ways=outcome.ways, total=outcome.total
            )
        return _("{what} (◆ {n})", what=told, n=tries.get(outcome.id, 0)) if tries else told

    def figure(lang: str) -> Json:
        rows = range(len(outcomes))
        row = _TIGHT_ROW if len(outcomes) > _MOST_ROOMY_ROWS else _ROW
        is_long = max(len(caption(o).text(lang)) for o in outcomes) > _LONGEST_BESIDE_A_NUMBER
        row += 18 * is_long  # Its number then has a line of its own.
        words_at = [n + 10 / row for n in rows]
        numbers_at = [y + 18 * is_long / row for y in words_at]
        thick = (row - 18 * is_long - 24) / row
        bars_at = [y + 10 / row + thick / 2 for y in numbers_at]
        onward, back = ("middle right", "middle left")[:: 1 if DIRECTION[lang] == "ltr" else -1]
        data: list[Json] = [
            {
                "type": "bar",
                "orientation": "h",
                "x": [float(outcome.chance) for outcome in outcomes],
                "y": bars_at,
                "width": thick,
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
        half = thick / 2
        tracks = "".join(f"M0,{y - half:.3f}H1V{y + half:.3f}H0Z" for y in bars_at)
        track = {"fillcolor": "rgba(128,128,128,.14)", "line": {"width": 0}, "layer": "below"}
        return {
            "data": data,
            "layout": layout(
                len(outcomes) * row,
                margin={"l": 2, "r": 2, "t": 0, "b": 0, "autoexpand": False},
                xaxis={"visible": False, "range": [0, 1] if onward == "middle right" else [1, 0]},
                yaxis={"visible": False, "range": [len(outcomes), 0]},
                shapes=[{"type": "path", "path": tracks, **track}],
            ),
        }

    told = (_("{what} ({chance})", what=caption(o), chance=Percent(o.chance)) for o in outcomes)
    return CaptionedChart(title, Listing(told), figure)
