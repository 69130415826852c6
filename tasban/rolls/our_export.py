"""An experiment's own export, whose columns we know."""

from collections import Counter
from collections.abc import Iterator

from tasban.dice import FACES
from tasban.rolls.blocks import Block, Dice, read_block, read_count
from tasban.rolls.cells import count_in, dice_in
from tasban.spreadsheets import Sheet
from tasban.spreadsheets.limits import in_time


def is_our_export(sheet: Sheet) -> bool:
    """Return whether a sheet's first row has the headings that an experiment's export writes."""
    return set(next(iter(sheet.values()))) >= {"trial", "source", "size", "result"}


def exported_dice(name: str, sheet: Sheet) -> Iterator[tuple[Block, str, bool, Dice]]:
    """Yield the block, the name, whether it is virtual, and the dice of each die in an export."""
    heading_row, headings = next(iter(sheet.items()))
    column = {heading: index for index, heading in enumerate(headings)}
    dice_columns = tuple(index for heading, index in column.items() if heading.startswith("die"))
    rows_by_die: dict[tuple[bool, str], list[int]] = {}
    for row, cells in in_time(sheet.items()):
        if row != heading_row:
            die_name = cells[column["name"]].removeprefix("'") if "name" in column else ""
            rows_by_die.setdefault((cells[column["source"]] == "virtual", die_name), []).append(row)

    for (is_virtual, die_name), rows in sorted(rows_by_die.items(), key=lambda item: item[0][0]):
        tallied: Counter[str] = Counter()
        for row in in_time(rows):
            cells = sheet[row]
            if count_in(cells[column["size"]]) == 1 and not any(cells[c] for c in dice_columns):
                count = read_count(sheet, row, column["count"]) if "count" in column else 1
                tallied[dice_in(cells[column["result"]])] += count
        throws = read_block(sheet, Block(name, tuple(rows), dice_columns)).throws
        dice = Dice(throws, tuple(tallied[str(face)] for face in FACES))
        yield (
            Block(name, tuple(rows), (*dice_columns, column["result"])),
            die_name,
            is_virtual,
            dice,
        )
