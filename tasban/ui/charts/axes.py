"""Charts with axes. Their ticks are written here, since plotly has no Persian digits."""

from collections.abc import Callable, Sequence

from tasban.text import Number, Percent, Words
from tasban.ui.charts.figure import Json, label, layout
from tasban.ui.games.drawing import PALETTE

BLUE, ORANGE, GREY, BAND = PALETTE["gain3"], PALETTE["harm"], "#7d8792", "rgba(240,176,74,.35)"


def axis(
    lang: str,
    ticks: Sequence[float],
    title: Words | None = None,
    words: Callable[[float], Words] = Number,
    **settings: object,
) -> Json:
    return {
        "tickvals": list(ticks),
        "ticktext": [label(words(tick), lang) for tick in ticks],
        "tickangle": 0,
        "title": {"text": label(title, lang) if title else "", "standoff": 4},
        "gridcolor": "rgba(128,128,128,.25)",
        "zeroline": False,
        **settings,
    }


def steps_up_to(high: float, most: int = 6) -> list[float]:
    """Round numbers from 0 that reach past a value."""
    size = next(m * 10.0**e for e in range(-3, 15) for m in (1, 2, 5) if m * 10.0**e * most >= high)
    return [n * size for n in range(int(high / size - 1e-9) + 2)]


def percent_axis(lang: str, high: float = 1) -> Json:
    ticks = steps_up_to(min(high, 1), 5)
    return axis(lang, ticks, words=Percent, range=[-0.03 * ticks[-1], 1.03 * ticks[-1]])


def line(
    xs: Sequence[float],
    ys: Sequence[float],
    name: str = "",
    colour: str = BLUE,
    dash: str = "solid",
    mode: str = "lines",
) -> Json:
    return {
        "type": "scatter",
        "mode": mode,
        "x": list(xs),
        "y": list(ys),
        "name": name,
        "showlegend": bool(name),
        "line": {"color": colour, "dash": dash, "width": 2.5},
        "marker": {"color": colour, "size": 9},
    }


def columns(
    xs: Sequence[float], ys: Sequence[float], texts: Sequence[str] = (), colours: object = BLUE
) -> Json:
    return {
        "type": "bar",
        "x": list(xs),
        "y": list(ys),
        "text": list(texts),
        "textposition": "outside",
        "cliponaxis": False,
        "showlegend": False,
        "marker": {"color": colours},
    }


def plot(data: Sequence[Json], x: Json, y: Json, height: int = 260) -> Json:
    named = sum(bool(trace.get("showlegend")) for trace in data)
    top = 18 + 22 * ((named + 1) // 2)
    legend = {
        "orientation": "h",
        "x": 0,
        "xref": "container",
        "y": 1,
        "yanchor": "bottom",
        "font": {"size": 13},
    }
    margin = {
        "l": 48 if y.get("visible", True) else 8,
        "r": 20,
        "t": top,
        "b": 46,
        "autoexpand": False,
    }
    return {
        "data": list(data),
        "layout": layout(
            height + top, xaxis=x, yaxis=y, margin=margin, showlegend=bool(named), legend=legend
        ),
    }
