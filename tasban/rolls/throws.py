"""Where a sheet could hold throws: columns of dice, under headings or without any."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice

from tasban.dice import FACES
from tasban.rolls import arithmetic
from tasban.rolls.blocks import GAME_SIZES, Block, Form
from tasban.rolls.cells import DICE, NUMERIC, WORDS, Kind, count_in, count_kinds, stem
from tasban.rolls.grid import Find, Grid
from tasban.rolls.summaries import split_off_summaries
from tasban.spreadsheets.limits import in_time

_ROWS_SAMPLED = 300
_FEW_ROWS = 6
_MOST_COLUMNS_COMPARED = 20


@dataclass
class _Table:
    """Rows with numbers, and the row of words that heads them, if there is one."""

    title: str
    headings: list[str] | None
    rows: list[int] = field(default_factory=list)

    def heading(self, column: int) -> str:
        return self.headings[column] if self.headings else ""


def find_throws(grid: Grid) -> list[Find]:
    tables = _tables(grid)
    return [find for table in in_time(tables) for find in _finds(grid, table)]


def _sections(grid: Grid) -> Iterator[tuple[list[int], list[int]]]:
    """Yield each run of rows with numbers, after the rows of words that come just before it."""
    has_numbers = cache(lambda kinds: count_kinds(kinds, NUMERIC) > 0)
    words: list[int] = []
    rows: list[int] = []
    for row, kinds in in_time(grid.kinds.items()):
        if has_numbers(kinds):
            rows.append(row)
        elif kinds.strip(Kind.BLANK):
            if rows:
                yield words, rows
                words, rows = [], []
            words.append(row)
    if rows:
        yield words, rows


def _tables(grid: Grid) -> list[_Table]:
    """Join the sections that nothing tells apart, such as those under a repeated heading."""
    tables: list[_Table] = []
    for words, rows in _sections(grid):
        previous = tables[-1] if tables else _Table("", None)
        numeric = [c for c, kind in enumerate(grid.kinds[rows[-1]]) if kind in NUMERIC]
        numeric = _dice_columns(grid, rows) or numeric
        heads = [row for row in words if _is_heading(grid, row, numeric, previous)]
        titles = [" ".join(filter(None, grid.sheet[row])) for row in words if row not in heads]
        headings = grid.sheet[heads[-1]] if heads else previous.headings
        # In a table with headings, a row of words alone is a pupil who threw nothing.
        title = titles[-1] if titles and (heads or not headings) else previous.title
        if not tables or headings != previous.headings or stem(title) != stem(previous.title):
            if len(tables) == 1 and heads and _is_title(grid, previous):
                tables.clear()
            tables.append(_Table(title, headings))
        tables[-1].rows += rows
    return tables


def _is_heading(grid: Grid, row: int, numeric: list[int], previous: _Table) -> bool:
    """Return whether a row of words heads some columns, as "Omid,absent" does not."""
    cells = grid.sheet[row]
    headed = [column for column in numeric if grid.kinds[row][column] in WORDS]
    # A title stands in the first column, and a column of labels may lack a heading.
    if 2 * len(headed) <= len(numeric) and (not headed or headed != numeric[1:]):
        return False
    labels = (c for c, cell in enumerate(cells) if cell and c not in numeric)
    return not previous.headings or all(cells[c] == previous.heading(c) for c in labels)


def _is_title(grid: Grid, table: _Table) -> bool:
    """Return whether the rows before the first headings are such as "Period,3"."""
    kinds = [grid.kinds[row] for row in table.rows]
    return not table.headings and all(
        count_kinds(row, WORDS) >= count_kinds(row, NUMERIC) and Kind.THROW not in row
        for row in kinds
    )


def _dice_columns(grid: Grid, rows: list[int], headings: list[str] | None = None) -> list[int]:
    """Return the columns in which at least half of the filled cells are dice.

    Columns such as "Die 1" and "Die 2" are judged together, so that none is lost to a slip.
    """
    series: dict[str | int, list[int]] = {}
    column_kinds = grid.column_kinds(rows)
    for column in range(grid.width):
        series.setdefault((headings and stem(headings[column])) or column, []).append(column)
    dice_columns = []
    for columns in series.values():
        kinds = "".join(column_kinds[column] for column in columns).replace(Kind.BLANK, "")
        if 0 < len(kinds) <= 2 * count_kinds(kinds, DICE):
            dice_columns += columns
    return sorted(dice_columns)


def _sample(grid: Grid, table: _Table) -> list[int]:
    """Return a table's first rows, without the few that are titles or totals.

    In a short table, those would outvote the throws on what a column holds.
    """
    first_rows = table.rows[:_ROWS_SAMPLED]
    with_dice = [row for row in first_rows if _is_mostly_dice(grid, row)]
    others = len(first_rows) - len(with_dice)
    are_few = others <= len(with_dice) / 2 or (with_dice and len(first_rows) < 5)
    return with_dice if are_few else first_rows


def _finds(grid: Grid, table: _Table) -> Iterator[Find]:
    sample = _sample(grid, table)
    columns = _dice_columns(grid, sample + table.rows[_ROWS_SAMPLED:], table.headings)
    numbering = _numbering(grid, table, sample, columns)
    groups = _groups(grid, table, sample, [c for c in columns if c != numbering])
    form = Form.THROWS if table.headings else Form.THROWS_WITHOUT_HEADINGS
    for group in groups:
        names = [table.heading(group[0]), *(table.heading(c) for c in group[1:][-1:])]
        heading = " … ".join(dict.fromkeys(names)) or table.title
        if table.title and table.headings and min(table.rows) > 3:
            heading = f"{table.title}: {heading}"
        rows, apart = _rows(grid, table, group)
        if len(rows) == 1 and not heading:
            heading = grid.label(rows[0], group[0])
        if rows:
            is_doubtful = _is_doubtful(grid, table, sample, group, numbering)
            yield Find(Block(grid.name, tuple(rows), tuple(group), form), heading, is_doubtful)
        for row in apart:
            label = grid.label(row, group[0])
            yield Find(Block(grid.name, (row,), tuple(group), form), label, is_doubtful=True)


def _is_mostly_dice(grid: Grid, row: int) -> bool:
    kinds = grid.kinds[row]
    return count_kinds(kinds, DICE) >= kinds.count(Kind.NUMBER) or Kind.THROW in kinds


def _numbering(grid: Grid, table: _Table, sample: list[int], columns: list[int]) -> int | None:
    """Return the first column of numbers, if all it does is count up by one."""
    rows = [row for row in table.rows[:_ROWS_SAMPLED] if row >= sample[0]]
    first = next(c for c, kind in enumerate(grid.kinds[rows[0]]) if kind in NUMERIC)
    cells = grid.cells((row for row in rows if grid.kinds[row][first] in NUMERIC), first)
    start = arithmetic.counts_up_from(cells)
    if start is None or (start != 1 and len(cells) < 5):
        return None
    # Two or three dice can fall so by luck.
    stems = [stem(table.heading(column)) for column in columns]
    is_in_series = stems.count(stem(table.heading(first))) > 1
    is_a_die = is_in_series and (table.headings or len(columns) in GAME_SIZES) and len(cells) < 5
    return None if is_a_die else first


def _groups(grid: Grid, table: _Table, sample: list[int], columns: list[int]) -> list[list[int]]:
    """Group the columns that stand together and whose headings differ only by a number."""
    all_kinds = grid.column_kinds(table.rows)
    usual = Counter(grid.kinds[row] for row in sample).most_common(1)[0][0]
    gaps, groups = 0, dict[tuple[int, str, bool], list[int]]()
    dice_columns = set(columns)
    for column, kinds in enumerate(all_kinds):
        gaps += not kinds.strip(Kind.BLANK)
        if column in dice_columns:
            is_beside_a_throw = Kind.THROW in usual and usual[column] == Kind.DIE
            key = gaps, stem(table.heading(column)), is_beside_a_throw
            groups.setdefault(key, []).append(column)
    if not 1 < len(columns) <= _MOST_COLUMNS_COMPARED:
        return list(groups.values())

    cells = {column: grid.cells(sample, column) for column in columns}
    kept: list[list[int]] = []
    for group in groups.values():
        earlier = [*chain.from_iterable(kept), *group[:-1]]
        stands_alone = len(group) == 1 or not table.headings
        if stands_alone and arithmetic.is_worked_out(cells[group[-1]], [cells[c] for c in earlier]):
            group.pop()
        odd = _odd_columns(group, cells)
        kept += filter(None, [[c for c in group if c not in odd], *([c] for c in odd)])
    return sorted(kept)


def _odd_columns(group: list[int], cells: dict[int, list[str]]) -> list[int]:
    """Return those of a group's columns that are unlike dice, while most of the others are like."""
    rows = zip(*(cells[column] for column in group), strict=True)
    if len(group) > 2 and all(list(row) == sorted(row) for row in rows):
        return []  # Where each throw is sorted, its first die is seldom high.
    odd = [c for c in group if arithmetic.is_unlike_a_die(cells[c], among=len(group))]
    return odd if 2 * len(odd) <= len(group) else []


def _rows(grid: Grid, table: _Table, group: list[int]) -> tuple[list[int], list[int]]:
    """Return the rows that hold a group's throws, and apart from them those that may not."""
    nearby = islice(table.rows if table.headings else grid.kinds, _ROWS_SAMPLED)
    has_whole_throws = any(Kind.THROW in grid.kinds[row] for row in nearby)

    @cache
    def is_throw(kinds: str) -> bool:
        """A row with a slip is a throw too, so that the slip is named."""
        within = "".join(kinds[column] for column in group)
        dice, filled = count_kinds(within, DICE), len(within) - within.count(Kind.BLANK)
        if count_kinds(within, WORDS) and 2 * dice < len(group):
            return False
        if has_whole_throws and set(within) & {*NUMERIC} == {Kind.DIE}:
            return dice > 2 or not count_kinds(kinds, WORDS)  # Not "Week 3" or "Page 1 of 1".
        return 0 < filled < 3 or 0 < filled <= 2 * dice

    rows = [row for row in in_time(table.rows) if is_throw(grid.kinds[row])]
    apart: list[int] = []
    if not table.headings and len(rows) > 1:
        rows, apart = _split_off_headings(grid, rows, group)
    rows, summaries = split_off_summaries(grid, rows, group)
    return rows, apart + summaries


def _split_off_headings(
    grid: Grid, rows: list[int], group: list[int]
) -> tuple[list[int], list[int]]:
    """Take out the rows that could be headings. Return the rest, and those in doubt."""
    top = [grid.sheet[rows[0]][column] for column in group]
    if arithmetic.counts_up_from(top) == 1:  # As in "Name,1,2,3".
        return rows[1:], rows[:1] if len(top) < 5 else []

    @cache
    def is_like_a_title(kinds: str) -> bool:  # As "Week 3" is.
        return (
            count_kinds(kinds, WORDS) > 0
            and count_kinds(kinds, NUMERIC) == kinds.count(Kind.DIE) == 1
        )

    titles = [row for row in in_time(rows) if is_like_a_title(grid.kinds[row])]
    if not titles or 2 * len(titles) > len(rows) or (len(group) == 1 and titles != rows[:1]):
        return rows, []
    return sorted({*rows} - {*titles}), titles if len(group) < 5 else []


def _is_doubtful(
    grid: Grid, table: _Table, sample: list[int], group: list[int], numbering: int | None
) -> bool:
    """Return whether a group might be no dice, or not all of them, even if it is the only one."""
    kinds = grid.column_kinds(sample)
    if any(Kind.THROW in kinds[column] for column in group):
        return False
    # Beside or under 0, 1, 2 and so on, small numbers are likely to be frequencies.
    if numbering is not None and count_in(grid.sheet[sample[0]][numbering]) != 1:
        numbering = None
    if table.heading(group[0]) and count_in(table.heading(group[0])) not in (None, 1):
        return True
    others = [line for c, line in enumerate(kinds) if c not in group and c != numbering]
    if len(group) == 1:
        has_other_numbers = any(2 * count_kinds(line, NUMERIC) > len(line) for line in others)
        has_labels = any(line.strip(Kind.BLANK) for line in others)
        is_odd = arithmetic.is_unlike_a_die(grid.cells(sample, group[0]))
        # Six labels may be the six faces, in words that we do not know.
        return has_other_numbers or (has_labels and (is_odd or len(sample) == len(FACES)))
    # Without headings, a few rows cannot show that a column is a group's number or a total.
    is_odd_size = len(group) not in GAME_SIZES and len(group) < 10
    return not table.headings and is_odd_size and len(sample) < _FEW_ROWS
