"""What stands for a widget where there is no kernel: in a browser, on an exported page."""

from typing import Any

from tasban.engine import games
from tasban.engine.position import Position
from tasban.ui.session import Session
from tasban.ui.view import View


class Page:
    """A view's session, without the widget around it."""

    def __init__(self, view: View, **_traits: object) -> None:
        self.session = Session(view)


class PositionPage(Page):
    """A page whose `position` can be read and set."""

    _view: Any

    @property
    def position(self) -> Position:
        position: Position = self._view.position
        return position

    @position.setter
    def position(self, position: str | Position) -> None:
        self._view.visit(games.position(position))
