"""Widgets to compose with ipywidgets. The modules within are the anywidget host of every view."""

from tasban.widgets.pieces import Board, Chart, Odds, Payoff

__all__ = ["Board", "Chart", "Odds", "Payoff"]
