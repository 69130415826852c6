"""Whether a statement that has run leads a page to NumPy, which is then fetched with the page.

A wrong answer only costs time, since a page that meets NumPy unexpectedly fetches it then.
"""

from collections.abc import Iterable
from types import ModuleType

import tasban
from tasban.app.export.browser import session_of
from tasban.app.export.pruning.reach import Reach, submodule
from tasban.engine.position import Move
from tasban.lessons import Rerolls, straying
from tasban.lessons.steps.choose import Choose
from tasban.lessons.steps.contest import Contest
from tasban.ui.pages.guide import GuideView

_COMPUTING = (
    tasban.advise,
    tasban.dice_game,
    tasban.simulate,
    tasban.tournament,
    Rerolls,
    straying,
)


def _leads_to_numpy(value: object) -> bool:
    """Return whether a value is NumPy's, or is a function, step or view that solves a game."""
    if isinstance(value, Choose):
        return isinstance(value.answer, Move)  # A solver has chosen that move.
    if isinstance(value, Contest) or any(value is each for each in _COMPUTING):
        return True
    if session := session_of(value):
        return not isinstance(session.view, GuideView)
    module = value.__name__ if isinstance(value, ModuleType) else type(value).__module__
    return module.partition(".")[0] == "numpy"


def uses_numpy(reach: Reach, results: Iterable[object]) -> bool:
    """Return whether a statement needs NumPy, by what it could reach and what it gave.

    `results` are the views that it showed and the steps that it added.
    """
    values = [*reach.values.values(), *results]
    if id(tasban) in reach.values:  # The walk does not go on from `tasban` to `tasban.advise`.
        values += [value for name, value in vars(tasban).items() if submodule(name) in reach.places]
    return any(map(_leads_to_numpy, values))
