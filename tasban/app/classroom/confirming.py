"""A button that asks before it acts."""

from collections.abc import Callable
from functools import partial

from tasban.text import Words, _
from tasban.ui.markup import Element, el
from tasban.ui.screen import Screen


class AskFirst:
    def __init__(self) -> None:
        self._asking = ""
        """The action that waits for a yes."""

    def __call__(
        self, screen: Screen, label: Words, name: str, question: Words, action: Callable[[], object]
    ) -> Element:
        def confirm() -> object:
            self._asking = ""
            return action()

        if self._asking != name:
            return el("div", screen.button(label, name, partial(setattr, self, "_asking", name)))
        no = screen.button(
            _("Cancel"), f"no:{name}", partial(setattr, self, "_asking", ""), data_first=True
        )
        yes = screen.button(label, f"yes:{name}", confirm)
        asked = el("p", question, role="alert")
        return el("div.tb-notice.tb-column", asked, el("div.tb-row", no, yes))
