"""How large a user's game may be. One with no end must be refused, and soon."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from tasban.dice import SORT_ADVICE

MOST_STATES = 1_000_000
DEEP = 20_000
"""A game that goes on for more steps than this is likely to be endless, so it is allowed less."""
STEPS_A_STATE, THROWS_A_STATE = 20, 100
"""How many steps may be kept, and how many throws followed, for each state that is allowed."""
_USE_GAIN = "If the state holds a running total, take that out, and add to the score with Gain"


class Limits:
    """Watches one walk through the rules.

    Attributes:
        throws: How many throws of large rolls were followed so far.
        states_done: For how many states the rules were called so far.
    """

    def __init__(self, most_states: int) -> None:
        self._most_states = most_states
        self.most_steps = STEPS_A_STATE * max(most_states, MOST_STATES)
        self._most_throws = THROWS_A_STATE * max(most_states, MOST_STATES)
        self.throws = self.states_done = self._depth = 0
        self._is_bloated = False

    def go_deeper(self, states: Iterable[Any]) -> None:
        """Note that the walk is one step further from the start, where it meets these states."""
        self._depth += 1
        self._is_bloated = self._depth % 1000 == 0 and _has_a_huge_one(islice(states, 100))

    def trouble(self, states: int, steps: int) -> str | None:
        """Return why the game is too large, or None while it is not."""
        has_many_states = max(states, self._depth) > max(self._most_states, MOST_STATES) // 4
        has_many_throws = self.throws > self.most_steps
        is_deep_and_large = (has_many_states and self._depth > DEEP) or (
            has_many_throws and self._depth > DEEP // 10
        )
        if self._is_bloated or is_deep_and_large:
            return (
                f"the game seems to have no end: {self._depth:,} steps in, it still meets new"
                f" states. {_USE_GAIN}"
            )
        # The states that are met already will have about as many throws as those that are done.
        throws_to_expect = self.throws * states / max(self.states_done, 1)
        is_hopeless = has_many_throws and throws_to_expect > 2 * self._most_throws
        if is_hopeless or self.throws > self._most_throws:
            return (
                f"the game has more than {self._most_throws:,} throws to follow. Tell each Roll"
                f" what matters in a throw, as in by=sum; or {SORT_ADVICE}"
            )
        if states > self._most_states:
            limit = f"{self._most_states:,} states"
        elif steps > self.most_steps:
            limit = f"{self.most_steps:,} moves and throws"
        else:
            return None
        return (
            f"the game has more than {limit}, or has no end. {_USE_GAIN}. Or keep less in a state,"
            f" or raise most_states. Where a Roll's order does not matter, {SORT_ADVICE}"
        )


def _has_a_huge_one(states: Iterable[Any]) -> bool:
    """Return whether some state has grown huge, as one does that gains an item at every step."""
    try:
        return any(len(repr(state)) > 1500 for state in states)
    except (RecursionError, ValueError):
        return True
