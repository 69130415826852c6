"""A pupil who works through a lesson by tapping."""

from fractions import Fraction

from widgets import offered, press

from tasban.lessons import loading
from tasban.lessons.asking import Ask, Choose
from tasban.lessons.experiment import Experiment
from tasban.lessons.filling import Colour, Fill
from tasban.lessons.telling import Invent, Predict
from tasban.notebooks import Shelf

NUMBERS = [nb.name.removeprefix("lesson-") for nb in loading.course(Shelf(), "en")]


def lesson(number, lang="en"):
    return loading.find(Shelf(), str(number), lang)


def taps(step, *, right=True):
    """What a pupil does at a step: (action, fields) pairs."""
    name = step.id
    match step:
        case Predict():
            return [(f"pick:{name}:0", {}), (f"lock:{name}", {})]
        case Invent():
            return [(f"invent:{name}:{n % 3 % 2}", {}) for n in range(20)]
        case Experiment():
            return [(f"roll:{name}:{n}", {}) for n in (1, 10, 1000)]
        case Ask():
            miss = step.wrong[0].answer if step.wrong else step.question.answer * Fraction(1, 2)
            return [(f"answer:{name}", {"answer": str(step.question.answer if right else miss)})]
        case Choose():
            place = next(
                n for n, (wrong, _words) in enumerate(step._choices()) if (wrong is None) == right
            )
            return [(f"choose:{name}:{place}", {})]
        case Colour():
            squares = sorted(step.squares)
            chosen = squares[1:] if right else squares[:1]  # Follows the wrong try.
            return [(f"square:{name}:{square}:1", {}) for square in chosen] + [
                (f"answer:{name}", {})
            ]
        case Fill():
            return [
                (
                    f"answer:{name}",
                    {f"box{n}": str(b.answer * right) for n, b in enumerate(step.blanks)},
                )
            ]
    return [(f"enter:{name}", {})] if hasattr(step, "table") else []


def work(page, step, *, right=True):
    for action, fields in taps(step, right=right):
        press(page, action, **fields)
        assert page.notice is None, page.notice
    while page._view.get("wake") == 0:
        page._act(page.wake, optional=True)


def onward(page):
    press(page, [name for name in offered(page) if name.startswith("step:")][-1])
