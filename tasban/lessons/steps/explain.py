"""An "explain why", in the pupil's own words. Only the teacher reads it."""

from dataclasses import dataclass
from functools import partial
from random import Random

from tasban.lessons.entries import Entry, Explanation, Value, printable
from tasban.lessons.steps.marked import saved_notice
from tasban.lessons.steps.step import Learner, Step, Wall, ruled_lines, values
from tasban.text import InputError, Words, _
from tasban.ui.markup import Child, Element, el
from tasban.ui.screen import Form

MOST_CHARACTERS, _MOST_TRIES = 600, 10


@dataclass(eq=False, kw_only=True)
class Explain(Step):
    """A question that pupils answer in their own words, which are not marked."""

    model: Words
    """One good answer."""

    has_answer = takes_answers = True
    layout = "question"

    def current_value(self, entry: Entry) -> Value | None:
        return entry.value if isinstance(entry.value, Explanation) else None

    def _send(self, learner: Learner, form: Form) -> None:
        """Store the pupil's text, unless it is empty, too long, or the same as their last."""
        # A browser counts a line's end once, and may send it as two characters.
        text = form["text"].replace("\r\n", "\n").strip()
        if len(text) > MOST_CHARACTERS:
            raise InputError(_("Keep it to {n} characters.", n=MOST_CHARACTERS))
        text = printable(text)
        if not text.strip():
            raise InputError(_("Write a sentence or two first."))
        if text == self._last_sent(learner):
            return
        if len(learner.entries(self)) >= _MOST_TRIES:
            raise InputError(_("That is as often as one answer can be changed."))
        learner.record(self, Explanation(text))

    def _last_sent(self, learner: Learner) -> str:
        sent = values(learner.entries(self), Explanation)
        return sent[-1].text if sent else ""

    def _model(self) -> Element:
        return el("div.tb-verdict.tb-column", el("h3", _("One good answer")), el("p", self.model))

    def work(self, learner: Learner) -> Child:
        """Draw the box to write in, or the model answer once the pupil may see that."""
        last = self._last_sent(learner)
        if learner.at_a_projector:
            return learner.screen.fold(f"model:{self.id}", _("Solution"), self._model)
        if learner.sees(self) and (last or learner.is_paced):
            pupils_words = bool(last) and el("p.tb-card.tb-own-words", last, dir="auto")
            return [pupils_words, self._model()]
        box = el(
            "textarea",
            last,
            name="text",
            value=last,
            rows=4,
            dir="auto",
            maxlength=MOST_CHARACTERS,
            aria_label=_("Your answer"),
            data_first=True,
        )
        return [
            el(
                "form.tb-column.tb-narrow",
                box,
                el("p.tb-small", _("This is not marked, and only your teacher may read it.")),
                el("div", el("button.tb-primary", _("Send"))),
                data_key=self.id,
                **learner.screen.offer_form(f"explain:{self.id}", partial(self._send, learner)),
            ),
            bool(last) and saved_notice(),
        ]

    def on_wall(self, wall: Wall) -> Child:
        """Draw the model answer once it is revealed. Pupils' own words never go on the wall."""
        return wall.revealed and self._model()

    def in_results(self, wall: Wall) -> Child:
        """List each pupil's latest text, under their alias."""
        latest = {entry.pupil: str(entry.value) for entry in wall.entries(self)}
        items = (
            el("li", el("b", wall.alias(pupil)), el("p.tb-own-words", text, dir="auto"))
            for pupil, text in sorted(latest.items())
        )
        return el("ul.tb-column", items)

    def on_paper(self, *, solved: bool) -> Child:
        return el("p", self.model) if solved else ruled_lines(3)

    def pretend(self, rng: Random, seed: int) -> Explanation:
        return Explanation(_("(A pretend pupil's own words.)").text(self.lang))
