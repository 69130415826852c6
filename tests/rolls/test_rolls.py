import io
import json
import random
from collections import Counter
from itertools import combinations, product

import pytest
from costly_files import ROW, xlsx
from openpyxl import Workbook

from tasban.app.cli import main
from tasban.rolls import fairness
from tasban.rolls.blocks import Dice
from tasban.rolls.choice import Choice
from tasban.rolls.notes import not_read
from tasban.rolls.text import read_file
from tasban.text import InputError
from tasban.text.files import as_csv, decode

THROWS = [[5, 5, 6, 1, 2, 3], [1, 1, 4, 2, 6, 6]]
HEADER = "name,die 1,die 2,die 3,die 4,die 5,die 6"
BARE = "5,5,6,1,2,3\n1,1,4,2,6,6\n"
NAMED = f"{HEADER}\nAli,5,5,6,1,2,3\nSara,1,1,4,2,6,6\n"


def surveyed(content):
    return Choice.surveyed(read_file(content))


def read(content):
    """Read a file that needs no question."""
    choice = surveyed(content)
    assert choice.is_plain, offers(content)
    return Dice.together([part.dice for part in choice.dice(together=True)])


def throws_in(content):
    return [[*map(int, throw)] for throw in read(content).throws]


def offers(content):
    return [(each.heading, list(each.dice.counts)) for each in surveyed(content).candidates]


def asked(content):
    """Return what is offered for a file that needs a question, of which nothing is ticked."""
    assert surveyed(content).ticked == set()
    return offers(content)


def every_reading(content):
    """Return the counts of every way to tick a file's candidates."""
    choice = surveyed(content)
    parts = [each.dice for each in choice.candidates if not each.error]
    sizes = [len(parts)] if choice.is_plain else range(1, len(parts) + 1)
    return [list(Dice.together(some).counts) for n in sizes for some in combinations(parts, n)]


def notes(content):
    choice = surveyed(content)
    return [str(note) for note in not_read(choice.file, [each.block for each in choice.chosen])]


def refusal(content):
    with pytest.raises(InputError) as caught:
        read(content)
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
        f"{NAMED}{HEADER}\n",
        "5,5,6,1,2,3,22\n1,1,4,2,6,6,20",
        "throw,a,b,c,d,e,f,total\n1,5,5,6,1,2,3,22\n2,1,1,4,2,6,6,20",
        "A,5,5,6,1,2,3\nB,1,1,4,2,6,6",
        *(f"name,{word}\nAli,556123\nSara,114266" for word in ("throw", "result", "dice", "x")),
        "trial,result\n1,556123\n2,114266",
        "student id,throw\n123458,556123\n123457,114266",
        'Ali,"5, 5, 6, 1, 2, 3"\nSara,"114,266"',
        "556123\n1 1 4 2 6 6",
        "Throw 1 556123\nThrow 2 114266\nExported on 2024-11-12\nPage 1 of 1",
        "Week 3\nAli 556123\nSara 114266",
        "Class 7,Room 2,Period 3\nname,throw\nAli,556123\nSara,114266",
        NAMED.replace("Ali", ",1-6,1-6,1-6,1-6,1-6,1-6\nAli"),
        "556 123\n114 266",
        "⚄ ⚄ ⚅ ⚀ ⚁ ⚂\n⚀ ⚀ ⚃ ⚁ ⚅ ⚅",
        "Group 2\n5 5 6 1 2 3\n1 1 4 2 6 6",
        "1st,2nd,3rd,4th,5th,6th\n" + BARE,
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
    assert throws_in(text.encode()) == THROWS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1256"])
def test_encodings(encoding):
    text = "رديف;نام;پرتاب\r\n1;علي;556123\r\n2;سارا;114266\r\n"
    assert throws_in(text.encode(encoding)) == THROWS


@pytest.mark.parametrize(
    ("text", "throws"),
    [
        ("556123", ["556123"]),
        ("W5561234\nW W 1 2 3 4 5 W", ["65561234", "66123456"]),
        ("1,1,4,2,6,6\n1,2,3,4,5,6\n1,1,4,2,6,6", ["114266", "123456", "114266"]),
        ("Pupil A,Pupil B,Pupil C\n1,5,2\n4,4,\n6,,", ["152", "44", "6"]),
        ("5\n2\n6", ["5", "2", "6"]),
        ("".join(f"{n} 556123\n" for n in range(1, 13)), ["556123"] * 12),
        ("".join(f"{n},5,5,6,1,2,3\n" for n in range(1, 8)), ["556123"] * 7),
    ],
)
def test_other_shapes(text, throws):
    assert throws_in(text.encode()) == [[*map(int, throw)] for throw in throws]


@pytest.mark.parametrize("place", ["first", "last"])
@pytest.mark.parametrize(
    ("good", "bad", "column"),
    [
        *(("556123", bad, 1) for bad in ("556127", "55612", "5561234", "55x123", "777777")),
        *(("5,5,6,1,2,3", f"5,5,6,1,2,{bad}", 6) for bad in ("7", "0", "x", "2.5", "-3", "33")),
        ("5,5,6,1,2,3", "7,5,6,1,2,3", 1),
        ("5,5,6,1,2,3", "x,5,6,1,2,3", 1),
        ("5,5,6,1,2,3", "5,5,,1,2,3", 1),
        ("5 5 6 1 2 3", "5 5 7 1 2 3", 3),
        ("5-5-6-1-2-3", "5-5-6-1-2-7", 6),
        ("Ali Reza: 556123", "Sara: 556127", 2),
        ("علی: ۵۵۶۱۲۳", "سارا: ۵۵۶۱۲۷", 2),
        ("3. 556123", "4. 55612o", 2),
        ("Ali,556123", "Sara,55612", 2),
    ],
)
def test_a_bad_throw_is_named_wherever_it_stands(good, bad, column, place):
    lines = {"first": [bad, good, good], "last": [good, good, bad]}[place]
    where = f"Row {lines.index(bad) + 1}, column {'ABCDEF'[column - 1]}:"
    assert refusal("\n".join(lines).encode()).startswith(where)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HEADER}\nAli,5,5,6,1,2,3\nAli,5,5,6,1,2,7\nAli,1,1,1,2,2,2", "Row 3, column G:"),
        ("Ali: 556\nSara: 114266", "Row 1, column B: this throw has 3 dice"),
        ("Face,Count\n1,4\n2,2.5\n3,7\n4,9\n5,8\n6,9", 'Row 3, column B: "2.5" is not a count'),
        ('"' + BARE * 2, "Row 1 cannot be read"),
        ("5 " * 20_000, "Row 1 is too long"),
        ("5" * 200_000, "No dice"),
        *((text, "No dice") for text in ("", "\n", HEADER, "name,throw", "sep=,")),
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
        "Rows not read: 1,3,6.",
        "Columns not read: A.",
    ]
    assert notes(b"556123 Ali") == ["Columns not read: B."]


def test_workbooks():
    first = [
        ["Our dice"],
        [],
        HEADER.split(","),
        ["Ali", 5.0, "۵", "W", 1, 2, 3],
        ["Sara", *THROWS[1]],
    ]
    content = workbook(A=first, C=[["Thanks"]])
    assert throws_in(content) == THROWS
    assert notes(content) == [
        'Sheet "A": Rows not read: 1,3.',
        'Sheet "A": Columns not read: A.',
        'Sheet "C": Rows not read: 1.',
    ]
    bad = workbook(A=[["Thanks"]], B=[[None, 556123], [None, 556127]])
    assert refusal(bad).startswith('Sheet "B": Row 2, column B:')


def test_what_is_hidden_is_left_out_and_named():
    book, out = Workbook(), io.BytesIO()
    for row in [[*THROWS[0], 6], [6] * 7, [*THROWS[1], 6]]:
        book.active.append(row)
    book.active.row_dimensions[2].hidden = book.active.column_dimensions["G"].hidden = True
    book.create_sheet("Old").append([111111])
    book["Old"].sheet_state = "hidden"
    book.save(out)
    assert throws_in(out.getvalue()) == THROWS
    assert notes(out.getvalue()) == [
        "Hidden rows are left out: 2.",
        "Hidden columns are left out: G.",
        'Hidden sheets are left out: "Old".',
    ]


def test_a_formula_with_no_saved_value_is_named():
    among_dice = workbook(A=[*THROWS, [1, 2, "=RANDBETWEEN(1,6)", 4, 4, 4]])
    assert refusal(among_dice) == "Row 3, column C: this formula has no saved value."
    beside = workbook(A=[[*throw, "=SUM(A1:F1)"] for throw in THROWS])
    assert throws_in(beside) == THROWS
    assert notes(beside)[0].startswith("Formulas in columns G of rows 1-2 have no saved value.")
    assert "columns A of rows 1-9 have no saved" in refusal(workbook(A=[["=1+1"]] * 9))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Name;Wurf\nJörg;5\nRené;2", "cp1252"),
        ("Jörg,556123\n", "cp1252"),
        ("سارا احمدي,5\nرضا کريمي,2", "cp1256"),
        # These look like no language, and must not be taken for Western letters.
        ("5،5،6،1،2،3", "utf-8"),
        ("Tom,4\nAnna,2\nسارا,6\nBen,1\n" * 9, "utf-8"),
    ],
)
def test_names_keep_their_letters(text, encoding):
    assert decode(text.encode(encoding)) == text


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
    assert throws_in(content) == throws
    assert read(content).tallied == (0, 0, 0, 0, 2 if size == 1 else 0, 0)


def test_limits():
    assert len(throws_in(b"throw\n" + b"556123\n" * 100_000)) == 100_000
    for content in (b"556123\n" * 101_000, xlsx(ROW * 1010, sheets=100)):
        assert "100,100 rows" in refusal(content)
    assert "5 MB" in refusal(b" " * 5_000_001)
    assert "50 MB" in refusal(xlsx(strings=" " * 50_000_001))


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
    assert "Row 1, column A" in error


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


def as_text(rows):
    return "\n".join(",".join(map(str, row)) for row in rows).encode()


def tally_of(rows):
    return [sum(row.count(face) for row in rows) for face in range(1, 7)]


def layouts_of(rng):
    """Files as classes make them, each with its true counts."""
    n, groups = rng.choice([6, 9, 20, 45]), rng.randint(2, 7)
    one, two, six, ten = ([rng.choices(range(1, 7), k=k) for _ in range(n)] for k in (1, 2, 6, 10))
    dice, faces = [f"Die {k}" for k in range(1, 7)], [*range(1, 7)]
    many = [[rng.randint(0, 12) for _ in faces] for _ in range(groups)]
    summed, counts = [sum(column) for column in zip(*many, strict=True)], tally_of(six)
    beside = [*([face, counts[face - 1]] for face in faces), ["Total", 6 * n], *[[]] * n]
    for head in ("Pair", "Period", "Die", "Bench", "گروه", ""):
        marks = [[at * 4 // n + 1, *row] for at, row in enumerate(one)]
        yield f"one die, by {head}", [[head, "Roll"], *marks], tally_of(one)
    yield "numbered", [["Roll", "Result"], *([k, *r] for k, r in enumerate(one, 1))], tally_of(one)
    for head in ("Highest", "Sum", "Best")[: 2 + (n > 7)]:
        worked = [[*r, sum(r) if head == "Sum" else max(r)] for r in two]
        yield f"worked out: {head}", [["Red", "Blue", head], *worked], tally_of(two)
    yield "a column each", [[f"Pupil {k}" for k in faces], *six], counts
    yield "by name", [["Ali", "Sara"], *two], tally_of(two)
    yield (
        "ten a row",
        [["Name", *(f"Roll {k}" for k in range(1, 11))], *(["A", *r] for r in ten)],
        tally_of(ten),
    )
    asked = ["Timestamp", "Your group", *(f"What did die {k} show?" for k in faces)]
    yield "a form", [asked, *(["3/4/2026 9:10:02", 3, *r] for r in six)], counts
    summary = [
        [name, *map(how, zip(*six, strict=True))] for name, how in [("Max", max), ("Total", sum)]
    ]
    yield "summary rows", [["Name", *dice], *(["Ali", *r] for r in six), *summary], counts
    for gap in ([""], []):
        rows = [[*r, *gap, *own] for r, own in zip([*six, [""] * 6], beside, strict=False)]
        yield "a tally beside", [[*dice, *gap, "Face", "Count"], *rows], counts
    yield "a tally below", [dice, *six, [], ["Face", "Count"], *beside[:7]], counts
    yield (
        "a tally below, across",
        [["", *dice], *(["", *r] for r in six), [], ["Face", *faces], ["Count", *counts]],
        counts,
    )
    for heads in (["Face", "Count"], ["die 1", "number"], ["وجه", "تعداد"], ["x", "y"], []):
        yield f"down: {heads}", [heads, *zip(faces, many[0], strict=True)], many[0]
    yield (
        "down, with shares",
        [
            ["Face", "Tally", "Percent"],
            *zip(faces, many[0], [17] * 6, strict=True),
            ["Total", 9, 100],
        ],
        many[0],
    )
    heads = ["Face", *(f"Group {k}" for k in range(1, groups + 1)), "Total"]
    yield "down, many", [heads, *zip(faces, *many, summed, strict=True)], summed
    long = [[g, f, own[f - 1]] for g, own in zip("ABCDEFG", many, strict=False) for f in faces]
    yield "down, group after group", [["Group", "Face", "Count"], *long], summed
    for heads in (
        faces,
        [f"{face}s" for face in faces],
        ["ones", "twos", "threes", "fours", "fives", "sixes"],
    ):
        yield "across", [heads, many[0]], many[0]
        rows = [[f"Group {g}", *own, sum(own)] for g, own in enumerate(many, 1)]
        yield "across, many", [["", *heads, "Total"], *rows, ["Total", *summed, ""]], summed
        numbered = [[g, *own] for g, own in enumerate(many, 1)]
        yield "across, numbered", [["Group", *heads], *numbered], summed


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.sweep
def test_a_file_is_read_rightly_or_the_right_reading_is_among_those_offered(seed):
    for name, rows, counts in layouts_of(random.Random(seed)):
        assert counts in every_reading(as_text(rows)), (name, as_text(rows))


def test_plain_files_need_no_question():
    plain = (
        "numbered",
        "a column each",
        "ten a row",
        "summary rows",
        "a tally below",
        "a tally beside",
    )
    files = [
        (name, rows)
        for seed in range(60)
        for name, rows, _counts in layouts_of(random.Random(seed))
        if name in plain and len(rows) > 12
    ]
    questions = [name for name, rows in files if not surveyed(as_text(rows)).is_plain]
    assert len(files) > 150
    # Luck can make a fair die's column look odd, and then we ask.
    assert len(questions) <= len(files) / 50, questions


def tally(*columns):
    return as_text(zip(["Face", *range(1, 7)], *columns, strict=True))


A, B = [7, 12, 9, 15, 8, 9], [5, 8, 7, 9, 11, 20]


@pytest.mark.parametrize(
    "worked_out",
    [[7, 19, 28, 43, 51, 60], ["11.7%", "20%", "15%", "25%", "13.3%", "15%"], ["||||"] * 6],
)
@pytest.mark.parametrize("order", [1, -1])
def test_arithmetic_rules_a_column_of_a_tally_out_whatever_its_heading(worked_out, order):
    assert list(read(tally(*[["x", *A], ["y", *worked_out]][::order])).counts) == A


def test_columns_that_arithmetic_cannot_tell_apart_are_offered_with_their_headings():
    assert asked(tally(["Expected", *[10] * 6], ["Seen", *B])) == [
        ("Expected", [10] * 6),
        ("Seen", B),
    ]
    total = ["All", *map(sum, zip(A, B, strict=True))]
    assert asked(tally(["A", *A], total, ["B", *B])) == [("A", A), ("B", B)]
    stacked = b"\n\n".join(
        name + b"\n" + tally(["n", *counts])
        for name, counts in [(b"A", A), (b"B", B), (b"All", total[1:])]
    )
    assert asked(stacked) == [("A: n", A), ("B: n", B)]
    form = [["When", "Set", "What came up?"], *(["9:00", 5, face] for face in (6, 4, 5, 2, 2))]
    assert asked(as_text(form)) == [
        ("Set", [0, 0, 0, 0, 5, 0]),
        ("What came up?", [0, 2, 0, 1, 1, 1]),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Set,Sum of two dice\n" + "".join(f"P{n},{n % 3 + 1},{n % 6 + 7}\n" for n in range(9)),
        "Sixes,Frequency\n0,3\n1,5\n2,4\n3,2\n4,1\n5,1\n6,1",
        "0,1,2,3,4,5,6\n3,5,4,2,1,1,1",
        "Side 1,Side 2,Side 3,Side 4,Side 5,Side 6\n4,6,3,5,6,2",
        "5,5,6,1,2,7",
        "".join(f"3,{face}\n" for face in "526143251634"),
        "Name,Roll\nAli,5\nSara,2\nOmid,2\nMina,4\nMode,2",
        "Ali,5\nSara,2\nTom,6\nMia,1\nName,Other die\nAli,3\nSara,4",
        "Week 3\n1 2\n4 5\n6 6\n2 1\n5 4\n1 6",
        "Week 3\n1\n4\n6\n2\n5\n1\n3",
        "Name,1,2\n" + "Ali,3,4\nSara,6,6\nTom,5,3\nMia,1,2\n" * 2,
        "Zahl,Anzahl\nEins,3\nZwei,5\nDrei,2\nVier,4\nFünf,1\nSechs,5",
        "Name,Roll 1,Roll 2\nAli,2,6\nSara,6,1\nTom,6,3\nMia,1,4\n\nNumber of sixes,2,1",
    ],
)
def test_numbers_that_only_look_like_dice_are_not_read_unasked(text):
    assert asked(text.encode())


@pytest.mark.parametrize("across", [False, True])
def test_a_tally_of_something_else_is_said_to_have_no_faces(across):
    rows = [["Sixes", "Frequency"], *enumerate([11, 27, 30, 19, 9, 3, 1])]
    content = as_text(zip(*rows, strict=True) if across else rows)
    assert refusal(content).endswith("The numbers from 0 to 6 are not the faces of one die.")


def test_long_lines_of_single_rolls_and_large_counts():
    assert read(b",".join([b"1,2,2,6,3"] * 120)).counts == (120, 240, 120, 0, 0, 120)
    assert read(tally(["n", *(1000 * n for n in A)])).counts == tuple(1000 * n for n in A)


@pytest.fixture
def command(tmp_path, capsys):
    def run(content, *flags):
        (file := tmp_path / "rolls.csv").write_bytes(content)
        code = main(["rolls", str(file), "--json", *flags])
        out, error = capsys.readouterr()
        return json.loads(out) if code == 0 else error

    return run


def verdicts(printed):
    return [(each["name"], list(each["counts"].values())) for each in printed["verdicts"]]


def test_the_command_names_the_flag_of_each_candidate(command):
    content = tally(["Fair", *A], ["Filed", *B])
    assert command(content).splitlines()[1:3] == [
        '  --reading 1: "Fair", a tally in columns A-B of rows 2-7. '
        "Counts of 1 to 6: 7; 12; 9; 15; 8; 9",
        '  --reading 2: "Filed", a tally in columns A,C of rows 2-7. '
        "Counts of 1 to 6: 5; 8; 7; 9; 11; 20",
    ]
    assert verdicts(command(content, "--reading", "2")) == [("", B)]
    for flags in (["--reading", "1,2"], ["--reading", "1", "--reading", "2"]):
        assert verdicts(command(content, *flags)) == [("Fair", A), ("Filed", B)]
    together = command(content, "--reading", "1-2", "--together")
    assert verdicts(together) == [("", [12, 20, 16, 24, 19, 29])]
    assert "from 1 to 2" in command(content, "--reading", "3")


def test_the_flags_that_name_cells(command):
    content = b"name,1,2,3,4,5,6\nAli,5,5,6,1,2,3"
    assert "same cells" in command(content, "--reading", "1,2")
    for flags, counts in [
        (["--reading", "1"], [1, 1, 1, 0, 2, 1]),
        (["--reading", "2"], [5, 5, 6, 1, 2, 3]),
        (["--tally"], [5, 5, 6, 1, 2, 3]),
        (["--tally", "--columns", "B-G"], [5, 5, 6, 1, 2, 3]),
        (["--columns", "B-C"], [0, 0, 0, 0, 2, 0]),
        (["--columns", "b,D-E", "--rows", "۲"], [1, 0, 0, 0, 1, 1]),
    ]:
        assert verdicts(command(content, *flags)) == [("", counts)]
    stacked = tally(["n", *A]) + b"\n\n" + tally(["n", *B])
    assert verdicts(command(stacked, "--tally", "--rows", "10-15")) == [("", B)]
    assert command(NAMED.encode(), "--rows", "3")["throws"] == THROWS[1:]


def test_dice_that_a_column_tells_apart_get_a_verdict_each(command):
    def file(*dice):
        return as_text([["Die", "Roll"], *([name, f] for name, faces in dice for f in faces)])

    fair = "526143251634"
    sides = file(("d4", "1324"), ("d6", fair))
    assert asked(sides) == [("d4", [1, 1, 1, 1, 0, 0]), ("d6", [2] * 6)]
    assert [name for name, _ in asked(file(("new", fair * 3), ("old", "6" * 20 + fair)))] == [
        "new",
        "old",
    ]
    tallies = [
        [die, *line]
        for die, n in [("a", [10] * 6), ("b", [5] * 5 + [45])]
        for line in enumerate(n, 1)
    ]
    assert asked(as_text(tallies)) == [("a", [10] * 6), ("b", [5] * 5 + [45])]
    alike = file(("red", fair), ("blue", fair[::-1]))
    assert "If column A names dice, add --by A." in command(alike)["notes"]
    assert verdicts(command(alike, "--by", "A")) == [("red", [2] * 6), ("blue", [2] * 6)]


def test_a_loaded_tally_is_not_called_even(command):
    printed = command(b"die 1,number\n1,2\n2,3\n3,2\n4,2\n5,2\n6,49")
    assert printed["read"] == "Read: a tally in columns A-B of rows 2-7."
    assert printed["verdicts"][0]["text"].endswith("That is unusual.")


def test_a_summary_on_another_sheet_is_left_out_and_any_other_tally_is_asked_about():
    summary = [["Face", "Count"], *zip(range(1, 7), tally_of(THROWS), strict=True)]
    assert list(read(workbook(A=summary, B=THROWS)).counts) == tally_of(THROWS)
    other = workbook(A=[*summary[:-1], [6, 9]], B=THROWS)
    assert asked(other) == [("", [3, 2, 1, 1, 2, 3]), ("Count", [3, 2, 1, 1, 2, 9])]


@pytest.mark.parametrize("step", [1, -1])
def test_the_faces_of_a_tally_are_never_taken_for_six_even_throws(step):
    for faces in ("123456", "365241"):
        rows = [["Count", "Face"], *zip(A, faces, strict=True)]
        counts = read(as_text(row[::step] for row in rows)).counts
        assert [counts[int(face) - 1] for face in faces] == A
        assert read(as_text(list(zip(*rows, strict=True))[::-1])).counts == counts


def test_a_tally_with_a_blank_row_a_dash_or_a_row_of_sixes_alone():
    assert read(b"Face,n\n1,8\n2,12\n3,-\n\n4,11\n5,7\n6,13").counts == (8, 12, 0, 11, 7, 13)
    rows = [["Name", *range(1, 7)], ["Ali", *A], ["Sara", *[""] * 5, 2]]
    assert [counts for _heading, counts in asked(as_text(rows))][-2:] == [A, [0, 0, 0, 0, 0, 2]]


@pytest.mark.parametrize("worked_out", [sum, lambda throw: "yes" if 6 in throw else "no"])
def test_a_column_that_follows_from_the_dice_does_not_tell_dice_apart(worked_out):
    rng = random.Random(1)
    throws = [rng.choices(range(1, 7), k=2) for _ in range(100)]
    rows = [["Die 1", "Die 2", "So"], *([*throw, worked_out(throw)] for throw in throws)]
    assert throws_in(as_text(rows)) == throws


def test_max_is_a_pupil_unless_the_row_holds_the_maxima():
    assert throws_in(NAMED.replace("Sara", "Max").encode()) == THROWS
    assert throws_in(f"{NAMED}Max,6,2,3,3,1,4".encode())[-1] == [6, 2, 3, 3, 1, 4]
    assert throws_in(f"{NAMED}Best,5,5,6,2,6,6\nTotal,6,6,10,3,8,9".encode()) == THROWS
    assert throws_in(b"Name,Roll\nAli,6\nSara,2\nMax,5") == [[6], [2], [5]]
