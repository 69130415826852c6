"""Telling a student how an exercise stands, in a sentence and not in a traceback."""

from collections.abc import Callable
from traceback import StackSummary, walk_tb
from typing import NoReturn


class NotDone(BaseException):
    """A cell has reached an exercise that the student has not done yet.

    It is no `Exception`, so that a solver or a tournament never reports it as a fault in the rules.
    """

    @property
    def explanation(self) -> str:
        return f"This cell waits for exercise {self}. Run it again when that is done."

    def _render_traceback_(self) -> list[str]:
        """Return the lines that IPython shows in place of a traceback."""
        return [self.explanation]


def todo(exercise: str) -> NoReturn:
    """Stand where a student's code will go, and stop the cell with one line if it gets there.

    Args:
        exercise: The exercise's number, such as "2.1".

    Raises:
        NotDone: Always. A notebook shows it as a sentence, and `check` as "not done yet".

    Examples:
        >>> @check("2.1")
        ... def _():
        ...     todo("2.1")
        ○ Exercise 2.1 is not done yet.
    """
    raise NotDone(exercise)


def _explanation(error: Exception, test: Callable[[], object]) -> str:
    """Say why a check failed: its assert's message, or the student's error and its line."""
    if isinstance(error, AssertionError) and str(error):
        return str(error)
    message = f"{type(error).__name__}: {error}"
    in_notebook = [
        (frame, line)
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_globals is test.__globals__
    ]
    # The first is the test's own frame.
    if frames := StackSummary.extract(iter(in_notebook[1:])):
        message += f"\n  in {frames[-1].name}: {frames[-1].line}"
    if "NoneType" in message:
        message += "\n  Does your function `return` its result?"
    if isinstance(error, NameError):
        message += "\n  Is it spelt right, and have you run the cells above?"
    return message


def check(exercise: str) -> Callable[[Callable[[], object]], None]:
    """Run the decorated test at once, and print the message of the first `assert` that fails.

    Args:
        exercise: The number of the exercise that is checked, such as "2.1".

    Examples:
        >>> @check("1.1")
        ... def _():
        ...     assert 7 / 6 <= 1, "A chance is at most 1."
        ✗ Exercise 1.1 is not right yet. A chance is at most 1.
    """

    def run(test: Callable[[], object]) -> None:
        try:
            test()
        except NotDone as undone:
            why = "is not done yet" if str(undone) == exercise else f"needs exercise {undone} first"
            print(f"○ Exercise {exercise} {why}.")
        except Exception as error:
            print(f"✗ Exercise {exercise} is not right yet. {_explanation(error, test)}")
        else:
            print(f"✓ Exercise {exercise} is right.")

    return run
