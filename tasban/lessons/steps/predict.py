"""A guess that locks, and comes back with the result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from tasban.lessons.entries import Entry, Hands, Prediction, Value
from tasban.lessons.marking.wording import is_respelt, numbers_in
from tasban.lessons.steps.step import (
    Learner,
    Step,
    Wall,
    first_values,
    pick_then_send,
    tally,
    tick_boxes,
    values,
)
from tasban.text import Words, _
from tasban.ui.markup import Child, el
from tasban.ui.parts.counting_hands import count_boxes, hand_counts
from tasban.ui.screen import Form


@dataclass(eq=False, kw_only=True)
class Predict(Step):
    """A guess among some choices, which a pupil cannot change once it is sent."""

    choices: Sequence[Words]
    right: int | None
    stories: Sequence[Words] = ()
    """If there are some, each pupil reads one of them, and the wall compares the groups."""

    has_answer = takes_answers = True
    layout = "question"

    def phrases(self) -> list[Words]:
        return [self.prompt, *self.choices, *self.stories]

    def basis(self, value: Value) -> str:
        """Return the choice that will turn out right, since a prediction is about that."""
        return "" if self.right is None else self.choices[self.right].text(self.lang)

    def current_value(self, entry: Entry) -> Value | None:
        """Return a stored prediction, unless an edit has changed the numbers or what is right."""
        value = entry.value
        if not isinstance(value, Prediction | Hands):
            return None
        if numbers_in(entry.question) != numbers_in(self.question):
            return None
        was_right, right = entry.basis, self.basis(value)
        if not was_right or not right or was_right == right:
            return value
        is_mended = was_right not in self.texts(self.choices) and is_respelt(was_right, right)
        return value if is_mended else None

    @property
    def _story_texts(self) -> tuple[str, ...]:
        """The story of each group of pupils. Without stories there is one group, with no text."""
        return self.texts(self.stories) or ("",)

    def _story(self, learner: Learner) -> str:
        """Return the story that a pupil reads, which stays the same once they have predicted."""
        if predictions := values(learner.entries(self), Prediction):
            return predictions[0].story
        stories = self._story_texts
        return stories[(learner.room.seed + learner.room.pupil) % len(stories)]

    def _hands_form(self, learner: Learner) -> Child:
        """Draw the form for a show of hands, with a row of boxes for each story's group."""
        stories, texts = self._story_texts, self.texts(self.choices)

        def count(form: Form) -> None:
            typed = [form[f"hands{s}-{n}"] for s in range(len(stories)) for n in range(len(texts))]
            counts = hand_counts(typed)
            for at, story in enumerate(stories):
                group_counts = counts[at * len(texts) : (at + 1) * len(texts)]
                learner.record(self, Hands(texts, group_counts, story))

        groups = (
            [
                bool(story) and el("h3", _("Half {n} of the class", n=at + 1)),
                count_boxes(f"hands{at}-", self.choices),
            ]
            for at, story in enumerate(stories)
        )
        return el(
            "form.tb-column",
            el("p", _("Ask for a show of hands, and type in the counts.")),
            bool(self.stories)
            and el("p.tb-small", _("Tell each half its ending from the key, quietly.")),
            groups,
            el("div", el("button.tb-primary", _("Lock the predictions"))),
            data_key=self.id,
            **learner.screen.offer_form(f"hands:{self.id}", count),
        )

    def work(self, learner: Learner) -> Child:
        """Draw the choices, or the locked prediction. A projector gets a show of hands instead."""
        entries = learner.entries(self)
        if values(entries, Hands):
            recount = partial(learner.room.withdraw, entries)
            again = learner.screen.button(_("Count again"), f"recount:{self.id}", recount)
            return [self._tallies(entries, marked=False), el("div", again)]
        if learner.at_a_projector and not entries:
            return self._hands_form(learner)
        story = self._story(learner)
        story_text = bool(story) and el("p.tb-prompt", self.with_markup(story))
        if predictions := values(entries, Prediction):
            choice = el("span", self.with_markup(predictions[0].choice))
            locked = _("Your prediction is locked: {choice}", choice=choice)
            return [story_text, el("p.tb-verdict", locked, role="status")]
        if self.id in learner.room.pace.revealed:
            late = _("The predictions have been shown, so it is too late for this one.")
            return [story_text, el("p.tb-verdict", late, role="status")]
        choices = dict(zip(self.texts(self.choices), self.choices, strict=True))

        def lock(choice: str) -> None:
            learner.record(self, Prediction(choice, story))

        return [story_text, pick_then_send(learner, self, choices, _("Lock my prediction"), lock)]

    def _tallies(self, entries: Sequence[Entry], *, marked: bool) -> Child:
        """Draw the votes. If `marked`, tick the right choice and give each story its own tally."""
        votes, texts = Counter(first_values(entries, Prediction)), self.texts(self.choices)
        for hands in values(entries, Hands):
            for choice, count in zip(hands.choices, hands.counts, strict=True):
                votes[Prediction(choice, hands.story)] += count
        right = texts[self.right] if marked and self.right is not None else None

        def tally_for(story: str | None = None) -> Child:
            counts = dict.fromkeys(texts, 0)
            for each, count in votes.items():
                if story in (None, each.story):
                    counts[each.choice] = counts.get(each.choice, 0) + count
            return tally(
                counts, lambda choice: [self.with_markup(choice), choice == right and " ✓"]
            )

        if not (self.stories and marked):
            return tally_for()
        stories = dict.fromkeys([*self.texts(self.stories), *(each.story for each in votes)])
        return [
            el("div.tb-column", el("h3", self.with_markup(story)), tally_for(story))
            for story in stories
        ]

    def hands(self, wall: Wall, *, marked: bool) -> Child:
        """Draw the class's predictions, with the right choice ticked if `marked`."""
        return self._tallies(wall.entries(self), marked=marked)

    def on_wall(self, wall: Wall) -> Child:
        # Shown early, the others' guesses would sway those who have not made theirs.
        return self.hands(wall, marked=False) if wall.revealed else tick_boxes(self.choices)

    def in_results(self, wall: Wall) -> Child:
        return self.hands(wall, marked=True)

    def recalled(self, learner: Learner) -> Child:
        """Draw a pupil's prediction beside the truth, for the lesson's result."""
        entries = learner.entries(self)
        if values(entries, Hands):
            return [el("p.tb-small", self.prompt), self._tallies(entries, marked=True)]
        mine = [
            el(
                "p",
                _("You predicted: {choice}", choice=el("b", self.with_markup(prediction.choice))),
            )
            for prediction in values(entries, Prediction)[:1]
        ]
        others = [
            el("p", _("Others read this instead: {story}", story=story))
            for story in self.stories
            if story.text(self.lang) != self._story(learner)
        ]
        return [el("p.tb-small", self.prompt), mine, others, self._truth()]

    def _truth(self) -> Child:
        """Say which choice turned out right, if one does."""
        return self.right is not None and el(
            "p", _("In fact: {choice}", choice=el("b", self.choices[self.right]))
        )

    def on_paper(self, *, solved: bool) -> Child:
        """Draw the choices to tick. Only the key has the stories, which the teacher tells."""
        stories = [
            el("p", _("Half {n} of the class reads: {story}", n=n, story=story))
            for n, story in enumerate(self.stories, 1)
        ]
        if solved:
            return [stories, self._truth()]
        return [bool(stories) and el("p", _("Listen to how it ended.")), tick_boxes(self.choices)]

    def pretend(self, rng: Random, seed: int) -> Prediction:
        return Prediction(rng.choice(self.texts(self.choices)), rng.choice(self._story_texts))
