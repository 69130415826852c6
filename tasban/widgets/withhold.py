"""Keeping a lab-only cell's widgets off a published page, which asks a kernel for all it has."""

from collections.abc import Sequence
from typing import Any

from ipywidgets.embed import dependency_state
from ipywidgets.widgets.widget import Widget, widget_serialization


def _with_their_parts(ids: Sequence[str]) -> set[str]:
    """Return the ids of these widgets and of all that they contain."""
    widgets = [widget for widget in map(_widget, ids) if isinstance(widget, Widget)]
    if not widgets:  # `dependency_state` would mistake an empty list for a widget.
        return set()
    return set(dependency_state(widgets))


def _widget(model_id: str) -> Any:
    """Return the widget that has an id, by way of ipywidgets' own reading of references."""
    return widget_serialization["from_json"](f"IPY_MODEL_{model_id}", None)


def withhold(hidden: Sequence[str], shown: Sequence[str]) -> None:
    """Close the widgets that only hidden outputs hold."""
    for model_id in _with_their_parts(hidden) - _with_their_parts(shown):
        _widget(model_id).close()
