"""A pupil's work as it travels to the teacher: one short text, which is also the file.

It holds every question as it was asked, so it can be read without its lesson.
"""

import json
import re
import unicodedata
import zlib
from base64 import b32decode, b32encode
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from tasban.lessons.entries import Answer, Entry, Trials, printable
from tasban.lessons.matching import Matched
from tasban.lessons.steps.marked import Marked
from tasban.lessons.steps.step import Step, values
from tasban.text import InputError, _, normalise
from tasban.text.typed_json import from_plain, to_plain

FORMAT = 1
LONGEST_NAME, LONGEST_TITLE, MOST_TASKS, MOST_BYTES = 60, 300, 300, 500_000
Kind = Literal["lesson", "homework"]

_MARK = "TASBAN-WORK-"
_GAP = r"[\s>=]{0,20}"  # A line may be wrapped, or quoted in an e-mail, anywhere.
_START = re.compile(
    _GAP.join([*_MARK, r"(\d{1,4})", "-"]).replace("-", "[-‐‑–—−]"), flags=re.IGNORECASE
)
_LAST_TIME, _MOST_HINTS = 2**32, 99


@dataclass(frozen=True)
class Task:
    """One step of the work."""

    step: str
    question: str
    """The step's prompt, as it read when the pupil answered."""
    counts: bool = False
    """Whether it is part of the score. Extensions and endless practice are not."""
    tries: tuple[Answer, ...] = ()
    said: tuple[str, ...] = ()
    """What has no mark, such as a prediction or an experiment's counts."""
    hints: int = 0
    gave_up: bool = False
    basis: str = ""
    """What its tries depend on beyond the question's words: see `Step.basis`."""

    def __post_init__(self) -> None:
        # A hand-in may have been edited, and a spreadsheet cannot hold every number.
        object.__setattr__(self, "hints", min(max(self.hints, 0), _MOST_HINTS))

    @classmethod
    def of(cls, step: str, question: str, entries: Sequence[Entry]) -> Self:
        """Return the task for some entries. Trials become counts, so that they fit a message."""
        counts = Counter[str]()
        for trials in values(entries, Trials):
            counts.update(dict(zip(trials.outcomes, trials.counts, strict=True)))
        others = (str(e.value) for e in entries if not isinstance(e.value, Answer | Trials))
        said = (*others, *(f"{outcome}: {n}" for outcome, n in counts.items()))
        return cls(step, question, tries=tuple(values(entries, Answer)), said=said)

    @classmethod
    def at(cls, step: Step, entries: Sequence[Entry]) -> Self:
        """Return the task of a step, from the entries that fit it."""
        task = cls.of(step.id, step.question, entries)
        if not isinstance(step, Marked):
            return task
        return replace(task, counts=step.counts, basis=step.givens_fingerprint)


def earlier_tasks(matched: Matched) -> list[Task]:
    """Return the work that answers an earlier version of the lesson, question by question."""
    earlier: dict[tuple[str, str, str], list[Entry]] = {}
    for entry in matched.earlier:
        earlier.setdefault((entry.step, entry.question, entry.basis), []).append(entry)
    return [
        replace(Task.of(step, question, entries), basis=basis)
        for (step, question, basis), entries in earlier.items()
    ]


@dataclass(frozen=True)
class HandIn:
    """All that one pupil hands in for one lesson or its homework."""

    lesson: str
    title: str
    lang: str
    kind: Kind
    seed: int
    """The seed from which the pupil's own questions were drawn."""
    tasks: tuple[Task, ...]
    name: str = ""
    time: int = 0
    """When it was handed in, as Unix time by the pupil's clock."""

    def __post_init__(self) -> None:
        longest = max(map(len, (self.lesson, self.title, self.lang)))
        if longest > LONGEST_TITLE or len(self.name) > LONGEST_NAME:
            raise ValueError("No page makes so long a hand-in.")

    @property
    def work_done(self) -> object:
        """A value that is equal for the same work, whatever its name, its time and its marks."""
        answers = sorted(str(answer) for task in self.tasks for answer in task.tries)
        said = sorted(words for task in self.tasks for words in task.said)
        helped = sum(task.hints + task.gave_up for task in self.tasks)
        return self.lesson, self.kind, self.seed, tuple(answers), tuple(said), helped

    def code(self) -> str:
        """Return the text to send, in base 32: no messenger takes any of its signs for markup."""
        text = json.dumps(to_plain(self), ensure_ascii=False, separators=(",", ":"))
        packed = zlib.compress(text.encode(errors="replace"), 9)
        return f"{_MARK}{FORMAT}-{b32encode(packed).decode().rstrip('=')}"


def clean_name(typed: str) -> str:
    """Return a pupil's name as one printable line of limited length."""
    return " ".join(printable(typed).split())[:LONGEST_NAME].strip()


def _unpacked(version: int, written: str) -> HandIn:
    """Decode the text that follows a hand-in's mark, or raise an InputError that says why not."""
    if version > FORMAT:
        raise InputError(_("It is from a newer Tasban. Update Tasban to read it."))
    letters = re.sub("[^a-z2-7]", "", normalise(written))
    # The packed data knows its own end and has a checksum, so what follows it does no harm.
    packed = b32decode(letters + "a" * (-len(letters) % 8), casefold=True)
    unpacker = zlib.decompressobj()
    try:
        text = unpacker.decompress(packed, MOST_BYTES)
        if not unpacker.eof:
            raise ValueError("It is cut short, or far too long.")
        hand_in = from_plain(json.loads(text), HandIn)
        if len(hand_in.tasks) > MOST_TASKS:
            raise ValueError("No page makes so long a hand-in.")
        # This raises on a lone surrogate, which no page could show.
        json.dumps(to_plain(hand_in), ensure_ascii=False).encode()
    except (zlib.error, ValueError, RecursionError) as error:
        raise InputError(_("It is damaged or cut short. Ask for it again.")) from error
    time = hand_in.time if 0 <= hand_in.time < _LAST_TIME else 0
    return replace(hand_in, name=clean_name(hand_in.name), time=time)


@dataclass(frozen=True)
class Found:
    """A hand-in within a text, not yet read."""

    label: str
    """The name on the line before it, which tells whose it is even if the rest is damaged."""
    version: int
    written: str

    def read(self) -> HandIn:
        """Decode the hand-in, or raise an InputError if it is damaged or from a newer release."""
        return _unpacked(self.version, self.written)


def find_all(text: str) -> Iterator[Found]:
    """Yield each hand-in within some pasted text, such as a chat or an e-mail."""
    invisible = {ord(c): None for c in set(text) if unicodedata.category(c) == "Cf"}
    # The pieces are: text, a version, text, a version, and so on.
    pieces = _START.split(text.translate(invisible))
    for before, version, after in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
        line_before = before[-300:].rstrip("> \t\r\n").rpartition("\n")[2]
        ends_another_hand_in = re.search("[A-Z2-7]{30}", line_before)
        label = "" if ends_another_hand_in else clean_name(line_before.partition(" — ")[0])
        yield Found(label, int(version), after[:MOST_BYTES])
