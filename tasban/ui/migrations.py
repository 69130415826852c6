"""Bringing what a browser kept for an earlier release up to date."""

from typing import Any


def saved_games_from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Return a browser's saved games in format 2. Format 1 had room for one game only."""
    return stored | {"format": 2, "games": {"first": stored.get("record", "")}}
