"""The widgets that users compose: in boxes and tabs, linked, or made by `interact`."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, TypedDict, Unpack

import ipywidgets
import traitlets

from tasban.dice import Throw
from tasban.engine import games
from tasban.engine.position import Move, Position
from tasban.ui import assets
from tasban.ui.markup import Child
from tasban.ui.pages.composable import BoardView, OddsView, PayoffView, PositionView
from tasban.ui.pages.own_chart import OwnChartView
from tasban.ui.view import View
from tasban.widgets.host import Page, PositionPage

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class WidgetTraits(TypedDict, total=False):
    """The traits that every widget of ipywidgets takes as keywords."""

    layout: ipywidgets.Layout | Mapping[str, str | None]
    tabbable: bool | None
    tooltip: str | None


class _Shared(ipywidgets.Widget):  # type: ignore[misc]
    """A page's script and style sheet, which every piece would otherwise send again."""

    script = traitlets.Unicode(Page._esm).tag(sync=True)
    style = traitlets.Unicode(Page._css).tag(sync=True)
    _only: ClassVar["_Shared | None"] = None

    @classmethod
    def opened(cls) -> "_Shared":
        """Return the one shared widget, and make it anew if it has been closed."""
        if cls._only is None or cls._only.comm is None:
            cls._only = cls()
        return cls._only


class _Piece(Page):
    """A small widget that loads its script and style sheet from the shared widget."""

    _esm = assets.joined(assets.STATIC / "polyfills.js", Path(__file__).with_name("piece.js"))
    _css = ""
    _shared = traitlets.Unicode().tag(sync=True)
    """The shared widget's id. A reference would get it withheld along with a lab-only piece."""

    def _open_with(self, view: View, lang: str | None, traits: Mapping[str, object]) -> None:
        """Open the widget. With no `lang`, it takes that of the page that it is published on."""
        view.has_one_language = lang is not None
        Page.__init__(self, view, _shared=_Shared.opened().model_id, **traits)

    @traitlets.observe("lang")
    def _language_set(self, change: Mapping[str, str]) -> None:
        """Keep to a language that Python code has set, whatever the page's own is."""
        if change["new"] != self.session.view.lang:  # Python set it, and not the browser.
            self.session.view.has_one_language = True
        super()._language_set(change)


class _PositionPiece(_Piece, PositionPage):
    _view_class: ClassVar[type[BoardView | OddsView | PayoffView]]
    _view: PositionView

    def __init__(
        self,
        position: str | Position = games.FIRST_POSITION,
        *,
        lang: str | None = None,
        **traits: Unpack[WidgetTraits],
    ) -> None:
        self._view = self._view_class(games.position(position), "en" if lang is None else lang)
        self._open_with(self._view, lang, {**traits, "position": self._view.position})

    def _still(self) -> Child:
        return self._view.still()


class Board(_PositionPiece):
    """A widget that shows the table and its dice, without any move's value.

    A tap on thrown dice makes their move, and so changes `position`.

    Args:
        position: The position to show, or its notation. It can be set, observed and linked.
        lang: "en" for English, or "fa" for Persian. With None, it is English in a notebook, and
            the visitor's language on a published page.
        **traits: Other traits of ipywidgets, such as `layout`.

    Raises:
        ValueError: If the notation is bad, or the language is not known.

    Examples:
        >>> board = Board("game=heckmeck&kept=WW&roll=123445")
        >>> board.play("keep:4")
        >>> str(board.position)
        'game=heckmeck&kept=WW44'
    """

    _view_class = BoardView
    _view: BoardView

    def play(self, action: Move | str | Iterable[object]) -> None:
        """Play an action and show what happened, which setting `position` does not.

        Args:
            action: A move, a move's id, or the faces of a throw.

        Raises:
            ValueError: If the action is not legal at this position.
        """
        self._play(self._view.position.understood(action))

    def _play(self, action: Move | str | Throw) -> None:
        self._view.play(action)
        self._redraw()
        self._follow_view()

    def roll(self, rng: Random | None = None) -> None:
        """Throw the dice that are in the air.

        Args:
            rng: The source of the throw. With None, the dice differ each time.
        """
        self._play(self._view.position.random_throw(rng or Random()))


class Odds(_PositionPiece):
    """A widget that shows each move's value, what the next roll brings, and how the turn ends.

    Args:
        position: The position to show, or its notation. It can be set, observed and linked.
        lang: "en" for English, or "fa" for Persian. With None, it is English in a notebook, and
            the visitor's language on a published page.
        **traits: Other traits of ipywidgets, such as `layout`.

    Raises:
        ValueError: If the notation is bad, or the language is not known.

    Examples:
        >>> odds = Odds("game=tasban&held=55&left=3")
        >>> odds.position = "game=tasban&held=555&left=2"
        >>> odds.position
        tasban.position('game=tasban&held=555&left=2')
    """

    _view_class = OddsView


class Payoff(_PositionPiece):
    """A widget that shows why one move beats another.

    Each way that the turn can end is a block, as wide as its chance and as tall as its gain or
    loss against the other move.

    Args:
        position: The position to show, or its notation. It can be set, observed and linked.
        lang: "en" for English, or "fa" for Persian. With None, it is English in a notebook, and
            the visitor's language on a published page.
        **traits: Other traits of ipywidgets, such as `layout`.

    Raises:
        ValueError: If the notation is bad, or the language is not known.

    Examples:
        >>> list(Payoff("game=tasban&held=555&left=2").figures)
        ['payoff']
    """

    _view_class = PayoffView


def _copy_of(figure: object) -> "Figure | None":
    """Return a plotly Figure of our own from a user's figure or dict, or raise a TypeError."""
    from plotly.basedatatypes import BaseFigure
    from plotly.graph_objects import Figure

    if figure is None:
        return None
    if isinstance(figure, BaseFigure):
        return Figure(figure)
    if isinstance(figure, Mapping) and {"data", "layout"} & figure.keys():
        return Figure(dict(figure))
    raise TypeError(
        "figure: expected a plotly Figure, or a dict with its data and layout, "
        f"not {type(figure).__name__}."
    )


class _FigureTrait(traitlets.TraitType["Figure | None", Any]):
    """The trait `Chart.figure`, which keeps a copy and redraws the chart at every assignment."""

    def validate(self, obj: Any, value: object) -> "Figure | None":
        return _copy_of(value)

    def set(self, obj: Any, value: object) -> None:
        # No observer hears of a figure that was changed in place and then set again.
        super().set(obj, value)
        obj._figure_set()


class Chart(_Piece):
    """A widget that shows any plotly figure, drawn with the page's one copy of plotly.js.

    Args:
        figure: A plotly Figure, its dict, or None for no chart. The widget keeps a copy. It can
            be set, observed and linked.
        lang: "en" for English, or "fa" for Persian. With None, it is English in a notebook, and
            the visitor's language on a published page.
        **traits: Other traits of ipywidgets, such as `layout`.

    Raises:
        TypeError: If `figure` is of any other type.
        ValueError: If plotly refuses the dict, or the language is not known.

    Examples:
        >>> chart = Chart({"data": [{"type": "bar", "y": [1, 2, 1]}]})
        >>> chart.figure = chart.figure.update_layout(title="Two coins")
        >>> chart
        <tasban.widgets.Chart 'Two coins'>
    """

    figure = _FigureTrait(None, allow_none=True)
    """A copy of the figure shown. Set it to a Figure, to its dict or to None."""

    def __init__(
        self,
        figure: "Figure | Mapping[str, object] | None" = None,
        *,
        lang: str | None = None,
        **traits: Unpack[WidgetTraits],
    ) -> None:
        self._view = OwnChartView("en" if lang is None else lang)
        self.figure = figure
        self._open_with(self._view, lang, traits)

    def _figure_set(self) -> None:
        """Show the new figure. It takes the page's look unless its maker has styled it."""
        from plotly.io import templates

        figure = self.figure
        styled = figure is not None and (
            figure.layout.paper_bgcolor is not None or figure.layout.template != templates["plotly"]
        )
        self._view.show(None if figure is None else json.loads(figure.to_json()), styled=styled)
        if self.comm:
            self._redraw()

    def _still(self) -> Child:
        return self._view.still()

    def __repr__(self) -> str:
        return f"<tasban.widgets.Chart {self._view.title!r}>"
