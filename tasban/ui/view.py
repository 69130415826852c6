"""What a view is: some state, drawn as markup with charts and the actions on offer."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from tasban.text import Words, _, check_language
from tasban.text.typed_json import UnreadableError, from_plain
from tasban.ui.jobs import Jobs
from tasban.ui.markup import Child
from tasban.ui.protocol import Tap
from tasban.ui.screen import Form, Screen

T = TypeVar("T")


@dataclass(frozen=True)
class Arrival:
    """What a browser knows of a view."""

    query: str | None
    """The address's query string, on a published page only."""
    stored: str
    """The view's last `stored()`, from any tab."""
    tab: object

    def tab_state(self, kind: type[T]) -> T | None:
        """Return the view's last `tab_state()` in this tab, or None if it is absent or bad."""
        try:
            return None if self.tab is None else from_plain(self.tab, kind)
        except UnreadableError:
            return None


class View(ABC):
    """The state of a page, and how to draw it.

    Only `arrive`, `refresh`, `wake` and the actions may change a view.
    """

    store_key: str | None = None
    has_one_language = False
    about_kept_taps = _("Your taps are kept, and will count.")
    """What the page says while its link is lost."""

    def __init__(self, lang: str) -> None:
        self.lang, self.jobs = check_language(lang), Jobs()

    @abstractmethod
    def draw(self, screen: Screen) -> Child:
        """Return the view's markup, and offer its actions on the screen. Change no state."""

    def announcement(self) -> Child:
        """Return what a screen reader says of the last change."""
        return None

    def address(self) -> str:
        """Return the query string of a link that leads here, without the language."""
        return ""

    def owner(self) -> str:
        """Return whose work this is, to keep apart two pupils who share a phone."""
        return ""

    def place(self) -> str:
        """Return the part that is shown, if somebody else can move this view on."""
        return ""

    def missed_action(self, screen: Screen, tap: Tap) -> Callable[[Form], object] | None:
        """Return the action of a tap that was made at a place which is no longer shown.

        `screen` is a blank one, to draw that place on.
        """
        return None

    def may_be_late(self, tap: Tap) -> bool:
        """Return whether a tap that has waited through a lost link should still count."""
        return True

    def why_too_late(self, tap: Tap) -> Words:
        """Return the notice for a tap that came too late to count."""
        return _("The page changed before your tap arrived. Check it again.")

    def stored(self) -> str | None:
        """Return the work that the browser should keep under `store_key`."""
        return None

    def tab_state(self) -> object:
        """Return a dataclass of what one tab keeps over a reload, such as half a throw."""
        return None

    def wake_in(self) -> int | None:
        """Return the milliseconds until `wake` should be called, or None for never."""
        return None

    def arrive(self, arrival: Arrival) -> None:
        """Go back to what the browser holds. Its unanswered taps come again afterwards."""
        return

    def refresh(self) -> bool:
        """Catch up with the world outside, and say whether anything changed."""
        return False

    def wake(self) -> bool:
        """Do what is due, and say whether anything changed."""
        return False

    def has_counted(self, tap_id: str) -> bool:
        """Return whether a tap is already saved, in a view that keeps its work on a server."""
        return False

    def act(self, tap_id: str, action: Callable[[], object]) -> object:
        """Run a tap's action. A view that keeps its work on a server saves the tap's id too."""
        return action()


class Blank(View):
    """An empty view, which stands in until a page's own view answers."""

    def draw(self, screen: Screen) -> Child:
        return None
