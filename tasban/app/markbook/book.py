"""One class's part of the markbook, as a value. Doing any change twice is doing it once."""

import secrets
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from tasban.app.markbook.names import MOST_PUPILS, Roster, key, orders
from tasban.app.migrations.markbook import class_from_format_1
from tasban.lessons.hand_in import HandIn, clean_name
from tasban.text import InputError, _
from tasban.text.typed_json import from_plain, store_fields_as, to_plain

FORMAT = 2
MOST_WORKS = 5000
Phrases = dict[str, dict[str, str]]
"""Lessons' titles and misconceptions, as pupils met them, in each language."""


def new_id() -> str:
    return secrets.token_hex(6)


def room_of(work_id: str) -> str:
    """Return the key of the room that some work was copied from."""
    return work_id.rpartition(":")[0]


@dataclass(frozen=True)
class Listed:
    """A pupil on the class list."""

    id: str
    name: str
    spellings: tuple[str, ...] = ()
    """Other names that the teacher has placed here."""


def _could_be(name: str, pupil: Listed) -> bool:
    """Return whether a name is part of a pupil's, or all of it in another order."""
    return key(name) in key(pupil.name) or not orders(name).isdisjoint(orders(pupil.name))


@dataclass(frozen=True)
class Work:
    """A hand-in with the marks that it got here, or what one alias did in a live room."""

    id: str
    """A hand-in's id is random, so that it can be matched to no name."""
    hand_in: HandIn
    pupil: str = ""
    """The id of its pupil, which is empty until the work is placed."""
    unchecked: tuple[int, ...] = ()
    """The places of the tasks that the lesson could not mark, and that keep the marks they had."""
    corrected: int = 0
    """How many marks were changed here."""
    room: str = ""
    alias: int = 0
    entries: tuple[str, ...] = ()
    """The ids of the room's entries that it holds, to notice a room that has lost some."""
    notebook: str = ""
    """The page name of the lesson that marks it."""
    lesson_version: str = ""
    """Which version of that lesson did so last. It is empty until the lesson has been at hand."""


store_fields_as(Work, hand_in="made")


@dataclass(frozen=True)
class Book:
    """One class of the markbook: its list of pupils, and all their work."""

    title: str
    pupils: tuple[Listed, ...] = ()
    works: tuple[Work, ...] = ()
    phrases: Phrases = field(default_factory=dict)
    rooms: dict[str, str] = field(default_factory=dict)
    """The live rooms that were copied in, each with its stamp at the time."""
    deleted: tuple[str, ...] = ()
    """Work of those rooms that must not come back with the next copy."""
    removed: dict[str, str] = field(default_factory=dict)
    """Whose work it was, for each that went when a room removed its pupil. They may be put back."""
    format: int = FORMAT

    def say(self, phrase: str, lang: str) -> str:
        """Return a lesson's title or a misconception in a language, if it is known in that."""
        return self.phrases.get(phrase, {}).get(lang, phrase)

    def roster(self, *, spellings: bool = True) -> Roster:
        """Return the pupils' ids by name. A name on the list beats another pupil's spelling."""
        roster = Roster()
        if spellings:
            for pupil in self.pupils:
                for spelling in pupil.spellings:
                    roster.add(spelling, pupil.id)
        for pupil in self.pupils:
            roster.add(pupil.name, pupil.id)
        return roster

    def unlisted_names(self) -> dict[str, str]:
        """Return a name for each unplaced work that has one, by the work's id.

        Works that are signed alike, in either order, all get the name as the first one has it.
        """
        roster, first_spellings = self.roster(), dict[str, str]()
        unlisted = {}
        for work in self.works:
            if not work.pupil and key(name := work.hand_in.name):
                owner = roster.owner(name) or work.id
                roster.add(name, owner)
                unlisted[work.id] = first_spellings.setdefault(owner, name)
        return unlisted

    def _settled(self) -> Self:
        """Place each unplaced work whose name fits exactly one pupil."""
        roster = self.roster()
        works = (
            work if work.pupil else replace(work, pupil=roster.owner(work.hand_in.name))
            for work in self.works
        )
        return replace(self, works=tuple(works))

    # Pupils

    def with_names(self, more: Iterable[str]) -> Self:
        """Add some names to the class list, but for those that it has."""
        pupils = {key(pupil.name) or pupil.id: pupil for pupil in self.pupils}
        for name in filter(key, more):
            pupils.setdefault(key(name), Listed(new_id(), name))
        if len(pupils) > MOST_PUPILS:
            raise InputError(_("A class holds {n} pupils at most.", n=MOST_PUPILS))
        return self._with_pupils(pupils.values())

    def _with_pupils(self, pupils: Iterable[Listed]) -> Self:
        """Change the list. Work that was matched in another order may now be somebody else's."""
        changed = replace(self, pupils=tuple(pupils))
        before, after = self.roster(), changed.roster()
        works = []
        for work in self.works:
            name = work.hand_in.name
            was_matched = work.pupil == before.owner(name) and not before.has_as_written(name)
            is_in_doubt = was_matched and after.candidates(name) - {work.pupil}
            works.append(replace(work, pupil="") if is_in_doubt else work)
        return replace(changed, works=tuple(works))._settled()

    def renamed(self, pupil: str, typed: str) -> Self:
        """Return the class with a pupil renamed, unless the name is blank or another pupil's."""
        if not key(name := clean_name(typed)):
            raise InputError(_("Fill this in."))
        if any(key(other.name) == key(name) and other.id != pupil for other in self.pupils):
            raise InputError(_("Another pupil has that name. Add something that tells them apart."))
        pupils = (replace(each, name=name) if each.id == pupil else each for each in self.pupils)
        return self._with_pupils(pupils)

    def placed(self, where: Mapping[str, str]) -> Self:
        """Give work to pupils, by a mapping from works' ids to pupils' ids.

        The name on each work is learnt as a spelling, unless it could be another pupil's.
        """
        pupils, works = {pupil.id: pupil for pupil in self.pupils}, {w.id: w for w in self.works}
        for work in self.works:
            if where.get(work.id) not in {"", *pupils}:
                continue
            name, new_owner = work.hand_in.name, where[work.id]
            works[work.id] = replace(work, pupil=new_owner)
            fits = {pupil.id for pupil in self.pupils if _could_be(name, pupil)}
            for pupil in pupils.values():
                spellings = [each for each in pupil.spellings if key(each) != key(name)]
                if key(name) and pupil.id == new_owner and fits <= {new_owner}:
                    spellings.append(name)
                pupils[pupil.id] = replace(pupil, spellings=tuple(spellings))
        return replace(self, pupils=(*pupils.values(),), works=(*works.values(),))._settled()

    def without_pupil(self, pupil: str) -> Self:
        """Return the class without a pupil, and without any of their work."""
        kept = tuple(each for each in self.pupils if each.id != pupil)
        removed = {work: whose for work, whose in self.removed.items() if whose != pupil}
        works = [work.id for work in self.works if work.pupil == pupil]
        return replace(self, pupils=kept, removed=removed).without(works)

    def without_names(self) -> Self:
        """Forget all names and keep the marks.

        A name that is not on the list becomes a pupil, since only it keeps their work apart.
        """
        unlisted = self.unlisted_names()
        new_ids = {name: new_id() for name in unlisted.values()}
        works = (
            replace(
                work,
                hand_in=replace(work.hand_in, name=""),
                pupil=work.pupil or new_ids.get(unlisted.get(work.id, ""), ""),
            )
            for work in self.works
        )
        pupils = [*(pupil.id for pupil in self.pupils), *new_ids.values()]
        return replace(self, pupils=tuple(Listed(each, "") for each in pupils), works=tuple(works))

    # Work

    def with_works(self, more: Iterable[Work], phrases: Phrases) -> Self:
        """Add some work. Work that is here already is replaced, and keeps its pupil."""
        works = {work.id: work for work in self.works}
        for work in (work for work in more if work.id not in self.deleted):
            works[work.id] = replace(work, pupil=works.get(work.id, work).pupil)
        if len(works) > MOST_WORKS:
            raise InputError(
                _("A class holds {n} pieces of work at most. Start a new one.", n=MOST_WORKS)
            )
        return replace(self, works=(*works.values(),), phrases=self.phrases | phrases)._settled()

    def without(self, gone: Collection[str]) -> Self:
        """Delete some work by its ids. What came from a room is not copied in again."""
        kept = tuple(work for work in self.works if work.id not in gone)
        deleted = (*self.deleted, *(w.id for w in self.works if w.room and w.id in gone))
        return replace(self, works=kept, deleted=deleted)._without_unused_spellings()

    def without_rooms(self, gone: Collection[str]) -> Self:
        """Forget some rooms altogether, so that they can be copied in afresh."""
        return replace(
            self,
            works=tuple(work for work in self.works if work.room not in gone),
            rooms={room: stamp for room, stamp in self.rooms.items() if room not in gone},
            deleted=tuple(work for work in self.deleted if room_of(work) not in gone),
            removed={w: whose for w, whose in self.removed.items() if room_of(w) not in gone},
        )

    def _without_unused_spellings(self) -> Self:
        """Forget each learnt spelling that no work is signed with any more."""
        used = {key(work.hand_in.name) for work in self.works}
        pupils = (
            replace(pupil, spellings=tuple(name for name in pupil.spellings if key(name) in used))
            for pupil in self.pupils
        )
        return replace(self, pupils=tuple(pupils))

    def upgraded(self) -> Self:
        """Return this book in today's format."""
        if self.format == FORMAT:
            return self
        book = from_plain(class_from_format_1(to_plain(self)), type(self))
        return book._without_unused_spellings()
