"""A file of rolls on a page. Its owner ticks what is dice, and nothing is added before that."""

from collections.abc import Callable, Sequence
from functools import partial

from tasban.dice import FACES
from tasban.lessons.entries import Trials
from tasban.lessons.experiments import sheet_preview
from tasban.lessons.experiments.repeats import was_exported, was_uploaded
from tasban.lessons.tables import Table
from tasban.rolls import notes
from tasban.rolls.blocks import Block, Dice
from tasban.rolls.candidates import MOST_VERDICTS
from tasban.rolls.choice import Choice, NamedDice
from tasban.rolls.text import read_file
from tasban.spreadsheets import letter
from tasban.spreadsheets.limits import time_limit
from tasban.text import InputError, Words, _, n_
from tasban.ui.markup import Child, Element, el
from tasban.ui.parts.picker import Part, picker
from tasban.ui.screen import Screen


class _Selection:
    """What the candidates that are ticked at one moment come to.

    That takes a pass over all their rows, so it is worked out once and not at every drawing.
    """

    def __init__(self, choice: Choice) -> None:
        self.candidates = choice.chosen
        self.label_columns = choice.label_columns()
        self.error: Words | None = None
        """Why the ticked cells cannot be added. If there is a reason, there are no dice."""
        self.apart: list[NamedDice] = []
        """The dice, with a name for each candidate."""
        self.together: list[NamedDice] = []
        """The same dice, pooled for one verdict."""
        try:
            self.apart = choice.dice(together=False)
            self.together = choice.dice(together=True)
        except InputError as error:
            self.error = error.words
        self.all_dice = Dice.together([part.dice for part in self.together])


class Upload:
    """An uploaded file, and which of its cells are ticked as dice."""

    @time_limit()
    def __init__(self, content: bytes) -> None:
        self._choice = Choice.surveyed(read_file(content))
        self._sheet = self._choice.candidates[0].block.sheet
        self._first_rows = sheet_preview.FIRST_ROWS
        self._last_selection = _Selection(self._choice)

    @property
    def _selection(self) -> _Selection:
        """What is ticked now, worked out again only if a tap has changed it."""
        if self._last_selection.candidates != self._choice.chosen:
            self._last_selection = _Selection(self._choice)
        return self._last_selection

    def _show_sheet(self, name: str) -> None:
        self._sheet = name

    def _show_more_rows(self) -> None:
        self._first_rows += sheet_preview.MORE_ROWS

    def _toggle(self, index: int) -> None:
        """Tick or untick a candidate, and turn to the sheet that it is on."""
        self._choice.toggle(index)
        self._show_sheet(self._choice.candidates[index].block.sheet)

    def _tick_all(self) -> None:
        self._choice.ticked = set(range(len(self._choice.candidates)))

    def _ticked_blocks(self) -> dict[int, Block]:
        """Return the ticked blocks of the sheet that is shown, by their indices."""
        blocks = {i: self._choice.candidates[i].block for i in sorted(self._choice.ticked)}
        return {index: block for index, block in blocks.items() if block.sheet == self._sheet}

    @time_limit()
    def _flip_row(self, row: int) -> None:
        """Take a row out of the blocks that have it, or else add it to the nearest ones."""
        blocks = self._ticked_blocks()
        distance = {
            index: min((abs(row - other) for other in block.rows), default=1)
            for index, block in blocks.items()
        }
        for index, block in blocks.items():
            if distance[index] == min(distance.values()):
                self._choice.mark(index, sorted({*block.rows} ^ {row}), block.columns)

    @time_limit()
    def _flip_column(self, column: int) -> None:
        """Take a column out of the blocks that have it, or else add it to the first."""
        blocks = self._ticked_blocks()
        having = [index for index, block in blocks.items() if column in block.columns]
        for index in having or [*blocks][:1]:
            block = blocks[index]
            columns = [other for other in block.columns if other != column]
            if not having:
                columns.append(column)
            # A tally's first column holds its faces, wherever that stands.
            self._choice.mark(index, block.rows, columns if block.is_tally else sorted(columns))
        if not blocks:
            self._choice.add_column(self._sheet, column)

    def _question(self, screen: Screen) -> Child:
        """Draw a tick box for each candidate, for a file that allows several readings."""
        choice = self._choice
        parts = []
        for index, candidate in enumerate(choice.candidates):
            place = notes.place(choice.file, candidate.block)
            title = el("bdi", candidate.heading) if candidate.heading else place
            where = bool(candidate.heading) and [el("br"), el("small", place)]
            parts.append(Part(title, [notes.contents(candidate), where], index in choice.ticked))
        question = _("Which of these are the dice? Tick each that is.")
        are_alike = len({candidate.block.form for candidate in choice.candidates}) == 1
        tick_all = screen.button(_("Tick all"), "reading:all", self._tick_all)
        return [
            picker(screen, "reading", question, parts, self._toggle),
            len(parts) > 2 and are_alike and el("div", tick_all),
        ]

    def _summary(self, trials_left: int, *, is_repeat: bool) -> Element:
        """Draw the ticked dice's count of each face, and any warning about adding them."""
        dice = self._selection.all_dice
        warnings = []
        if is_repeat:
            warnings.append(_("These same dice have been added already."))
        if len(dice.in_order) > trials_left:
            warnings.append(_("They are too many to keep in order, so only their counts are kept."))
        return el(
            "div.tb-column",
            Table([[_("face"), *FACES], [_("Total"), *dice.counts]]).draw(),
            [el("p.tb-verdict.tb-warn", warning, role="status") for warning in warnings],
        )

    def _is_repeat(self, batches: Sequence[Trials]) -> bool:
        """Return whether the ticked dice, or some of them, are among an experiment's trials."""
        parts = self._selection.apart
        if was_uploaded([self._selection.all_dice, *(part.dice for part in parts)], batches):
            return True
        return self._choice.is_our_export and was_exported(parts, batches)

    def _summary_and_buttons(
        self,
        screen: Screen,
        batches: Sequence[Trials],
        trials_left: int,
        confirm: Callable[[Sequence[NamedDice]], object],
    ) -> tuple[Child, list[Element]]:
        """Draw what the ticked cells come to, and the buttons that add them to the experiment."""
        selection = self._selection

        def button(label: Words, name: str, parts: Sequence[NamedDice]) -> Element:
            add = partial(confirm, parts) if parts else None
            return screen.button(label, f"upload:{name}", add, class_="tb-primary")

        if selection.error is not None:
            notice = bool(selection.candidates) and el("p.tb-notice", selection.error, role="alert")
            return notice, [button(_("Add these dice"), "add", [])]
        parts, total = selection.apart, sum(selection.all_dice.counts)
        is_repeat = self._is_repeat(batches)
        if len(parts) == 1 or self._choice.is_our_export:
            label = n_("Add this {n} die", "Add these {n} dice", total)
            buttons = [button(_("Add them again") if is_repeat else label, "add", parts)]
        else:
            buttons = [
                button(_("Add all {n}, for one verdict", n=total), "add", selection.together)
            ]
            if len(parts) <= MOST_VERDICTS:
                buttons.append(button(_("Add them, with a verdict for each"), "apart", parts))
        return self._summary(trials_left, is_repeat=is_repeat), buttons

    def _tools(self, screen: Screen) -> Child:
        """Draw the buttons that turn to another sheet, or split the dice by a column's labels."""
        choice = self._choice
        sheets = [
            screen.button(
                el("bdi", name),
                f"sheet-name:{number}",
                partial(self._show_sheet, name),
                aria_pressed=name == self._sheet,
            )
            for number, name in enumerate(choice.file.sheets)
        ]
        splits = [
            screen.button(
                _("Column {name} tells dice apart", name=letter(column)),
                f"split:{letter(column)}",
                partial(choice.split, column),
            )
            for column in self._selection.label_columns
        ]
        buttons = [*(sheets if len(sheets) > 1 else []), *splits]
        return bool(buttons) and el("div.tb-row.tb-tools", buttons)

    def draw(
        self,
        screen: Screen,
        batches: Sequence[Trials],
        trials_left: int,
        confirm: Callable[[Sequence[NamedDice]], object],
        cancel: Callable[[], object],
    ) -> Element:
        """Draw the file, with the buttons that add its dice or cancel.

        The experiment holds `batches` already, and has room for `trials_left` more trials in order.
        """
        choice = self._choice
        summary, buttons = self._summary_and_buttons(screen, batches, trials_left, confirm)
        chosen = [each for each in choice.chosen if each.block.sheet == self._sheet]
        taps = sheet_preview.Taps(self._flip_row, self._flip_column, self._show_more_rows)
        sheet = choice.file.sheets[self._sheet]
        instructions = _(
            "The marked cells count. Tap a column's letter or a row's number to switch it."
        )
        return el(
            "div.tb-card",
            [el("p.tb-verdict.tb-warn", note) for note in choice.file.notes],
            not choice.is_plain and self._question(screen),
            summary,
            el("div.tb-row", buttons, screen.button(_("Cancel"), "upload:cancel", cancel)),
            # Rows of our own export are real or virtual, which a tap would lose.
            not choice.is_our_export
            and [
                el("p", instructions),
                self._tools(screen),
                sheet_preview.draw(screen, sheet, chosen, self._first_rows, taps),
            ],
            data_key="upload",
        )
