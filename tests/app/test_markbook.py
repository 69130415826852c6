"""The teacher's markbook, through its page."""

import errno
import io
import itertools
import json
import os
import secrets
import shutil
import tempfile
import zipfile
from dataclasses import replace
from functools import cache
from html import unescape

import pytest
from at_home import at_home, do, hand_in, homework, whole_lesson
from hypothesis import given, settings
from hypothesis import strategies as st
from keeping_marks import Markbook
from learning import NUMBERS, work
from notebooks_of_users import LESSON, replace_in, write_notebook
from openpyxl import load_workbook
from places import FIXTURES
from teaching import Class
from widgets import arrive, html, offered, press, tap, text, wake

from tasban.app.markbook import dropped
from tasban.app.markbook.marker import Marker
from tasban.app.markbook.names import key
from tasban.lessons import loading
from tasban.lessons.at_home import HomeLessonView
from tasban.lessons.hand_in import find_all
from tasban.lessons.steps.marked import Marked
from tasban.notebooks import Shelf
from tasban.text import InputError
from tasban.text.files import as_xlsx

ASK = """
from fractions import Fraction as F
from tasban.lessons import Wrong
slip = Wrong(F(1, 36), "Counts one double", "There are six.")
lesson.ask("double", "How likely is a double?", {}, solution="Count.", wrong=[slip])
"""
homework = cache(homework)


def read(sent):
    return next(find_all(sent)).read()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture
def page(tmp_path):
    return Markbook(tmp_path)


# Marking


@pytest.mark.parametrize("number", NUMBERS)
@pytest.mark.sweep
def test_every_kind_of_answer_gets_its_mark_again_whatever_the_hand_in_claims(number):
    for sent in (homework("", number, slips=(0, 1, 2)), whole_lesson("", number, slips=range(99))):
        made = read(sent)
        boast = [
            replace(
                task, tries=(*(replace(a, right=True, misconception=None) for a in task.tries),)
            )
            for task in made.tasks
        ]
        marked = Marker(Shelf()).mark(replace(made, tasks=(*boast,)))
        assert (marked.hand_in, marked.unchecked) == (made, ())
        assert marked.corrected == sum(not a.right for task in made.tasks for a in task.tries) > 0


def test_work_on_a_missing_or_changed_lesson_opens_whole_and_says_so(tmp_path):
    write_notebook(path := tmp_path / "own" / "mine.ipynb", LESSON, ASK.format("F(1, 6)"))
    mine = loading.find(Shelf(path.parent), "mine", "en")
    sent = hand_in(do(at_home(mine, HomeLessonView), slips=[0]), "Sara Ahmadi")
    replace_in(path, "How likely is a double?", "What are the odds of two sixes?")
    for own in (None, path.parent):
        page = Markbook(tmp_path, own=own)
        page.paste(sent)
        assert "Sara Ahmadi 0 of 1 *" in text(page)
        page.do(f"open:{page.pupil('Sara Ahmadi')}:lesson")
        assert "could not be marked again" in text(page)
        assert "How likely is a double? ✗ 1/36 — Counts one double Counted ✓ 1/6" in text(page)
    write_notebook(path, LESSON, ASK.format("F(1, 6)"))
    arrive(page.session)
    assert [work.unchecked for work in page.grid.book.works] == [()]


def test_the_same_counts_once_and_a_later_one_is_merged_with_the_first(page):
    first = replace(read(homework("Sara Ahmadi", upto=1)), time=1000)
    later = replace(read(homework("Sara Ahmadi")), time=2000)
    page.paste(later.code(), later.code())
    page.paste(first.code(), replace(later, time=3000).code())
    assert "counted once: 1" in text(page)
    assert "Sara Ahmadi 6 of 6 Ali Karimi Not handed in" in text(page)
    assert page.excel("Marks")[0] == ("Sara Ahmadi", 6, 6, None)
    assert [row[-1] for row in page.excel("Answers")] == [1, 0, 1, 1, 1, 1, 1]
    page.do("open::homework")
    assert "Not handed in: 1 Ali Karimi" in text(page)


def test_starting_again_fills_the_gaps_and_mends_no_mark(page):
    first = replace(read(homework("Sara Ahmadi", slips=(0,), upto=2)), time=1000)
    again = replace(read(homework("Sara Ahmadi", seed=2)), time=2000)
    page.paste(again.code(), first.code())
    assert "Sara Ahmadi 5 of 6 Later: 6 of 6" in text(page)
    page.do(f"open:{page.pupil('Sara Ahmadi')}:homework")
    assert "Together: 5 of 6" in text(page)


@pytest.mark.parametrize(
    ("forge", "score"),
    [
        (lambda tasks: tasks[1:2] * 300, "1 of 6"),
        (lambda tasks: [replace(tasks[1], step=f"more-{n}") for n in range(300)], "0 of 6"),
        (lambda tasks: tasks[1:], "5 of 6"),
        (lambda tasks: [replace(tasks[0], counts=False), *tasks[1:]], "5 of 6"),
        (lambda tasks: [replace(t, tries=hidden(t.tries)) for t in tasks], "5 of 6"),
    ],
    ids=["repeated", "invented", "left out", "not counted", "said to be hidden"],
)
@pytest.mark.parametrize("lang", ["en", "xx"])
def test_the_lesson_knows_its_questions(page, forge, score, lang):
    made = read(homework("Sara Ahmadi", slips=(0,)))
    page.paste(replace(made, lang=lang, tasks=tuple(forge(made.tasks))).code())
    assert f"Sara Ahmadi {score} Ali" in text(page)


def hidden(tries):
    return tuple(replace(answer, hidden=True) for answer in tries)


@pytest.mark.parametrize("hints", [10**400, -(10**400)])
def test_no_number_of_hints_breaks_the_workbook(page, hints):
    made = read(homework("Sara Ahmadi"))
    object.__setattr__(made.tasks[0], "hints", hints)
    page.paste(made.code(), homework("Ali Karimi"))
    assert [row[1] for row in page.excel("Marks")] == [6, 6]


def test_a_later_edit_corrects_marks_and_adds_no_question(tmp_path):
    write_notebook(path := tmp_path / "own" / "mine.ipynb", LESSON, ASK.format("F(1, 5)"))
    pupil = at_home(loading.find(Shelf(path.parent), "mine", "en"), HomeLessonView)
    press(pupil, "answer:double", answer="1/6")
    page = Markbook(tmp_path, own=path.parent)
    page.paste(hand_in(pupil, "Sara Ahmadi"))
    assert "Sara Ahmadi 0 of 1 Ali" in text(page)
    more = "lesson.ask('new', 'How many faces?', 6, solution='')"
    write_notebook(path, LESSON, ASK.format("F(1, 6)").replace('"double"', '"pair"'), more)
    assert page.excel("Marks")[0] == ("Sara Ahmadi", 1, 1, None)
    for broken in ("1 / 0", "'No lesson is left.'"):
        write_notebook(path, broken)
        arrive(page.session)
        assert "Sara Ahmadi 1 of 1 Ali" in text(page)


def test_a_misconception_counts_pupils_in_either_language_and_shows_what_they_wrote(page):
    sara = homework("Sara Ahmadi", 5, slips=(0, 2))
    page.paste(sara, homework("Ali Karimi", 5, "fa", seed=2, slips=(0,)))
    assert "Swaps the condition : 2" in text(page)
    page.do("open:::Swaps the condition")
    task = read(sara).tasks[0]
    assert f"Wrote: {task.tries[0]}" in text(page)
    assert task.question in unescape(html(page))
    assert "Ali Karimi" in text(page)


# Dropping


def test_a_damaged_one_is_named_and_the_rest_are_read(page, tmp_path):
    sara, ali = homework("Sara Ahmadi"), homework("Ali Karimi", seed=2)
    inner = zipped({"../../ali.txt": ali.encode("utf-16"), "__MACOSX/._ali.txt": b"\0\5"})
    files = {
        "all.zip": zipped({"more.zip": inner, "photo.jpg": b"\xff\xd8\0\0\0\1"}),
        "chat.txt": (homework("Tom Lee")[:-30] + "\n" + sara).encode(),
        "cut.zip": inner[:-30],
        "packed.zip": zipped({"a.txt": sara}, zipfile.ZIP_BZIP2),
    }
    sizes = [["folder", -1], *([name, len(content)] for name, content in files.items())]
    upload = b"".join([json.dumps(sizes).encode(), b"\n", *files.values()])
    page.do("drop:", value=dropped.SEVERAL, upload=upload)
    assert page.scores() == {"Sara Ahmadi": [6], "Ali Karimi": [6]}
    for named in [
        "Not read: 5",
        "chat.txt : Tom Lee : It is damaged",
        "all.zip/photo.jpg",
        "cut.zip",
    ]:
        assert named in text(page)
    assert [path.suffix for path in tmp_path.rglob("*.*")] == [".json"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("marks.xlsx", as_xlsx([["Sara Ahmadi", 17]])),
        ("essay.docx", zipped({"word/document.xml": "<w/>", "[Content_Types].xml": "<Types/>"})),
        ("marks.ods", zipped({"mimetype": "application/ods", "content.xml": "<office/>"})),
        ("marks.numbers", zipped({"Index/Document.iwa": b"\0", "preview.jpg": b"\xff\0"})),
    ],
    ids=["xlsx", "docx", "ods", "numbers"],
)
def test_a_document_among_hand_ins_is_named_once(name, content):
    found = dropped.from_upload("all.zip", zipped({name: content, "a.txt": homework("Sara")}))
    assert [unread.file for unread in found.unread] == [f"all.zip/{name}"]
    assert len(found.hand_ins) == 1


def test_hand_ins_in_a_document_are_read_and_a_damaged_one_is_named_by_the_document():
    sent = homework("Sara Ahmadi")
    found = dropped.from_upload("all.xlsx", as_xlsx([[sent], [homework("Tom Lee")[:-30]]]))
    assert found.hand_ins == [read(sent)]
    assert [unread.file for unread in found.unread] == ["all.xlsx"]


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b" " * 20_000_001, "limit of 20 MB"),
        (lambda: zipped({"bomb": b" " * 20_000_001}), "Unpacked"),
        (lambda: zipped(dict.fromkeys("abc", zipped({"bomb": b" " * 7_000_000}))), "Unpacked"),
        (lambda: zipped(dict.fromkeys(map(str, range(2001)), "")), "2,000 files"),
        (lambda: homework("Sara Ahmadi").encode() * 501, "500 hand-ins"),
    ],
)
def test_past_a_limit_nothing_is_taken(page, make, reason):
    assert page.do("drop:", value="many", upload=make()).refused
    assert reason in text(page)
    assert not page.grid.book.works


@settings(max_examples=150)
@given(st.data())
def test_a_damaged_zip_gives_the_same_work_or_a_reason(data):
    content = bytearray(zipped({"a.txt": (sent := homework("Sara Ahmadi"))}))
    near_an_end = st.integers(-90, 45)
    for place, byte in data.draw(st.lists(st.tuples(near_an_end, st.integers(0, 255)), max_size=3)):
        content[place] = byte
    try:
        found = dropped.from_upload("a.zip", bytes(content))
    except InputError as error:
        assert "limit" in str(error)
    else:
        assert found.hand_ins == [read(sent)] or (found.unread and not found.hand_ins)


# Names


@given(
    st.lists(st.sampled_from(["", " ", "\u200c", "\u200f", "\xa0", "ـ"]), min_size=9), st.booleans()
)
def test_case_spaces_and_keyboards_make_no_difference_to_a_name(gaps, is_arabic):
    for name in ("علیرضا کریمی", "Zoë Baker"):
        typed = "".join(a + b for a, b in zip(name.upper(), gaps * 2, strict=False))
        typed = typed.replace("ی", "ي").replace("ک", "ك") if is_arabic else typed
        assert key(typed) == key(name) != key(name[1:])


def test_a_placed_spelling_is_learnt_unless_it_could_be_anothers(tmp_path):
    page = Markbook(tmp_path, "Sara Ahmadi\nAli Karimi\nAli Moradi")
    for typed, listed in (("Sara", "Sara Ahmadi"), ("Ali", "Ali Karimi")):
        page.paste(homework(typed))
        page.place_newest(listed)
        page.paste(homework(typed, seed=2, upto=1))
    assert page.scores() == {"Sara Ahmadi": [6, 1], "Ali Karimi": [6], "Ali Moradi": [], "Ali": [1]}


def test_work_may_come_before_the_list_or_with_no_name(tmp_path):
    page = Markbook(tmp_path, names="")
    page.paste(homework("sara  AHMADI"), homework("", upto=1), homework("", seed=2, upto=2))
    assert [row.name for row in page.grid.rows].count("No name") == 2
    page.add_names("Sara Ahmadi")
    assert page.scores()["Sara Ahmadi"] == [6]


def test_a_hand_in_finds_its_own_class_but_not_by_a_short_name(page):
    page.paste(homework("Sara"))
    page.place_newest("Sara Ahmadi")
    page.do("fold:new")
    page.do("start", text="9C")
    page.paste(homework("Ali Karimi"), homework("Sara", seed=2), homework("Sara"))
    assert "1 hand-in added to 9B" in text(page)
    assert page.scores() == {"Sara": [6]}
    page.do("class:")
    assert page.scores() == {"Sara Ahmadi": [6], "Ali Karimi": [6]}


def test_users_text_stays_text_on_the_page_and_in_the_workbook(tmp_path):
    page = Markbook(tmp_path, "=HYPERLINK(A1)\nAli Karimi")
    made = read(homework("=hyperlink(a1)", slips=(0,)))
    odd = replace(made.tasks[0], question="<img src=x>\uffff")
    page.paste(replace(made, title="<script>", tasks=(odd, *made.tasks[1:])).code())
    book = load_workbook(io.BytesIO(page.do("xlsx").download.content))
    assert [*book["Marks"].values][1:] == [
        ("=HYPERLINK(A1)", 5, 6, "Not marked again"),
        ("Ali Karimi", None, None, "Not handed in"),
    ]
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    assert len([*book["Answers"].values]) == 1 + 7
    page.do(f"open:{page.pupil('=HYPERLINK(A1)')}:homework")
    assert "<img src=x>" in text(page)
    assert "<img" not in html(page)
    assert "<script" not in html(page)


@pytest.mark.parametrize(
    ("way", "left"),
    [
        (["open:{}::", "delete:", "yes:"], {"Ali Karimi": [6]}),
        (["fold:care", "delete:names", "yes:"], {"Pupil 1": [6], "Pupil 2": [6]}),
        (["fold:care", "delete:class", "yes:"], None),
    ],
)
def test_a_deleted_name_is_in_no_file(tmp_path, way, left):
    page = Markbook(tmp_path, "سارا احمدی\nAli Karimi")
    page.paste(homework("Ali Karimi"))
    page.paste(homework("Sari Joon"))
    page.place_newest("سارا احمدی")
    (page.books.folder / "crashed.draft").write_bytes(page.on_disk())
    traces = ["احمدی".encode(), b"Joon"]
    assert all(trace in page.on_disk() for trace in traces)
    page.do(*[step.format(page.pupil("سارا احمدی")) for step in way])
    assert not any(trace in page.on_disk() for trace in traces)
    assert page.scores() == left if left else not page.on_disk()


def test_deleted_work_takes_its_spelling_with_it(page):
    page.paste(homework("Sara Ahmadi"), homework("Sari Joon", 3))
    page.place_newest("Sara Ahmadi")
    page.do("open::homework:lesson-3", "delete:", "yes:")
    assert b"Joon" not in page.on_disk()
    assert page.scores()["Sara Ahmadi"] == [6]


def test_once_names_are_deleted_nothing_stored_depends_on_them(tmp_path, monkeypatch):
    kept, made = [], read(homework(""))
    for name in ("Sara Ahmadi", "Ali Karimi"):
        ids = itertools.count()
        monkeypatch.setattr(secrets, "token_hex", lambda _size, ids=ids: str(next(ids)))
        page, sent = Markbook(tmp_path / name, name), replace(made, name=name).code()
        page.paste(sent)
        page.do("fold:care", "delete:names", "yes:")
        page.paste(sent)
        assert "counted once: 1" in text(page)
        kept.append(page.on_disk())
    assert kept[0] == kept[1]


def test_the_workbook_is_in_no_temporary_file(page, monkeypatch, tmp_path):
    page.paste(homework("Sara Ahmadi"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "no such folder"))
    assert page.excel("Marks")[0][0] == "Sara Ahmadi"


def test_a_name_that_looks_like_the_workbooks_own_markup_stays_text(tmp_path):
    assert Markbook(tmp_path, "<r><t>Sara</r>").excel("Marks")[0][0].strip() == "<r><t>Sara</r>"


# Live rooms


def test_a_live_room_is_copied_in_follows_the_room_and_learns_no_name(tmp_path):
    room = Class(tmp_path, 2, "self")
    pupils = [room.pupil(), room.pupil(), room.pupil()]
    first, second, *_rest = (s for s in pupils[0].view.steps if isinstance(s, Marked) and s.wrong)

    def answer(pupil, step, right=True):
        pupil.view.act("go" + step.id, lambda: pupil.view.room.go_to(step.id))
        pupil.redraw()
        work(pupil, step, right=right)

    for number, pupil in enumerate(pupils):
        answer(pupil, first, right=number != 1)
    page = Markbook(tmp_path)
    page.do("fold:rooms", "room:")
    one, _two, three = page.grid.book.works
    page.do("place", **{one.id: page.pupil("Sara Ahmadi")})
    page.do(f"open:{three.id}::", "delete:", "yes:")
    answer(pupils[0], second)
    arrive(page.session)
    assert "Sara Ahmadi 2 of 2 Ali Karimi No answers Not on the list Red Comet 0 of 2" in text(page)
    assert len(page.grid.book.works) == 2
    assert not any(b"Sara" in path.read_bytes() for path in tmp_path.glob("rooms.sqlite*"))
    room.store.delete(room.store.open_room().id)
    arrive(page.session)
    assert page.scores()["Sara Ahmadi"] == [2]


def test_damaged_rooms_leave_the_rest_of_the_markbook_working(tmp_path):
    (tmp_path / "rooms.sqlite").write_bytes(b"damaged" * 100)
    page = Markbook(tmp_path)
    page.do("fold:rooms")
    assert "rooms.sqlite is damaged" in text(page)


# The files


def test_format_1_opens(tmp_path):
    (tmp_path / "markbook").mkdir()
    shutil.copy(FIXTURES / "markbook-format-1.json", tmp_path / "markbook")
    page = Markbook(tmp_path, lang="fa")
    assert page.scores() == {
        "Sara Ahmadi": [4],
        "علی کریمی": [0],
        "Tom Lee": [3],
        "Omid": [1],
        "Green Dolphin": [3],
    }
    released = json.loads((FIXTURES / "markbook-format-1.json").read_bytes())["works"]
    assert not any(work["id"].encode() in page.on_disk() for work in released if not work["room"])
    assert page.grid.book.roster().owner("sara") == page.pupil("Sara Ahmadi")
    assert "جای شرط و پیشامد را عوض می‌کند" in text(page)
    for name in [name for name in offered(page) if name.startswith("open:")]:
        page.do(name, "open:::")


@pytest.mark.parametrize(("content", "reason"), [('{"format": 3}', "newer"), ("{", "damaged")])
def test_a_newer_or_damaged_class_is_named_and_left_as_it_is(page, content, reason):
    (path := page.books.folder / "other.json").write_text(content)
    page.paste(homework("Sara Ahmadi"))
    assert "other.json is" in text(page)
    assert reason in text(page)
    assert (path.read_text(), page.scores()["Sara Ahmadi"]) == (content, [6])


def test_a_full_disk_loses_nothing(page, monkeypatch):
    def full(_file):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = page.on_disk()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert page.paste(homework("Sara Ahmadi")).refused
    assert "disk is full" in text(page)
    assert (page.on_disk(), page.scores()["Sara Ahmadi"]) == (before, [])
    page.paste(homework("Sara Ahmadi"))
    assert page.scores()["Sara Ahmadi"] == [6]


def test_a_paste_that_is_refused_for_one_class_is_saved_for_none(page, monkeypatch):
    page.paste(homework("Sara Ahmadi"))
    page.do("fold:new")
    page.do("start", text="9C")
    monkeypatch.setattr("tasban.app.markbook.book.MOST_WORKS", 1)
    before, both = page.on_disk(), [homework("Tom Lee"), homework("Ali Karimi", seed=2)]
    for order in (both, both[::-1]):
        assert page.paste("\n".join(order)).refused
        assert page.on_disk() == before


def test_two_tabs_keep_each_others_work_and_a_late_yes_reaches_no_other_class(page, tmp_path):
    other = Markbook(tmp_path)
    page.paste(homework("Sara Ahmadi"))
    other.paste(homework("Ali Karimi"))
    wake(page.session)
    assert page.scores() == {"Sara Ahmadi": [6], "Ali Karimi": [6]}
    page.do("open::homework", "delete:")
    yes, gone = offered(page)[-1], page.session.view.tab_state().name
    other.do("fold:new")
    other.do("start", text="9C")
    other.paste(homework("Tom Lee"))
    other.books.delete(gone)
    assert tap(page.session, yes).refused
    assert page.scores() == {"Tom Lee": [6]}
