"""Putting what was dropped into the right classes, and saying what became of it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial

from tasban.app.markbook.book import Book, Work
from tasban.app.markbook.books import Books
from tasban.app.markbook.dropped import Dropped, Unread
from tasban.app.markbook.marker import Marker
from tasban.app.markbook.names import Roster, key, orders
from tasban.app.markbook.sheet import users_text
from tasban.notebooks import Shelf
from tasban.text import _, n_
from tasban.ui.markup import Child, Element, el

_MOST_NAMED = 50


@dataclass
class Receipt:
    """What became of the hand-ins of one drop or paste."""

    unread: list[Unread]
    added: Counter[str] = field(default_factory=Counter)
    """How many were added to each class, by its title."""
    again: int = 0
    """How many were here already."""
    unchecked: int = 0

    def draw(self) -> Child:
        """Draw how many hand-ins were added or were here already, and name what was not read."""

        def named(unread: Unread) -> Element:
            parts = filter(None, [unread.file[-80:], unread.label])
            return el("li", ([el("b", users_text(part)), ": "] for part in parts), unread.reason)

        lines = [
            n_(
                "{n} hand-in added to {name}.",
                "{n} hand-ins added to {name}.",
                n,
                name=users_text(title),
            )
            for title, n in self.added.items()
        ]
        if self.again:
            lines.append(_("Here already, and counted once: {n}.", n=self.again))
        if self.unchecked:
            lines.append(_("Could not be marked again in full: {n}.", n=self.unchecked))
        unread = el(
            "div.tb-verdict.tb-warn",
            _("Not read: {n}.", n=len(self.unread)),
            el("ul", map(named, self.unread[:_MOST_NAMED])),
        )
        return [
            bool(lines) and el("div.tb-verdict", (el("p", line) for line in lines)),
            bool(self.unread) and unread,
        ]


class _Router:
    """The rule for which class a hand-in belongs to. `here` is the class that is open."""

    def __init__(self, classes: dict[str, Book], here: str) -> None:
        self._here = here
        self._rosters = {name: book.roster() for name, book in classes.items()}
        self._rosters.setdefault(here, Roster())  # Another tab may have deleted it.
        # Another class's spellings do not count: each class may have its own "Reza".
        self._lists = {name: book.roster(spellings=False) for name, book in classes.items()}

    def home(self, signed: str) -> str:
        """Return the class of a name: the open one, unless only one other class lists it."""
        if self._rosters[self._here].candidates(signed):
            return self._here
        as_written = [name for name, each in self._lists.items() if each.has_as_written(signed)]
        homes = as_written or [
            name for name, each in self._lists.items() if each.candidates(signed)
        ]
        return homes[0] if len(homes) == 1 else self._here

    def _pupils(self, signed: str) -> set[str]:
        """Return the ids of the pupils whom a name could mean, in the class that it belongs to."""
        return self._rosters[self.home(signed)].candidates(signed)

    def is_by(self, work: Work, signed: str) -> bool:
        """Return whether some work is by the pupil who signs so."""
        earlier = work.hand_in.name
        has_lost_its_name = bool(work.pupil) and not earlier
        if has_lost_its_name or key(earlier) == key(signed):
            return True
        is_reordered = not orders(earlier).isdisjoint(orders(signed))
        return is_reordered and len(self._pupils(earlier) | self._pupils(signed)) <= 1


def take_in(books: Books, shelf: Shelf, here: str, dropped: Dropped) -> Receipt:
    """Mark some hand-ins, and add each to its pupil's class. `here` is the class that is open."""
    books.catch_up()
    receipt, classes = Receipt(dropped.unread), books.classes
    here_already = [work for book in classes.values() for work in book.works]
    marker = Marker(shelf, here_already)
    by_content: dict[object, list[Work]] = {}
    for work in here_already:
        by_content.setdefault(work.hand_in.work_done, []).append(work)
    router = _Router(classes, here)
    changes: dict[str, list[Work]] = {}
    for hand_in in sorted(dropped.hand_ins, key=lambda hand_in: hand_in.time):
        twins = by_content.setdefault(hand_in.work_done, [])
        if any(router.is_by(twin, hand_in.name) for twin in twins):
            receipt.again += 1
            continue
        name, work = router.home(hand_in.name), marker.mark(hand_in)
        twins.append(work)
        changes.setdefault(name, []).append(work)
        receipt.added[classes[name].title if name in classes else ""] += 1
        receipt.unchecked += bool(work.unchecked)
    add = partial(Book.with_works, phrases=marker.phrases)
    books.change_several({name: partial(add, more=works) for name, works in changes.items()})
    return receipt
