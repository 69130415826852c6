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
        """The view's last `tab_state()` in this tab."""
        try:
            return None if self.tab is None else from_plain(self.tab, kind)
        except UnreadableError:
            return None


class View(ABC):
    """Only `arrive`, `refresh`, `wake` and the actions may change a view."""

    store_key: str | None = None
    has_one_language = False
    about_kept_taps = _("Your taps are kept, and will count.")
    """What the page says while its link is lost."""

    def __init__(self, lang: str) -> None:
        self.lang, self.jobs = check_language(lang), Jobs()

    @abstractmethod
    def draw(self, screen: Screen) -> Child: ...

    def announcement(self) -> Child:
        """What a screen reader says of the last change."""
        return None

    def address(self) -> str:
        """The fields of a link that leads here, without the language."""
        return ""

    def owner(self) -> str:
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
        return _("The page changed before your tap arrived. Check it again.")

    def stored(self) -> str | None:
        """The work that the browser keeps under `store_key`."""
        return None

    def tab_state(self) -> object:
        """A dataclass of what one tab keeps over a reload, such as half a throw."""
        return None

    def wake_in(self) -> int | None:
        """Milliseconds until `wake` is wanted."""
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
        """For a view whose work is not kept in the browser: whether a tap is part of it already."""
        return False

    def act(self, tap_id: str, action: Callable[[], object]) -> object:
        """Run a tap's action. Such a view saves the tap's id together with what it did."""
        return action()


class Blank(View):
    """Stands in until a page's own view answers."""

    def draw(self, screen: Screen) -> Child:
        return None
