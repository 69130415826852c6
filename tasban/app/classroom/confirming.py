"""A button that asks before it acts."""

from collections.abc import Callable
from functools import partial

from tasban.text import Words, _
from tasban.ui.markup import Element, el
from tasban.ui.screen import Screen


class AskFirst:
    """A maker of buttons whose first tap only asks. One question is open at a time."""

    def __init__(self) -> None:
        self._asking = ""
        """The name of the action that waits for a yes."""

    def _ask_about(self, name: str) -> None:
        self._asking = name

    def _stop_asking(self) -> None:
        self._asking = ""

    def __call__(
        self, screen: Screen, label: Words, name: str, question: Words, action: Callable[[], object]
    ) -> Element:
        """Draw a button. Once it is tapped, draw its `question` instead, with Cancel and a yes."""

        def confirm() -> object:
            self._stop_asking()
            return action()

        if self._asking != name:
            return el("div", screen.button(label, name, partial(self._ask_about, name)))
        no = screen.button(_("Cancel"), f"no:{name}", self._stop_asking, data_first=True)
        yes = screen.button(label, f"yes:{name}", confirm)
        return el(
            "div.tb-notice.tb-column", el("p", question, role="alert"), el("div.tb-row", no, yes)
        )
