"""An idea by its name, as a textbook would box it."""

from dataclasses import dataclass, replace

from tasban.lessons.steps.step import Step
from tasban.text import Words
from tasban.ui.markup import Child, el


@dataclass(eq=False, kw_only=True)
class Define(Step):
    """A definition: a term, its meaning and its formulas in a box, with an example under it."""

    term: Words
    formulas: list[Words]
    example: Words | None

    def lead(self) -> Child:
        """Draw the definition in its box, with the picture and the example under it."""
        box = el(
            "div.tb-definition.tb-column",
            el("h2", self.term),
            el("p.tb-prompt", self.prompt),
            (el("p.tb-law", formula) for formula in self.formulas),
        )
        return [box, self.picture and el("div.tb-figure", self.picture), self._example()]

    def _example(self) -> Child:
        return self.example and el("p.tb-prompt", self.example)

    def lead_on_paper(self) -> Child:
        # The example may be the answer to an earlier task on the same sheet.
        return replace(self, example=None).lead()

    def on_paper(self, *, solved: bool) -> Child:
        """Draw the example, which only the key has."""
        return solved and self._example()
