"""The XML files in a zip, read a piece at a time, so that nothing in them can fill the memory."""

import io
import zipfile
from collections.abc import Callable, Iterator
from xml.parsers import expat

from tasban.spreadsheets import limits
from tasban.text import _

Tag = tuple[str, dict[str, str]]
"""The start of an element: its name, without any prefix, and its attributes."""

_PIECE_BYTES = 32_768
_START_OF_ENTRY = b"PK\x01\x02"
# No spreadsheet program comes near these. Past them, it is the parsers' own memory that grows.
_MOST_FILES = 10_000
_DEEPEST = 10_000
_LONGEST_TAG = 1_000_000
_MOST_LETTERS_IN_NAMES = 50_000


def _refuse_doctype(*_declaration: object) -> None:
    """Stop the parser at a <!DOCTYPE>, which no spreadsheet program writes."""
    raise ValueError("A document type can define entities, which grow without bound.")


def _refuse_if_unpacked_over(size: int) -> None:
    most = limits.MOST_UNPACKED_MEGABYTES
    if size > most * 10**6:
        raise limits.LimitError(_("Unpacked, the file is larger than the limit of {n} MB.", n=most))


class ZippedXml:
    """A workbook's files. Damage raises whatever `zipfile` or `expat` does, or a ValueError."""

    def __init__(self, content: bytes) -> None:
        if content.count(_START_OF_ENTRY) > _MOST_FILES:  # Opening a zip lists all of them.
            raise limits.too_much_to_keep()
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        self._unpacked = 0
        _refuse_if_unpacked_over(sum(member.file_size for member in self._archive.infolist()))

    def __contains__(self, path: str) -> bool:
        return path in self._archive.namelist()

    def _pieces(self, path: str) -> Iterator[bytes]:
        """Yield a file's unpacked bytes a piece at a time, up to the limit for the whole zip."""
        member = self._archive.getinfo(path)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("Other methods unpack all at once, whatever size a file claims.")
        with self._archive.open(member) as file:
            while piece := file.read(_PIECE_BYTES):
                self._unpacked += len(piece)  # Many sheets can name the same file.
                _refuse_if_unpacked_over(self._unpacked)
                yield piece

    def parse(
        self,
        path: str,
        on_start: Callable[[str, dict[str, str]], object],
        on_text: Callable[[str], object],
    ) -> Iterator[None]:
        """Hand a file's start tags and texts to two functions, pausing after each piece."""
        names: dict[str, str] = {}
        end_tags: list[str] = []
        parser = expat.ParserCreate(intern=names)
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = _refuse_doctype
        parser.StartElementHandler, parser.CharacterDataHandler = on_start, on_text
        # A sheet has millions of tags, so they are counted without a call to Python for each.
        parser.EndElementHandler = end_tags.append
        bytes_fed = bytes_parsed = depth = 0
        for piece in limits.in_time(self._pieces(path)):
            parser.Parse(piece)
            bytes_fed += len(piece)
            bytes_parsed = max(
                bytes_parsed, parser.CurrentByteIndex
            )  # It is -1 while expat puts a tag off.
            start_tags = piece.count(b"<") - piece.count(b"</") - piece.count(b"<!")
            depth += start_tags - len(end_tags)
            end_tags.clear()
            if (
                depth > _DEEPEST
                or bytes_fed - bytes_parsed > _LONGEST_TAG
                or sum(map(len, names)) > _MOST_LETTERS_IN_NAMES
            ):
                raise ValueError("No spreadsheet program writes such XML.")
            yield
        parser.Parse(b"", True)
        yield

    def events(self, path: str) -> Iterator[Tag | str]:
        """Yield a file's start tags and texts in order."""
        events: list[Tag | str] = []

        def on_start(name: str, attributes: dict[str, str]) -> None:
            events.append((name.rpartition(":")[2], attributes))

        for _pause in self.parse(path, on_start, events.append):
            yield from events
            events.clear()

    def tags(self, path: str) -> Iterator[Tag]:
        """Yield a file's start tags in order, without its texts."""
        return (event for event in self.events(path) if not isinstance(event, str))
