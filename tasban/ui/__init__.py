"""Markup, formulas, the view protocol, charts and pages. Nothing here knows its host."""
