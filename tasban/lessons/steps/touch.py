"""A picture to touch. Each pupil has their own, and so has the wall."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from tasban.lessons.pictures.picture import Controls, Picture
from tasban.lessons.steps.step import Learner, Step, Wall, ruled
from tasban.text import Words, _
from tasban.ui.markup import Child, el
from tasban.ui.screen import Screen


@dataclass(eq=False, kw_only=True)
class Touch(Step):
    touched: Picture
    say: Callable[[Words | str], Words]
    found: Words | None
    """What pupils should notice."""
    paper: Words | None
    """The task for a pencil, in place of the prompt."""

    def __post_init__(self) -> None:
        self.has_answer = self.found is not None

    def unseen(self) -> Child:
        return self._live(Screen(self.lang), settings={}, change=lambda _settings: None, seed=0)

    def _live(
        self,
        screen: Screen,
        settings: Mapping[str, int],
        change: Callable[[dict[str, int]], object],
        seed: int,
    ) -> Child:
        return self.touched.shown(Controls(self.say, screen, self.id, settings, change, seed))

    def _what_to_notice(self) -> Child:
        return el("p.tb-verdict", self.found)

    def work(self, learner: Learner) -> Child:
        def change(settings: dict[str, int]) -> None:
            learner.update(self, settings=settings)

        screen, seed = learner.screen, learner.rng(self.id).getrandbits(32)
        return [
            self._live(screen, learner.progress(self).settings, change, seed),
            self.has_answer
            and learner.sees(self)
            and screen.fold(f"found:{self.id}", _("What to notice"), self._what_to_notice),
        ]

    def on_wall(self, wall: Wall) -> Child:
        def change(settings: dict[str, int]) -> None:
            wall.settings[self.id] = settings

        drawn = self._live(wall.screen, wall.settings.get(self.id, {}), change, wall.seed)
        return [drawn, self.has_answer and wall.revealed and self._what_to_notice()]

    def lead_on_paper(self) -> Child:
        return el("p.tb-prompt", self.paper or _("This picture can be changed on a screen."))

    def on_paper(self, *, solved: bool) -> Child:
        still = self.touched.shown(Controls(self.say, with_numbers=solved))
        return [
            el("div.tb-figure", still),
            el("p", self.found) if solved else self.paper and ruled(),
        ]
