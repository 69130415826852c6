"""Widgets to compose with ipywidgets. The modules within are the anywidget host of every view."""

import sys

if sys.platform != "emscripten":  # An exported page has no ipywidgets.
    from tasban.widgets.pieces import Board, Chart, Odds, Payoff

__all__ = ["Board", "Chart", "Odds", "Payoff"]
