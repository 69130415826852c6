"""Steps answered on a picture: a grid to colour in, and a table or tree to fill in."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from random import Random

from tasban.dice import FACES, Throw
from tasban.exercises.questions import Question, Wrong
from tasban.games import GAMES
from tasban.games.drawing import tone_style
from tasban.lessons.asking import Checked, answer_box, submit
from tasban.lessons.diagrams import Blank, Cell, Table, Tree, plain
from tasban.lessons.room import Data
from tasban.lessons.step import Seat
from tasban.text import Child, Element, InputError, Words, _, el, n_
from tasban.text.prose import number_words
from tasban.ui.page import Form
from tasban.ui.working import grid


def dice_grid(cell: Callable[[int, int], Child]) -> Element:
    return grid(GAMES["tasban"], cell)


def coloured_grid(event: Callable[[Throw], object]) -> Element:
    def cell(a: int, b: int) -> Element:
        return el("div", "●", style=tone_style("gain3")) if event((a, b)) else el("div.tb-blank")

    return dice_grid(cell)


@dataclass(eq=False, kw_only=True)
class Colour(Checked):
    event: Callable[[Throw], object]

    @cached_property
    def squares(self) -> set[str]:
        return {f"{a}{b}" for a, b in product(FACES, FACES) if self.event((a, b))}

    def _marked(self, chosen: set[str]) -> Data:
        wanted = self.squares
        return {
            "right": chosen == wanted,
            "missing": len(wanted - chosen),
            "extra": len(chosen - wanted),
            "one_order": chosen < wanted and chosen | {square[::-1] for square in chosen} == wanted,
        }

    def controls(self, seat: Seat, last: Data | None) -> Child:
        chosen = set(seat.room.note(f"{self.id}:squares") or [])

        def cell(a: int, b: int) -> Element:
            square = f"{a}{b}"
            return seat.page.button(
                "●" * (square in chosen),
                f"square:{self.id}:{square}:{int(square not in chosen)}",
                partial(seat.room.set_note, f"{self.id}:squares", sorted(chosen ^ {square})),
                aria_pressed=square in chosen,
                aria_label=_("white {a}, yellow {b}", a=a, b=b),
                class_="tb-blank",
                data_key=square,
            )

        send = seat.page.offer_form(
            f"answer:{self.id}", lambda _form: self.attempt(seat, self._marked(chosen))
        )
        count = n_("{n} square coloured", "{n} squares coloured", len(chosen))
        return [dice_grid(cell), el("form.tb-row", submit(seat, self), el("span", count), **send)]

    def feedback(self, attempt: Data) -> Child:
        if attempt["one_order"]:
            return _("The two dice are different: each square that you chose has a mirror image.")
        if attempt["right"]:
            return super().feedback(attempt)
        return _(
            "Squares still missing: {missing}. Squares that do not belong: {extra}.",
            missing=attempt["missing"],
            extra=attempt["extra"],
        )

    def idea(self, attempt: Data) -> Words | str:
        return _("Ignores order") if attempt.get("one_order") else super().idea(attempt)

    def solved(self) -> Child:
        return coloured_grid(self.event)

    def on_paper(self, *, solved: bool) -> Child:
        return (
            [self.solved(), el("p", self.solution)]
            if solved
            else coloured_grid(lambda _throw: False)
        )

    def pretend(self, rng: Random, seed: int) -> Data:
        halved = {square for square in self.squares if square <= square[::-1]}
        return self._marked(rng.choice([self.squares, self.squares, halved]))


@dataclass(eq=False, kw_only=True)
class Fill(Checked):
    """Its known wrong answers are those of all its blanks, in their order."""

    diagram: Table | Tree
    say: Callable[[str], Words]

    @cached_property
    def blanks(self) -> list[Blank]:
        return [cell for cell in self.diagram.cells() if isinstance(cell, Blank)]

    def _draw(self, blank: Callable[[int, Words], Child] | None) -> Element:
        def show(cell: Cell, name: Words) -> Child:
            if isinstance(cell, Blank):
                return blank(self.blanks.index(cell), name) if blank else el("b", plain(cell, name))
            return self.say(cell) if isinstance(cell, str) else plain(cell, name)

        return el("div.tb-scroll", self.diagram.draw(show))

    def _marked(self, typed: list[str], lang: str, *, blind: bool = False) -> Data:
        if not all(text.strip() for text in typed):
            raise InputError(_("Fill in every box."))
        rights, known, before = [], None, 0
        for blank, text in zip(self.blanks, typed, strict=True):
            kind = blank.kind or ("count" if isinstance(blank.answer, int) else "chance")
            mark = Question("", blank.answer, wrong=blank.wrong, kind=kind).mark(
                text, lang, blind=blind
            )
            rights.append(mark.right)
            if known is None and mark.wrong is not None:
                known = before + mark.wrong
            before += len(blank.wrong)
        return {"boxes": typed, "rights": rights, "right": all(rights), "wrong": known}

    def controls(self, seat: Seat, last: Data | None) -> Child:
        marking = last and seat.sees(self)

        def box(index: int, name: Words) -> Child:
            typed = last["boxes"][index] if last else ""
            sign = (
                last
                and marking
                and (
                    el("b", "✓", role="img", aria_label=_("Right"))
                    if last["rights"][index]
                    else el("b", "✗", role="img", aria_label=_("Try again"))
                )
            )
            return el(
                "span.tb-box",
                answer_box(f"box{index}", name, typed, f"{seat.room.seed}:{self.id}:{index}"),
                sign or None,
            )

        def answer(form: Form) -> None:
            typed = [form[f"box{index}"] for index in range(len(self.blanks))]
            self.attempt(seat, self._marked(typed, seat.page.lang, blind=not seat.sees(self)))

        sent = seat.page.offer_form(f"answer:{self.id}", answer)
        return el(
            "form.tb-column",
            self._draw(box),
            el("div", submit(seat, self)),
            data_key=self.id,
            **sent,
        )

    def solved(self) -> Child:
        return self._draw(None)

    def on_paper(self, *, solved: bool) -> Child:
        if solved:
            return [self.solved(), el("p", self.solution)]
        return self._draw(lambda _index, _name: el("span.tb-gap"))

    def wrong_answer(self, wrong: Wrong) -> Child:
        return number_words(wrong.answer)

    def pretend(self, rng: Random, seed: int) -> Data:
        typed = [
            rng.choice([b.answer] * 4 + [wrong.answer for wrong in b.wrong]) for b in self.blanks
        ]
        return self._marked(list(map(str, typed)), "en")
