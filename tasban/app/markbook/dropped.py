"""Finding the hand-ins in whatever a teacher drops or pastes. Nothing is written to the disk."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tasban.lessons.hand_in import Found, HandIn, find_all
from tasban.text import InputError, Words, _
from tasban.text.files import decode, refuse_if_over
from tasban.text.typed_json import from_plain, to_json

MOST_MEGABYTES, MOST_FILES, MOST_HAND_INS = 20, 2000, 500
SEVERAL = "*"
"""The name of an upload that holds a line of JSON with names and sizes, and then those files."""
_MOST_ZIPS_IN_ZIPS = 2
_MARKS_OF_A_DOCUMENT = ("[Content_Types].xml", "mimetype", "Index/Document.iwa")
"""The files of Microsoft Office, OpenDocument and Apple's iWork are zips that hold one of these."""
_UNREADABLE_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_NO_HAND_IN = _("There is no hand-in in it.")


class Unread(NamedTuple):
    """A file, or one hand-in within it, that could not be read, and why."""

    file: str
    label: str
    reason: Words


@dataclass
class Dropped:
    hand_ins: list[HandIn] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    lone_file: bytes | None = None
    """The only file that came, if there is no trace of a hand-in in it. It may be a class list."""


class _Reader:
    """A gatherer of hand-ins. Past a limit it refuses all, so nobody wonders which were taken."""

    def __init__(self) -> None:
        self._dropped, self._found = Dropped(), list[tuple[str, Found]]()
        self._files = self._bytes = 0

    @property
    def has_found_any(self) -> bool:
        """Whether it has met a hand-in, even a damaged one."""
        return bool(self._found)

    def count(self, *, files: int = 0, size: int = 0) -> None:
        """Add to the files and bytes met so far, and raise an InputError past either limit."""
        self._files, self._bytes = self._files + files, self._bytes + size
        if self._files > MOST_FILES:
            raise InputError(_("That is more than {n} files at once.", n=MOST_FILES))
        if self._bytes > MOST_MEGABYTES * 10**6:
            limit = MOST_MEGABYTES
            raise InputError(_("Unpacked, the file is larger than the limit of {n} MB.", n=limit))

    def skip(self, name: str, reason: Words, label: str = "") -> None:
        """Note a file, or the hand-in with a `label` in it, as one that could not be read."""
        self._dropped.unread.append(Unread(name, label, reason))

    def text(self, name: str, text: str) -> None:
        """Gather the hand-ins in the text of a file, without decoding them yet."""
        before = len(self._found)
        for encoded in find_all(text):
            self._found.append((name, encoded))
            if len(self._found) > MOST_HAND_INS:
                raise InputError(_("That is more than {n} hand-ins at once.", n=MOST_HAND_INS))
        if len(self._found) == before:
            self.skip(name, _NO_HAND_IN)

    def file(self, name: str, content: bytes, depth: int = 0) -> None:
        """Gather the hand-ins in a text file or a zip. `depth` counts the zips around it."""
        if content.startswith(b"PK\x03\x04") and depth < _MOST_ZIPS_IN_ZIPS:
            self._zip(name, content, depth)
        elif content.startswith((b"Rar!", b"7z\xbc\xaf", b"PK\x03\x04")):
            self.skip(name, _("Unpack it first, and drop its files here."))
        else:
            try:
                text = decode(content)
            except InputError:
                text = ""
            self.text(name, text)

    def _zip(self, name: str, content: bytes, depth: int) -> None:
        """Gather the hand-ins in a zip's files. An office document counts as a single file."""
        gathered, unread = self._found, self._dropped.unread
        first_gathered, first_unread, is_document = len(gathered), len(unread), False
        for member, unpacked in self._members(name, content):
            is_document |= member in _MARKS_OF_A_DOCUMENT
            self.file(f"{name}/{member}", unpacked, depth + 1)
        if not is_document:
            return
        # A pupil may paste a hand-in into a document. To the teacher, that is one file.
        hand_ins = [hand_in for _member, hand_in in gathered[first_gathered:]]
        gathered[first_gathered:] = [(name, hand_in) for hand_in in hand_ins]
        troubles = [each.reason for each in unread[first_unread:] if each.reason is not _NO_HAND_IN]
        del unread[first_unread:]
        if troubles:
            self.skip(name, troubles[0])
        elif not hand_ins:
            self.skip(name, _NO_HAND_IN)

    def _members(self, name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
        """Yield the name and the content of each file in a zip, and note those that are damaged."""
        damaged = _("It is damaged or locked, and cannot be unpacked.")
        # Opening a zip lists all its files at once, so their entries are counted first.
        if (entries := content.count(b"PK\x01\x02")) > MOST_FILES:
            self.count(files=entries)
        try:
            archive = zipfile.ZipFile(io.BytesIO(content))
        except _UNREADABLE_ZIP:
            self.skip(name, damaged)
            return
        members = archive.infolist()
        self.count(files=len(members), size=sum(member.file_size for member in members))
        for member in members:
            if member.filename.endswith(("/", ".DS_Store")) or "__MACOSX/" in member.filename:
                continue
            try:
                # Other methods unpack all at once, whatever size the file claims to have.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise zipfile.BadZipFile
                with archive.open(member) as file:
                    unpacked = file.read(member.file_size + 1)
            except _UNREADABLE_ZIP:
                self.skip(f"{name}/{member.filename}", damaged)
            else:
                yield member.filename, unpacked

    def read(self) -> Dropped:
        """Decode the hand-ins that were gathered, and return them with all that was skipped."""
        self._bytes = 0
        for name, encoded in self._found:
            try:
                hand_in = encoded.read()
            except InputError as error:
                self.skip(name, error.words, encoded.label)
            else:
                self.count(size=len(to_json(hand_in)))
                self._dropped.hand_ins.append(hand_in)
        return self._dropped


def from_text(text: str) -> Dropped:
    """Return the hand-ins in pasted text."""
    refuse_if_over(text.encode(errors="replace"), MOST_MEGABYTES)
    reader = _Reader()
    reader.text("", text)
    return reader.read()


def from_upload(name: str, content: bytes) -> Dropped:
    """Return the hand-ins in one uploaded file, or in those of an upload named `SEVERAL`."""
    refuse_if_over(content, MOST_MEGABYTES)
    reader, stream, files = _Reader(), io.BytesIO(content), [(name, len(content))]
    if name == SEVERAL:
        try:
            files = from_plain(json.loads(stream.readline()), list[tuple[str, int]])
        except (ValueError, RecursionError) as error:
            raise InputError(_("That did not get through. Try again.")) from error
    reader.count(files=len(files))
    last_file = None
    for file, size in files:
        if size < 0:
            reader.skip(file, _("It could not be opened. If it is a folder, drop its files here."))
        else:
            reader.file(file, last_file := stream.read(min(size, len(content))))
    dropped = reader.read()
    if len(files) == 1 and not reader.has_found_any:
        dropped.lone_file = last_file
    return dropped
