"""What a pupil has handed in. Each entry holds its own words, so it outlasts edits to a lesson."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Literal, Self

Reword = Callable[[str], str]
"""A function that puts some of a lesson's words into another language."""
Source = Literal["virtual", "real", "tally", "file"]


@dataclass(frozen=True)
class Misconception:
    """A known wrong answer, and the mistaken idea that leads to it."""

    answer: str
    """The known wrong answer: a number, or a choice's words."""
    idea: str


@dataclass(frozen=True)
class Answer:
    """One try at a question, with the mark that it got then. Its step marks it again."""

    form: Literal["typed", "chosen", "squares", "boxes"]
    given: tuple[str, ...]
    key: tuple[str, ...]
    """The right answer at the time of the try."""
    right: bool
    misconception: Misconception | None = None
    close: bool = False
    marks: tuple[bool, ...] = ()
    """For an answer in boxes, whether each was right."""
    missing: int = 0
    extra: int = 0
    """For squares, how many were left out and how many do not belong."""
    hidden: bool = False
    """Whether the teacher was hiding the answer, so that the pupil was not told this mark."""
    typed_in: str = field(default="", compare=False)
    """The language that it was typed in, once its entry has been put into another."""
    kind: Literal["answer"] = "answer"

    def reworded(self, reword: Reword) -> Self:
        """Return the try with its choices and misconception in another language."""
        misconception = self.misconception
        answer = replace(
            self,
            misconception=misconception
            and Misconception(reword(misconception.answer), reword(misconception.idea)),
        )
        if self.form != "chosen":
            return answer
        return replace(answer, given=(*map(reword, self.given),), key=(*map(reword, self.key),))

    def __str__(self) -> str:
        return (" " if self.form == "squares" else " | ").join(self.given)


@dataclass(frozen=True)
class Prediction:
    """The choice that a pupil predicted, and the story that they had read, if any."""

    choice: str
    story: str = ""
    kind: Literal["prediction"] = "prediction"

    def reworded(self, reword: Reword) -> Self:
        return replace(self, choice=reword(self.choice), story=reword(self.story))

    def __str__(self) -> str:
        return self.choice


@dataclass(frozen=True)
class Hands:
    """A whole class's predictions, counted by a teacher at a projector."""

    choices: tuple[str, ...]
    counts: tuple[int, ...]
    story: str = ""
    kind: Literal["hands"] = "hands"

    def __post_init__(self) -> None:
        if len(self.counts) != len(self.choices):
            raise ValueError("These hands do not add up.")

    def reworded(self, reword: Reword) -> Self:
        return replace(self, choices=(*map(reword, self.choices),), story=reword(self.story))

    def __str__(self) -> str:
        return " | ".join(f"{c}: {n}" for c, n in zip(self.choices, self.counts, strict=True))


@dataclass(frozen=True)
class Explanation:
    """An answer in the pupil's own words, which only the teacher may read."""

    text: str
    kind: Literal["explanation"] = "explanation"

    def reworded(self, reword: Reword) -> Self:
        return self

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class InventedRun:
    """A run of two outcomes that a pupil made up."""

    marks: str
    """✕ for the first outcome, and ● for the second."""
    outcomes: tuple[str, ...]
    kind: Literal["run"] = "run"

    def reworded(self, reword: Reword) -> Self:
        return replace(self, outcomes=(*map(reword, self.outcomes),))

    def __str__(self) -> str:
        return self.marks


_THROWS = re.compile(r"(?:[1-6-]|\.[^.-]++)*+")


def faces_by_throw(written: str) -> list[list[str]]:
    """Return the faces of each throw in one of `Trials.throws`."""
    return [t.split(".")[1:] if "." in t else list(t) for t in written.split("-")]


@dataclass(frozen=True)
class Trials:
    """A batch of trials that a pupil added to an experiment at once."""

    source: Source
    size: int
    """The number of dice."""
    outcomes: tuple[str, ...]
    counts: tuple[int, ...]
    """How often each outcome came."""
    results: tuple[int, ...] = ()
    """The index of each trial's outcome, in order. A tally has none."""
    throws: tuple[str, ...] = ()
    """Each trial's dice as they fell, with a dash before a reroll: "561-52".

    If a throw has other faces than 1 to 6, each has a dot before it: ".h.t-.12".
    """
    file: str = ""
    """For an upload, a text that only the entries of that upload have."""
    name: str = ""
    """What an uploaded file calls these dice, if they are to have a verdict of their own."""
    kind: Literal["trials"] = "trials"

    def __post_init__(self) -> None:
        """Refuse damaged trials, since they may come from a browser's storage."""
        if (
            len(self.counts) != len(self.outcomes)
            or len(self.results) != len(self.throws)
            or min(self.counts) < 0
            or not set(self.results) <= set(range(len(self.outcomes)))
            or not _THROWS.fullmatch("-".join(self.throws))
        ):
            raise ValueError("These trials do not add up.")

    def reworded(self, reword: Reword) -> Self:
        return replace(self, outcomes=(*map(reword, self.outcomes),))

    def __str__(self) -> str:
        return " | ".join(f"{o}: {n}" for o, n in zip(self.outcomes, self.counts, strict=True))


@dataclass(frozen=True)
class RuleOfThumb:
    """A pupil's strategy for a game: the settings of its dials, and what they mean in words."""

    game: str
    dials: tuple[int, ...]
    words: str
    kind: Literal["rule"] = "rule"

    def reworded(self, reword: Reword) -> Self:
        return self

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True)
class Vote:
    """A vote for a move. Its entry's question is the notation of the position."""

    move: str
    kind: Literal["vote"] = "vote"

    def reworded(self, reword: Reword) -> Self:
        return self

    def __str__(self) -> str:
        return self.move


Value = Answer | Prediction | Hands | Explanation | InventedRun | Trials | RuleOfThumb | Vote


@dataclass(frozen=True)
class Entry:
    """One piece of a pupil's work, with what it answers. It never changes once it is made."""

    id: str
    step: str
    question: str
    """The step's prompt, as it read when the pupil answered."""
    lang: str
    value: Value
    pupil: int = 0
    basis: str = ""
    """What the step meant beyond its words: see `Step.basis`. Older entries have none."""

    def reworded(self, reword: Reword, lang: str) -> Self:
        """Return the entry in the language `lang`, noting the one that it was typed in."""
        value = self.value.reworded(reword)
        if isinstance(value, Answer):
            value = replace(value, typed_in=value.typed_in or self.lang)
        question, basis = reword(self.question), reword(self.basis)
        return replace(self, question=question, lang=lang, value=value, basis=basis)


def is_practice(step: str) -> bool:
    """Return whether an entry's step is a question that was drawn for one pupil."""
    return re.fullmatch(r"practice-[0-9]+", step) is not None


def printable(typed: str) -> str:
    """Return typed text without control characters, or marks that reverse the text around it."""
    # Persian needs U+200C, the zero-width non-joiner.
    return "".join(c for c in typed if c.isprintable() or c.isspace() or c == "\u200c")


def fingerprint(*parts: object) -> str:
    """Return a short text that changes when any of the parts does."""
    return sha256("\n".join(map(str, parts)).encode(errors="replace")).hexdigest()[:10]
