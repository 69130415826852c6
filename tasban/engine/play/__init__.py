"""Whole games: records, bots, review and tournaments."""
