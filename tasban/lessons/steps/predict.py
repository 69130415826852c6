"""A guess that locks, and comes back with the result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from tasban.lessons.entries import (
    Prediction,
    Value,
)
from tasban.lessons.steps.step import Learner, Step, Wall, boxes, firsts, tally, values
from tasban.text import Child, Words, _, el


@dataclass(eq=False, kw_only=True)
class Predict(Step):
    choices: Sequence[Words]
    right: int | None
    stories: Sequence[Words] = ()
    """If there are some, each pupil reads one of them, and the wall compares the groups."""

    has_answer = takes_answers = True

    def phrases(self) -> list[Words]:
        return [self.prompt, *self.choices, *self.stories]

    def fit(self, value: Value) -> Value | None:
        return value if isinstance(value, Prediction) else None

    def _story(self, learner: Learner) -> str:
        if made := values(learner.entries(self), Prediction):
            return made[0].story
        stories = self.texts(self.stories) or ("",)
        return stories[(learner.room.seed + learner.room.pupil) % len(stories)]

    def work(self, learner: Learner) -> Child:
        story, screen = self._story(learner), learner.screen
        told = bool(story) and el("p.tb-prompt", self.shown(story))
        if made := values(learner.entries(self), Prediction):
            choice = el("span", self.shown(made[0].choice))
            locked = _("Your prediction is locked: {choice}", choice=choice)
            return [told, el("p.tb-verdict", locked, role="status")]
        if self.id in learner.room.pace.revealed:
            late = _("The predictions have been shown, so it is too late for this one.")
            return [told, el("p.tb-verdict", late, role="status")]
        picked, texts = learner.progress(self).picked, self.texts(self.choices)
        buttons = (
            screen.button(
                words,
                f"pick:{self.id}:{n}",
                partial(learner.update, self, picked=texts[n]),
                adds_up=True,
                aria_pressed=texts[n] == picked,
                data_first=n == 0,
            )
            for n, words in enumerate(self.choices)
        )
        lock = partial(learner.record, self, Prediction(picked, story)) if picked in texts else None
        locker = screen.button(
            _("Lock my prediction"), f"lock:{self.id}", lock, class_="tb-primary"
        )
        return [told, el("div.tb-options", buttons), el("div", locker)]

    def done(self, learner: Learner) -> bool:
        return super().done(learner) or self.id in learner.room.pace.revealed

    def hands(self, wall: Wall, *, marked: bool) -> Child:
        made, texts = firsts(wall.entries(self), Prediction), self.texts(self.choices)
        right = texts[self.right] if marked and self.right is not None else None

        def counted(group: Sequence[Prediction]) -> Child:
            counts = dict.fromkeys(texts, 0) | Counter(each.choice for each in group)
            return tally(counts, lambda choice: [self.shown(choice), choice == right and " ✓"])

        if not (self.stories and marked):
            return counted(made)
        return [
            [el("h3", self.shown(story)), counted([each for each in made if each.story == story])]
            for story in dict.fromkeys([*self.texts(self.stories), *(each.story for each in made)])
        ]

    def on_wall(self, wall: Wall) -> Child:
        # Shown early, the others' guesses would sway those who have not made theirs.
        return self.hands(wall, marked=False) if wall.revealed else boxes(self.choices)

    def in_results(self, wall: Wall) -> Child:
        return self.hands(wall, marked=True)

    def recalled(self, learner: Learner) -> Child:
        mine = [
            el("p", _("You predicted: {choice}", choice=el("b", self.shown(made.choice))))
            for made in values(learner.entries(self), Prediction)[:1]
        ]
        others = [
            el("p", _("Others read this instead: {story}", story=story))
            for story in self.stories
            if story.text(self.lang) != self._story(learner)
        ]
        return [el("p.tb-small", self.prompt), mine, others, self._truth()]

    def _truth(self) -> Child:
        return self.right is not None and el(
            "p", _("In fact: {choice}", choice=el("b", self.choices[self.right]))
        )

    def on_paper(self, *, solved: bool) -> Child:
        stories = [
            el("p", _("Half {n} of the class reads: {story}", n=n, story=s))
            for n, s in enumerate(self.stories, 1)
        ]
        return (
            [stories, self._truth()]
            if solved
            else [bool(stories) and el("p", _("Listen to how it ended.")), boxes(self.choices)]
        )

    def pretend(self, rng: Random, seed: int) -> Prediction:
        stories = self.texts(self.stories) or ("",)
        return Prediction(rng.choice(self.texts(self.choices)), rng.choice(stories))
