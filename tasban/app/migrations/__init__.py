"""Bringing the rooms and the markbook of an earlier release up to date.

These steps work on rows and plain JSON, so they stay true when today's classes change.
"""
