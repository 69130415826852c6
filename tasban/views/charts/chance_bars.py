"""A bar for each outcome's chance."""

from collections.abc import Mapping, Sequence

from tasban.advice import Outcome
from tasban.games.drawing import INK, PALETTE
from tasban.text import Listing, Percent, Ratio, Words, _
from tasban.views.charts.figure import Chart, Json, label, layout

_ROW, _TIGHT_ROW, _MOST_ROOMY_ROWS = 40, 22, 8
_PERCENT_WIDTH, _FRACTION_WIDTH, _TIGHT_LABEL_WIDTH = 72, 50, 146
_LONGEST_TIGHT_LABEL, _LONGEST_BY_A_FRACTION = 24, 44


def _writing(xs: Sequence[float], ys: Sequence[float], texts: Sequence[str], where: object) -> Json:
    return {
        "type": "scatter",
        "mode": "text",
        "x": list(xs),
        "y": list(ys),
        "text": list(texts),
        "textposition": where,
        "cliponaxis": False,
    }


def _fraction_column(ratios: Mapping[int, Ratio], lang: str) -> Json:
    """Stacked fractions in the right margin, by row."""
    middle = _PERCENT_WIDTH + _FRACTION_WIDTH // 2
    place = {"xref": "paper", "x": 1, "xshift": middle, "xanchor": "center", "showarrow": False}
    rule = {
        "type": "line",
        "xref": "paper",
        "xsizemode": "pixel",
        "xanchor": 1,
        "line": {"width": 1},
    }
    halves = {row: 2 + 4 * len(str(ratio.bottom)) for row, ratio in ratios.items()}
    return {
        "annotations": [
            {**place, "y": row, "text": "<br>".join(ratio.parts(lang)), "font": {"size": 12}}
            for row, ratio in ratios.items()
        ],
        "shapes": [
            {**rule, "x0": middle - half, "x1": middle + half, "y0": row, "y1": row}
            for row, half in halves.items()
        ],
    }


def bars(
    title: Words,
    outcomes: Sequence[Outcome],
    *,
    counted: bool = False,
    tries: Mapping[str, int] | None = None,
) -> Chart:
    """A bar for each outcome's exact chance, and a diamond for its share of some tries."""
    tried = sum(tries.values()) if tries else 0

    def caption(outcome: Outcome) -> Words:
        if tries:
            return _("{what}: ◆ {n}", what=outcome, n=tries.get(outcome.id, 0))
        if counted:
            return _(
                "{what}: {ways} of {total}", what=outcome, ways=outcome.ways, total=outcome.total
            )
        return outcome

    def figure(lang: str) -> Json:
        rows = range(len(outcomes))
        longest = max(len(outcome.text(lang)) for outcome in outcomes)
        tight = len(outcomes) > _MOST_ROOMY_ROWS and longest <= _LONGEST_TIGHT_LABEL and not counted
        chances = [float(outcome.chance) for outcome in outcomes]
        shares = [tries.get(outcome.id, 0) / tried for outcome in outcomes] if tries else []
        end = max(chances + shares) * 1.04
        bar_rows = [row + (0 if tight else 0.22) for row in rows]
        fractions = {
            row: Ratio.of(outcome.chance)
            for row, outcome in enumerate(outcomes)
            if not tight
            and longest <= _LONGEST_BY_A_FRACTION
            and outcome.ways < outcome.total <= 6**6
        }
        data = [
            {
                "type": "bar",
                "orientation": "h",
                "x": chances,
                "y": bar_rows,
                "width": 0.7 if tight else 0.36,
                "marker": {"color": [PALETTE[outcome.event.tone] for outcome in outcomes]},
            },
            _writing(
                [0] * len(rows) + [end] * len(rows),
                [row - (0 if tight else 0.22) for row in rows] + bar_rows,
                [label(caption(outcome), lang) + "\u00a0" for outcome in outcomes]
                + [f"<b>{label(Percent(outcome.chance), lang)}</b>" for outcome in outcomes],
                ["middle left" if tight else "middle right"] * len(rows)
                + ["middle right"] * len(rows),
            ),
        ]
        if shares:
            diamond = {
                "symbol": "diamond",
                "size": 11,
                "color": INK,
                "line": {"color": "#fff", "width": 1.5},
            }
            data.append(
                {
                    "type": "scatter",
                    "mode": "markers",
                    "x": shares,
                    "y": bar_rows,
                    "marker": diamond,
                    "cliponaxis": False,
                }
            )
        left = _TIGHT_LABEL_WIDTH + (60 if tries else 0) if tight else 2
        right = _PERCENT_WIDTH + (_FRACTION_WIDTH if fractions else 0)
        return {
            "data": data,
            "layout": layout(
                len(outcomes) * (_TIGHT_ROW if tight else _ROW) + 4,
                margin={"l": left, "r": right, "t": 2, "b": 2, "autoexpand": False},
                xaxis={"visible": False, "range": [0, end]},
                yaxis={"visible": False, "range": [len(outcomes) - 0.5, -0.5]},
                **_fraction_column(fractions, lang),
            ),
        }

    told = (_("{what} ({chance})", what=caption(o), chance=Percent(o.chance)) for o in outcomes)
    return Chart(title, Listing(told), figure)
