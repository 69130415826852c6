"""The positions that an explorer has been through, for undo and for a reload."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tasban.dice import OrderedThrow
from tasban.engine import games
from tasban.engine.position import Move, Played, Position
from tasban.ui.parts.board import RECENT

_MOST_VISITS = 1000


class _Visit(NamedTuple):
    position: Position
    played: Played | None
    written: str
    """The move's id, the throw's faces, or else the notation."""


class History:
    """A list of visited positions, with `at` the index of the one shown."""

    def __init__(self, start: Position) -> None:
        self._visits, self.at = [_Visit(start, None, str(start))], 0

    @property
    def position(self) -> Position:
        return self._visits[self.at].position

    @property
    def recent(self) -> list[Played]:
        """The last few actions that led here, since any jump."""
        actions: list[Played] = []
        for visit in self._visits[max(0, self.at - RECENT + 1) : self.at + 1]:
            actions = [*actions, visit.played] if visit.played else []
        return actions

    @property
    def has_later(self) -> bool:
        return self.at < len(self._visits) - 1

    def _add(self, visit: _Visit) -> None:
        """Add a visit after the one shown, in place of any that were undone, and show it."""
        self._visits = [*self._visits[: self.at + 1], visit][-_MOST_VISITS:]
        self.at = len(self._visits) - 1

    def jump(self, position: Position) -> None:
        """Go to a position without playing to it. Any undone visits are dropped."""
        self._add(_Visit(position, None, str(position)))

    def play(self, action: Move | str | OrderedThrow) -> None:
        """Make a move or a throw, or raise an InputError if it is not legal."""
        played = self.position.follow(action)
        if isinstance(played.action, Move):
            written = played.action.id
        else:
            written = "".join(f".{face}" for face in played.action)
        self._add(_Visit(played.step.position, played, written))

    def is_in_the_air(self, at: int) -> bool:
        """Return whether a visit lies between a tap on "roll again" and its throw."""
        played = self._visits[at].played
        return 0 < at < len(self._visits) - 1 and played is not None and played.rolls

    def before_last_throw(self) -> int | None:
        """Return the index of the visit before the last throw, or None if a jump came since."""
        for at in range(self.at, 0, -1):
            played = self._visits[at].played
            if played is None:
                return None
            if not isinstance(played.action, Move):
                return at - 1
        return None

    def write(self) -> tuple[str, ...]:
        """Return the history as text for `read`: the first position, and then each later visit."""
        return str(self._visits[0].position), *(visit.written for visit in self._visits[1:])

    @classmethod
    def read(cls, written: Sequence[str], at: int, near: Position) -> "History":
        """Replay what `write` returned. Raise InputError if it does not follow the rules."""
        history = cls(games.read_near(written[0] if written else "", near))
        for visit in written[1:_MOST_VISITS]:
            if moves := [move for move in history.position.moves if move.id == visit]:
                history.play(moves[0])
            elif re.fullmatch(r"[1-6]+|(\.[0-9]{1,9})+", visit):
                faces = visit[1:].split(".") if "." in visit else list(visit)
                history.play(tuple(map(int, faces)))
            else:
                history.jump(games.read_near(visit, near))
        history.at = max(0, min(at, history.at))
        return history
