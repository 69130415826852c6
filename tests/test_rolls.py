import io
import json
import zipfile
from collections import Counter
from itertools import product

import pytest
from openpyxl import Workbook

from tasban.cli import main
from tasban.exercises import fairness
from tasban.exercises.rolls import read_rolls
from tasban.text import InputError
from tasban.text.files import as_csv

THROWS = [[5, 5, 6, 1, 2, 3], [1, 1, 4, 2, 6, 6]]
HEADER = "name,die 1,die 2,die 3,die 4,die 5,die 6"
BARE = "5,5,6,1,2,3\n1,1,4,2,6,6\n"
NAMED = f"{HEADER}\nAli,5,5,6,1,2,3\nSara,1,1,4,2,6,6\n"


def notes(content):
    return [note.text("en") for note in read_rolls(content).notes]


def refusal(content):
    with pytest.raises(InputError) as caught:
        read_rolls(content)
    message = caught.value.words.text("en")
    assert "\n" not in message
    return message


def workbook(**sheets):
    book, out = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def zipped(name, content):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return out.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        BARE,
        NAMED,
        *(NAMED.replace(",", delimiter) for delimiter in ";\t|، "),
        *(BARE.replace("\n", end) for end in ("\r\n", "\r", "\u2028", "\n\n,,,\n", ",\n")),
        *(BARE.replace("5", five) for five in ("5.0", "۵", "٥", "۵٫۰", "5.0E+00", '"5"', " 5 ")),
        *(BARE.replace("6", worm) for worm in ("W", "w", "worm", "کرم")),
        *(BARE.replace(",", gap) for gap in ("", " ", "-", " - ", "/", ", ")),
        BARE.replace(",", ";").replace("5", "5,0"),
        BARE + "\x00" * 8,
        "sep=;\n" + BARE.replace(",", ";"),
        "Class 7B,2024-11-12\n\n" + NAMED + "Total,6,6,10,3,8,9\nThanks to all\n",
        "Name:,Ali,Class:,B\n" + BARE,
        NAMED.replace("Sara", HEADER + "\nSara"),
        "name,1,2,3,4,5,6\nAli,5,5,6,1,2,3\nSara,1,1,4,2,6,6",
        ",1,2,3,4,5,6\nAli,5,5,6,1,2,3\nSara,1,1,4,2,6,6",
        "throw,a,b,c,d,e,f,total\n1,5,5,6,1,2,3,22\n2,1,1,4,2,6,6,20",
        "A,5,5,6,1,2,3\nB,1,1,4,2,6,6",
        *(f"name,{word}\nAli,556123\nSara,114266" for word in ("throw", "result", "dice", "x")),
        "trial,result\n1,556123\n2,114266",
        "student id,throw\n123456,556123\n123457,114266",
        'Ali,"5, 5, 6, 1, 2, 3"\nSara,"114,266"',
        "556123\n1 1 4 2 6 6",
        "Throw 1 556123\nThrow 2 114266\nExported on 2024-11-12\nPage 1 of 1",
        "Week 3\nAli 556123\nSara 114266",
        "Class 7,Room 2,Period 3\nname,throw\nAli,556123\nSara,114266",
        NAMED.replace("Ali", ",1-6,1-6,1-6,1-6,1-6,1-6\nAli"),
        "d6,d5,d4,d3,d2,d1\n3,2,1,6,5,5\n6,6,2,4,1,1",
        "556 123\n114 266",
        "[5, 5, 6, 1, 2, 3]\n[1, 1, 4, 2, 6, 6]",
        "Ali Reza: 556123\n114266",
        "Ali: 5,5,6,1,2,3\nSara: 1,1,4,2,6,6",
        "Andrew 556123\nMatthew W: 1142WW",
        "Ali-556123\nSara - 114266",
        "Pupil 1: 556123\nPupil 2:114266",
        "3. 556123\n4) Sara 1 1 4 2 6 6",
        "556123 Ali Reza\n114266 Sara",
        "علی‌رضا: \u200e۵۵۶۱۲۳\nکرمی ۱۱۴۲۶۶",
        "جمعه,556123\nبهنام,114266",
        "Dice, 12 March 2024\n1403/11/12\nGroup 1\n556123\nGroup 2\n114266",
        "word " * 100_000 + "\n556123\n114266",
    ],
    ids=lambda text: ascii(text[:40]),
)
def test_every_spelling_reads_as_the_clean_file(text):
    assert read_rolls(text.encode()).throws == THROWS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1256"])
def test_encodings(encoding):
    text = "رديف;نام;پرتاب\r\n1;علي;556123\r\n2;سارا;114266\r\n"
    assert read_rolls(text.encode(encoding)).throws == THROWS


@pytest.mark.parametrize(
    ("text", "throws"),
    [
        ("556123", ["556123"]),
        ("W5561234\nW W 1 2 3 4 5 W", ["65561234", "66123456"]),
        ("1,2,3,4,5,6\n1,1,4,2,6,6", ["123456", "114266"]),
        ("Omid,1,2,3,4,5,6\nSara,1,1,4,2,6,6", ["123456", "114266"]),
        ("5\n2\n6", ["5", "2", "6"]),
        ("".join(f"{n} 556123\n" for n in range(1, 13)), ["556123"] * 12),
        ("".join(f"{n},5,5,6,1,2,3\n" for n in range(1, 8)), ["556123"] * 7),
    ],
)
def test_other_shapes(text, throws):
    assert read_rolls(text.encode()).throws == [[*map(int, throw)] for throw in throws]


@pytest.mark.parametrize("place", ["alone", "first", "last"])
@pytest.mark.parametrize(
    ("good", "bad", "column"),
    [
        *(("556123", bad, 1) for bad in ("556127", "55612", "5561234", "55x123", "556", "777777")),
        *(("5,5,6,1,2,3", f"5,5,6,1,2,{bad}", 6) for bad in ("7", "0", "x", "2.5", "-3", "33")),
        ("5,5,6,1,2,3", "7,5,6,1,2,3", 1),
        ("5,5,6,1,2,3", "x,5,6,1,2,3", 1),
        ("5,5,6,1,2,3", "5,5,,1,2,3", 3),
        ("5 5 6 1 2 3", "5 5 7 1 2 3", 3),
        ("5-5-6-1-2-3", "5-5-6-1-2-7", 6),
        ("Ali Reza: 556123", "Sara: 556127", 2),
        ("علی: ۵۵۶۱۲۳", "سارا: ۵۵۶۱۲۷", 2),
        ("3. 556123", "4. 55612o", 2),
        ("Ali,556123", "Sara,5561", 2),
        ("Ali: 556123", "Sara: 7", 2),
    ],
)
def test_a_bad_throw_is_named_wherever_it_stands(good, bad, column, place):
    lines = {"alone": [bad], "first": [bad, good, good], "last": [good, good, bad]}[place]
    where = f"Row {lines.index(bad) + 1}, column {column}:"
    assert refusal("\n".join(lines).encode()).startswith(where)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,5,5,6,1,2,3\n2,1,1,4,2,6,6", "Row 1, column 1: this may or may not"),
        ("5,5,6,1,2,3,22\n1,1,4,2,6,6,20", "Row 1, column 7: this may or may not"),
        ("12 556123\n13 114266", "Row 1, column 1: this may or may not"),
        (f"{HEADER},period\nAli,5,5,6,1,2,3,2", "Row 2, column 8: this may or may not"),
        (f"{HEADER}\nAli,5,5,6,1,2,", "Row 2, column 7: a die is missing"),
        ("name,throw\nAli,n/a\nSara,114266", "Row 2, column 2: a die is missing"),
        ("name,throw\nAli,556123\nSara,lost", 'Row 3, column 2: "lost" is not a die'),
        ("Ali: 556\nSara: 114266", "Row 1, column 2: this throw has 3 dice"),
        ("Ali,5,5,,,,\nSara,1,1,4,2,6,6", "Row 1, column 4: a die is missing"),
        ("Ali,n/a\nSara,114266", "Row 1, column 2: a die is missing"),
        ("name,throw,luck\nAli,556123,3", "Row 2, column 3: this may or may not"),
        ("Ali: 556123 Sara: 114266", "Row 1, column"),
        ("face,count\n1,4\n2,3\n3,5\n4,4\n5,2\n6,6", "Row 2, column 1: this may or may not"),
        ('"' + BARE * 2, "Row 1 cannot be read"),
        ("5 " * 200, "Row 1 has too many cells"),
        ("5" * 200_000, "Row 1, column 1"),
        *((text, "No throws") for text in ("", "\n", HEADER, "name,throw", "sep=,")),
        ("%PDF-1.7", "This kind of file"),
        ("PK\x03\x04 cut short", "This kind of file"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_refusals(text, message):
    assert refusal(text.encode()).startswith(message)


def test_what_is_skipped_is_noted():
    assert notes(BARE.encode()) == notes(b"556123\n114266") == []
    assert notes(f"Our dice\n\n{NAMED}Omid,,,,,,\n".encode()) == [
        "Rows not read as throws: 1, 3 and 6.",
        "Columns not read as dice: 1.",
    ]
    assert notes(b"556123 Ali") == ["Columns not read as dice: 2."]


def test_workbooks():
    first = [["Our dice"], [], HEADER.split(","), ["Ali", 5.0, "۵", "W", 1, 2, 3]]
    content = workbook(A=first, B=[[114266]], C=[["Thanks"]])
    assert read_rolls(content).throws == THROWS
    assert notes(content) == [
        'Sheet "A": Rows not read as throws: 1 and 3.',
        'Sheet "A": Columns not read as dice: 1.',
        'The sheet "C" has no throws.',
    ]
    bad = workbook(A=first, B=[[], [None, 556127]])
    assert refusal(bad).startswith('Sheet "B": Row 2, column 2:')


@pytest.mark.parametrize("pupil", [[], ["pupil"]])
@pytest.mark.parametrize("size", range(1, 9))
def test_our_own_export_reads_back(size, pupil):
    throws = [[5, 5, 6, 1, 2, 3, 4, 4][:size], [2] * size, [3]]
    head = ["trial", *pupil, "source", "size", *(f"die {n + 1}" for n in range(size)), "result"]
    rows = [
        [n, *[4] * len(pupil), "real" if dice else "tally", size, *[*dice, *[""] * size][:size], 5]
        for n, dice in enumerate([[], *throws, []], start=1)
    ]
    content = as_csv([head, *rows]).encode()
    assert read_rolls(content).throws == throws
    assert notes(content)[0] == "Rows not read as throws: 1, 2 and 6."


def test_limits():
    assert len(read_rolls(b"throw\n" + b"556123\n" * 100_000).throws) == 100_000
    rows = b"<row><c><v>556123</v></c><c/></row>" * 100_001
    for content in (b"5\n" * 100_001, b"556123\n" * 101_000, zipped("xl/worksheets/a.xml", rows)):
        assert "100,000 throws" in refusal(content)
    assert "5 MB" in refusal(b" " * 5_000_001)
    assert "50 MB" in refusal(zipped("xl/sharedStrings.xml", b" " * 50_000_001))


def test_the_command(tmp_path, capsys):
    file = tmp_path / "throws.csv"
    file.write_text(NAMED)
    assert main(["rolls", str(file), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["throws"] == THROWS
    assert printed["counts"] == {"1": 3, "2": 2, "3": 1, "4": 1, "5": 2, "6": 3}
    assert printed["notes"] == notes(NAMED.encode())
    file.write_text("556127")
    assert main(["rolls", str(file), "--json"]) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert "Row 1, column 1" in error


@pytest.mark.parametrize(
    "counts", [[1] * 6, [2, 2, 1, 1, 0, 0], [0, 3, 0, 2, 1, 0], [4, 1, 1, 0, 0, 0]]
)
def test_fairness_agrees_with_enumeration(counts):
    def score(counted):
        return sum(n * n for n in counted) - 6

    scores = [score(Counter(throw).values()) for throw in product(range(6), repeat=6)]
    exact = sum(other >= score(counts) for other in scores) / 6**6
    strayed = fairness.straying(counts)
    assert strayed.score == pytest.approx(score(counts))
    error = (exact * (1 - exact) / fairness.SAMPLES) ** 0.5
    assert strayed.share == pytest.approx(exact, abs=4 * error)
