"""An exported page fetches NumPy at its start if what it does leads there, whatever it says."""

import pytest
from notebooks_of_users import LESSON, write_notebook

from tasban.app.export.pruning.choosing import Pruning
from tasban.notebooks import Notebook

DECIDE = (
    "lesson.decide('d', 'Which?', 'game=tasban&held=55&left=4', why='', idea='a', feedback='b')"
)


@pytest.mark.parametrize(
    ("source", "uses_numpy"),
    [
        ("lesson.tell('simulate', 'We explore, and advise a friend.')", False),
        ("import numpy\nunused = numpy.ones(2)\nlesson.tell('a', 'b')", False),
        ("import numpy as arrays\nlesson.tell('a', str(arrays.ones(2).sum()))", True),
        ("from tasban import advise as a\nlesson.tell('a', str(a('game=tasban').value))", True),
        ("import tasban\nlesson.tell('a', str(tasban.advise('game=tasban').value))", True),
        ("import tasban\ntasban.rules('tasban')", False),
        (DECIDE, True),
    ],
)
def test_numpy_is_fetched_early_only_for_a_page_that_computes(source, uses_numpy, tmp_path):
    write_notebook(path := tmp_path / "mine.ipynb", LESSON, source, "lesson.tell('z', 'z')\nlesson")
    pruned, _opened = Pruning(Notebook(path, 0), tmp_path, is_homework=False).needed()
    assert pruned.uses_numpy == uses_numpy
