"""A small file cannot take much memory or time, and our own reader of xlsx reads as others do."""

import datetime
import gc
import io
import itertools
import tracemalloc
import weakref
import zipfile

import openpyxl
import pytest
import xlsxwriter
from costly_files import (
    COSTLY,
    ROW,
    THROW,
    far_cells,
    many_headings,
    many_tallies,
    parts,
    row_of,
    understated,
    xlsx,
    zipped,
)
from learning import alone, lesson
from widgets import offered, press, text

from tasban.app.cli import main
from tasban.app.markbook.dropped import from_upload
from tasban.lessons.experiments.upload import Upload
from tasban.rolls import blocks
from tasban.rolls.choice import Choice
from tasban.rolls.text import read_file
from tasban.spreadsheets import UNSAVED, limits
from tasban.text import InputError


def sheets(content):
    return read_file(content).sheets


def outcome_and_megabytes(read, content):
    sheets(xlsx()), sheets(b"5")  # Imports are not the file's doing.
    tracemalloc.start()
    try:
        try:
            outcome = read(content)
        except InputError as error:
            outcome = str(error)
        return outcome, tracemalloc.get_traced_memory()[1] / 10**6
    finally:
        tracemalloc.stop()


@pytest.fixture
def ticks(monkeypatch):
    """Each look at a clock takes a millisecond, so the time limit is a count of steps."""
    clock = itertools.count(1, 0.001).__next__
    monkeypatch.setattr(limits, "_clock", clock)
    monkeypatch.setattr(limits, "monotonic", clock)


@pytest.mark.parametrize(
    ("make", "rows"),
    [
        (lambda: far_cells(2000), 2000),
        (lambda: xlsx(f'<row r="1048576">{THROW}</row>', sheets=100), 100),
        (lambda: xlsx(styles=f"<cellXfs>{'<xf/>' * 50_000}</cellXfs>"), 1),
        (lambda: xlsx(strings="<si><t>the same</t></si>" * 50_000), 1),
        (lambda: xlsx(f"{ROW}<row>{'<c/>' * 100_000}</row>"), 1),
        (COSTLY["one cell of 45 MB"], 2),
    ],
)
def test_what_fills_no_cell_takes_neither_memory_nor_steps(make, rows, ticks):
    found, megabytes = outcome_and_megabytes(sheets, make())
    assert sum(map(len, found.values())) == rows
    assert megabytes < 5


def test_a_far_row_takes_no_steps_to_guess(ticks):
    choice = Choice.surveyed(read_file(xlsx(f'<row r="1048576">{THROW}</row>')))
    assert choice.chosen[0].block.rows == (1048576,)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: understated(xlsx(" " * 60_000_000)), "cannot be read"),
        (lambda: understated(zipped(parts(" " * 20_000_000), zipfile.ZIP_BZIP2)), "cannot be read"),
        (lambda: xlsx(" " * 1_000_000, sheets=51), "50 MB"),
        (lambda: xlsx(f'<row a="{"x" * 20_000_000}"/>'), "cannot be read"),
        (lambda: xlsx("<a>" * 500_000 + "</a>" * 500_000), "cannot be read"),
        (lambda: xlsx("".join(f"<a{n}/>" for n in range(200_000))), "cannot be read"),
        (lambda: xlsx(f'<row r="{10**12}">{THROW}</row>'), "cannot be read"),
        (lambda: xlsx('<row><c r="XFE1"><v>5</v></c></row>'), "cannot be read"),
        (lambda: zipped(parts() | dict.fromkeys(map(str, range(20_000)), "")), "too much"),
        (COSTLY["entities"], "cannot be read"),
        (COSTLY["20,000 sheets"], "100 sheets"),
        (lambda: b"5-" * 500_000, "Row 1 is too long"),
    ],
)
def test_a_file_is_refused_before_it_takes_the_memory(make, message):
    refusal, megabytes = outcome_and_megabytes(Upload, make())
    assert message in refusal
    assert megabytes < 10


@pytest.mark.parametrize(
    "make",
    [
        lambda: xlsx(strings="".join(f"<si><t>{n}</t></si>" for n in range(50_000))),
        lambda: xlsx("".join(row_of(*range(n, n + 50)) for n in range(0, 50_000, 50))),
        lambda: b"5,\n" * 5000 + b"5," * 100,
        lambda: b"5," * 100 + b"\n5," * 5000,
        lambda: "\n".join(f"5 {n}a {n}b {n}c {n}d {n}e" for n in range(10_000)).encode(),
    ],
)
def test_what_is_kept_counts_against_the_memory(make, monkeypatch):
    monkeypatch.setattr(limits, "MOST_KEPT_MEGABYTES", 1)
    refusal, megabytes = outcome_and_megabytes(sheets, make())
    assert "too much" in refusal
    assert megabytes < 4


def test_too_many_dice_are_no_reason_to_try_another_reading(monkeypatch):
    monkeypatch.setattr(blocks, "MOST_DICE", 10)
    throws = b"d1,d2,d3,d4,d5,d6\n" + b"5,5,6,1,2,3\n" * 9
    tally = b"\nFace,Count\n1,30\n2,20\n3,10\n4,10\n5,20\n6,30"
    with pytest.raises(InputError, match="limit of 10 dice"):
        Choice.surveyed(read_file(throws + tally))


@pytest.mark.parametrize(
    "make", [lambda: many_tallies(5000), lambda: many_headings(9000), lambda: b"ab\n" * 50_000]
)
def test_the_page_and_the_command_stop_at_the_time_limit(make, ticks, tmp_path, capsys):
    page = alone(lesson(8), "ours")
    press(page, "source:ours:file")
    press(page, "file:ours", upload=make())
    assert "takes too long" in text(page)
    press(page, "file:ours", upload=b"556123")
    assert "upload:add" in offered(page)
    (file := tmp_path / "slow.csv").write_bytes(make())
    assert main(["rolls", str(file)]) == 2
    assert "takes too long" in capsys.readouterr().err


def test_a_workbook_stops_at_the_time_limit(ticks, monkeypatch):
    monkeypatch.setattr(limits, "MOST_SECONDS", 0.1)
    with pytest.raises(InputError, match="takes too long"):
        sheets(xlsx(" " * 10_000_000))


def test_a_value_that_two_pieces_of_the_file_share_is_read_whole():
    for padding in range(32_500, 32_700, 3):
        content = xlsx(" " * padding + row_of("5.56123E+05"))
        assert sheets(content) == {"S0": {1: ["556123"]}}


def test_a_closed_page_frees_its_file_without_the_collector():
    page = alone(lesson(8), "ours")
    press(page, "source:ours:file")
    gc.disable()  # The room runs it rarely.
    try:
        press(page, "file:ours", upload=b"556123\n556127")
        upload = weakref.ref(page.view._uploads["ours"])
        del page
        assert upload() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_the_markbook_unpacks_no_more_than_a_zip_states(method):
    content = understated(zipped({"a.txt": " " * 30_000_000}, method))
    dropped, megabytes = outcome_and_megabytes(lambda own: from_upload("a.zip", own), content)
    assert "damaged" in str(dropped.unread[0].reason)
    assert megabytes < 5


def test_the_markbook_does_not_list_a_zip_of_countless_files():
    content = zipped(
        {"in.zip": zipped(dict.fromkeys(map(str, range(30_000)), ""), zipfile.ZIP_STORED)}
    )
    refusal, megabytes = outcome_and_megabytes(lambda own: from_upload("a.zip", own), content)
    assert "2,000 files" in refusal
    assert megabytes < 10


VALUES = [
    5,
    5.5,
    556123.0,
    1e20,
    -3,
    True,
    "W",
    " ۵ ",
    "a & <b>",
    datetime.datetime(2024, 3, 5, 9, 1),
]
VALUES += [datetime.date(1900, 1, 5), datetime.time(5, 6), None, "=1+1"]


def by_xlsxwriter(**options):
    with xlsxwriter.Workbook(
        out := io.BytesIO(), {"default_date_format": "d/m", **options}
    ) as book:
        book.add_chartsheet().set_chart(chart := book.add_chart({"type": "line"}))
        chart.add_series({"values": "=Sheet1!$A$1:$A$2"})
        sheet = book.add_worksheet("Sheet1")
        sheet.write_row(2, 1, VALUES)
        sheet.write_rich_string(4, 0, "556", book.add_format({"bold": True}), "123")
        sheet.write_formula(4, 1, "=2+3", None, 5)
        sheet.write_formula(4, 2, '="W"', None, "W")
        sheet.write(4, 3, 4, book.add_format({"num_format": '0 "days"'}))
    return out.getvalue()


def by_openpyxl():
    book = openpyxl.Workbook()
    book.active.append(VALUES)
    book.create_sheet("تاس").append([None, 3])
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize(
    "make",
    [
        by_openpyxl,
        by_xlsxwriter,
        lambda: by_xlsxwriter(constant_memory=True),
        lambda: by_xlsxwriter(date_1904=True),
        lambda: xlsx(
            f'<row r="2"/><row><c/>{THROW}<c r="E3" t="s"><v>1</v></c>{THROW}</row>{ROW}',
            strings="<si><t/></si><si><t>5</t><rPh sb='0' eb='1'><t>go</t></rPh></si>",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:Workbook contains no stylesheet")
def test_a_workbook_reads_as_openpyxl_reads_it(make):
    content = make()
    expected = {
        (sheet.title, cell.row, cell.column - 1): str(cell.value).strip().removesuffix(".0")
        for sheet in openpyxl.load_workbook(io.BytesIO(content), data_only=True).worksheets
        for row in sheet.iter_rows()
        for cell in row
        if cell.value is not None
    }
    assert len(expected) > 3
    assert expected == {
        (name, number, column): cell
        for name, sheet in sheets(content).items()
        for number, row in sheet.items()
        for column, cell in enumerate(row)
        if cell not in ("", UNSAVED)
    }


def test_tags_may_have_a_prefix():
    assert sheets(xlsx('<x:row xmlns:x="a"><x:c><x:v>5</x:v></x:c></x:row>')) == {"S0": {1: ["5"]}}
