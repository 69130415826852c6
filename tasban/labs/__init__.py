"""What a lab's notebook is written with. docs/labs.md is the guide."""

from tasban.labs.checks import check, todo
from tasban.labs.lines import plot

__all__ = ["check", "plot", "todo"]
