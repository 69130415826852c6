"""An event to colour in, on the grid of two dice."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product
from random import Random

from tasban.dice import FACES, OrderedThrow, happens
from tasban.engine import games
from tasban.lessons.entries import Answer, Misconception
from tasban.lessons.steps.marked import Marked
from tasban.lessons.steps.step import Learner, Wall
from tasban.text import Words, _, n_
from tasban.ui.games.drawing import tone_style
from tasban.ui.markup import Child, Element, el
from tasban.ui.parts.grids import grid

IGNORES_ORDER = _("Ignores order")


def _coloured(event: Callable[[OrderedThrow], object]) -> Element:
    """Draw the grid of two dice, with the squares of an event marked."""

    def cell(a: int, b: int) -> Element:
        return el("div", "●", style=tone_style("gain3")) if event((a, b)) else el("div.tb-blank")

    return grid(games.first_game(), cell)


@dataclass(eq=False, kw_only=True)
class Colour(Marked):
    """A task to colour the squares of an event, among the 36 throws of two dice."""

    event: Callable[[OrderedThrow], object]

    layout = "diagram"

    @cached_property
    def squares(self) -> set[str]:
        """The event's squares, each as its two faces: "25" is white 2 with yellow 5."""
        return {f"{a}{b}" for a, b in product(FACES, FACES) if happens(self.event, (a, b))}

    @property
    def key(self) -> tuple[str, ...]:
        return tuple(sorted(self.squares))

    def phrases(self) -> list[Words]:
        return [self.prompt, IGNORES_ORDER]

    def _marked(self, chosen: set[str]) -> Answer:
        """Mark some coloured squares, and notice if only their mirror images are missing."""
        wanted = self.squares
        ignores_order = chosen < wanted and chosen | {square[::-1] for square in chosen} == wanted
        return Answer(
            "squares",
            tuple(sorted(chosen)),
            self.key,
            chosen == wanted,
            Misconception("", IGNORES_ORDER.text(self.lang)) if ignores_order else None,
            missing=len(wanted - chosen),
            extra=len(chosen - wanted),
        )

    def marked_again(self, answer: Answer) -> Answer | None:
        """Mark a stored colouring again, or return None if the try was of another kind."""
        if answer.form != "squares":
            return None
        if not answer.given and answer.missing != len(answer.key):
            return replace(answer, right=False)  # Format 1 kept no squares of a wrong answer.
        return self._marked(set(answer.given))

    def controls(self, learner: Learner, last: Answer | None) -> Child:
        """Draw the grid with a button for each square, and the button that sends the colouring."""
        chosen = set(learner.progress(self).squares)

        def cell(a: int, b: int) -> Element:
            square = f"{a}{b}"
            return learner.screen.button(
                square in chosen and "●",
                f"square:{self.id}:{square}",
                partial(learner.update, self, squares=tuple(sorted(chosen ^ {square}))),
                adds_up=True,
                aria_pressed=square in chosen,
                aria_label=_("white {a}, yellow {b}", a=a, b=b),
                class_="tb-blank",
                data_key=square,
            )

        send = learner.screen.offer(
            f"answer:{self.id}", lambda: self.attempt(learner, self._marked(chosen))
        )
        count = n_("{n} square coloured", "{n} squares coloured", len(chosen))
        form = el("form.tb-row", self.submit(learner), el("span", count), **send)
        return [grid(games.first_game(), cell), form]

    def feedback(self, answer: Answer) -> Child:
        """Say what is amiss in a colouring, without telling which squares those are."""
        if answer.misconception:
            return _("The two dice are different: each square that you chose has a mirror image.")
        if answer.right:
            return super().feedback(answer)
        return _(
            "Squares still missing: {missing}. Squares that do not belong: {extra}.",
            missing=answer.missing,
            extra=answer.extra,
        )

    def in_results(self, wall: Wall) -> Child:
        """Draw the class's marks, and how many pupils coloured each square."""
        chosen = Counter(square for answer in wall.marks(self) for square in answer.given)

        def cell(a: int, b: int) -> Element:
            count = chosen[f"{a}{b}"]
            if self.event((a, b)):
                return el("div", el("b", count, "✓"), style=tone_style("gain3"))
            return el("div.tb-blank", count or None)

        caption = el("figcaption", _("How many pupils coloured each square"))
        return [super().in_results(wall), el("figure", caption, grid(games.first_game(), cell))]

    def solved(self) -> Child:
        return _coloured(self.event)

    def unsolved(self) -> Child:
        return _coloured(lambda _throw: False)

    def pretend(self, rng: Random, seed: int) -> Answer:
        """Return a pretend pupil's squares: the right ones, or just one order of each pair."""
        halved = {square for square in self.squares if square <= square[::-1]}
        return self._marked(rng.choice([self.squares, self.squares, halved]))
