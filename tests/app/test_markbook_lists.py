"""A class list is shown first, asks what it leaves in doubt, and adds only what is confirmed."""

import io
from contextlib import suppress

import pytest
from at_home import homework
from hypothesis import given
from hypothesis import strategies as st
from keeping_marks import Markbook
from openpyxl import Workbook
from widgets import html, offered, press, tap, text, wake

from tasban.app.markbook.book import Book
from tasban.app.markbook.list_preview import ListPreview
from tasban.text import InputError
from tasban.text.files import as_workbook, as_xlsx
from tasban.ui.screen import Screen

CLASS = ["Mina Rad", "Omid Rad", "Zoë Lee"]


@pytest.fixture
def page(tmp_path):
    return Markbook(tmp_path, names="")


def paste(page, pasted):
    return page.do("names:", text=pasted)


def drop(page, content, on="list-file:"):
    return page.do(on, value="9B.xlsx", upload=content)


def pupils(page):
    return [pupil.name for pupil in page.grid.book.pupils]


def saved(workbook):
    workbook.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "pasted",
    [
        "Mina Rad\r\n\r\n  Omid   Rad \nZoë Lee",
        "1. Mina Rad\n۲- Omid Rad\n• Zoë Lee",
        "1\tMina Rad\t17\n2\tOmid Rad\t\n3\tZoë Lee\t12",
        'Mina Rad <mina@example.org>\n"Omid Rad" <o@example.org>\nZoë Lee - z@example.org',
        f"Mina Rad <{'mina.' * 15}@example.org>\nOmid Rad\nZoë Lee",
        '"Mina Rad\nOmid Rad\n"Zoë Lee',
    ],
)
def test_a_plain_list_takes_one_tap(page, pasted):
    paste(page, pasted)
    assert pupils(page) == []
    assert "Add 3 pupils" in text(page)
    press(page.session, "preview:add")
    assert pupils(page) == CLASS


@pytest.mark.parametrize(
    ("pasted", "taps"),
    [
        ("Name\nMina Rad\nOmid Rad\nZoë Lee", "first:2"),
        ("Full name\nMina Rad\nOmid Rad\nZoë Lee", "first:2"),
        ("Class 9B\nنام و نام خانوادگی\nMina Rad\nOmid Rad\nZoë Lee", "first:3"),
        ("Rad, Mina\nRad, Omid\nLee, Zoë", "column:2 column:1 first:1"),
        ("Mina\tRad\tPupil\nOmid\tRad\tPupil\nZoë\tLee\tPupil", "column:1 column:2 first:1"),
        ("Whole,Given\nMina Rad,Mina\nOmid Rad,Omid\nZoë Lee,Zoë", "column:1 first:2"),
        ("ردیف؛پدر؛نام\n۱؛Ali؛Mina Rad\n۲؛Ali؛Omid Rad\n۳؛Tom؛Zoë Lee", "column:2 first:2"),
        ("Who,Test\nOut of,20\nMina Rad,7\nOmid Rad,8\nZoë Lee,9\nMean,8", "first:3 pupil:6"),
        ("sep=;\nWho;Mark\nMina Rad;1,5\nOmid Rad;2,5\nWho;Mark\nZoë Lee;3,5", "first:2"),
        (
            'Name,"Home\naddress"\nMina Rad,"12 Elm Road\n0912 345 678"\nOmid Rad,\nZoë Lee,',
            "column:1 first:2",
        ),
        ('Name,Mark\n"Mina Rad,17\nOmid Rad,12\nZoë Lee', "first:2"),
        ('Mina Rad\t"\nOmid Rad\t"\nZoë Lee\t9B', "column:1 first:1"),
        ("Mina Rad, Omid Rad, Zoë Lee", "columns:apart"),
        ("1\tMina Rad\t3\tZoë Lee\n2\tOmid Rad", "column:1 column:2 columns:apart first:1"),
    ],
)
def test_any_other_list_cannot_be_added_until_its_questions_are_answered(page, pasted, taps):
    paste(page, pasted)
    assert "preview:add" not in offered(page)
    press(page.session, *taps.split(), "preview:add")
    assert pupils(page) == CLASS


@pytest.mark.parametrize("pasted", ['"Rad, Mina",7\n"Rad, Omid",8', "Rad, Mina;7\nRad, Omid;8"])
def test_a_name_with_a_comma_stays_whole(page, pasted):
    page.add_names(pasted)
    assert pupils(page) == ["Rad, Mina", "Rad, Omid"]


def test_a_brother_and_sister_are_not_merged_in_silence(page):
    paste(page, "Rad, Mina\nRad, Omid\nLee, Zoë")
    press(page.session, "column:1", "first:1")
    assert "tells them apart. Rad Add 2 pupils" in text(page)
    press(page.session, "column:2")
    assert "more than once" not in text(page)
    press(page.session, "preview:add")
    assert pupils(page) == ["Rad Mina", "Rad Omid", "Lee Zoë"]


def test_a_row_with_a_blank_cell_is_named_and_another_column_brings_it_back(page):
    paste(page, "login,shown\nMina Rad,\nOmid Rad,Omid Rad\nZoë Lee,")
    assert "login Mina Rad Omid Rad Zoë Lee Column A shown Omid Rad Column B" in text(page)
    press(page.session, "column:2", "first:2")
    assert "add nobody: Row 2 Mina Rad Row 4 Zoë Lee" in text(page)
    press(page.session, "column:2", "column:1", "first:2", "preview:add")
    assert pupils(page) == CLASS


def test_a_heading_that_a_later_column_brings_up_is_asked_about(page):
    paste(page, "Name\nRad, Mina\nRad, Omid\nLee, Zoë")
    press(page.session, "column:2", "first:1", "column:1")
    assert "preview:add" not in offered(page)
    press(page.session, "first:2", "preview:add")
    assert pupils(page) == CLASS


def test_a_column_of_mostly_numbers_is_a_tap_away(page):
    paste(page, "Name,Number\nMina Rad,1\nMina Rad,2b\nZoë Lee,3\nOmid Rad,4")
    assert "column:2" not in offered(page)
    press(page.session, "columns:more", "column:2", "first:2", "preview:add")
    assert pupils(page) == ["Mina Rad", "Mina Rad 2b", "Zoë Lee", "Omid Rad"]


def test_a_name_that_is_too_long_is_named_and_not_cut(page):
    paste(page, f"Mina Rad\n{'Omid ' * 14}\nZoë Lee")
    assert f"60 letters at most: {'Omid ' * 14}" in text(page)
    press(page.session, "preview:add")
    assert pupils(page) == ["Mina Rad", "Zoë Lee"]


@pytest.mark.parametrize(("taps", "more"), [([], []), (["pupil:1"], ["Rad Omid"])])
def test_pupils_of_the_class_are_not_added_again_in_either_order(tmp_path, taps, more):
    page = Markbook(tmp_path, "Mina Rad\nOmid Rad")
    page.do("fold:names")
    paste(page, "MINA RAD\nRad Omid\nZoë Lee")
    assert "The class has Omid Rad already" in text(page)
    assert "In the class already: MINA RAD" in text(page)
    press(page.session, *taps, "preview:add")
    assert pupils(page) == ["Mina Rad", "Omid Rad", *more, "Zoë Lee"]


def test_a_list_that_has_both_orders_means_two_pupils(tmp_path):
    page = Markbook(tmp_path, "James Thomas")
    page.add_names("Thomas James\nJames Thomas")
    assert pupils(page) == ["James Thomas", "Thomas James"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_is_read_as_windows_saves_it(page, encoding):
    drop(page, "\r\n".join(CLASS).encode(encoding))
    press(page.session, "preview:add")
    assert pupils(page) == CLASS


def test_a_workbook_asks_for_its_sheet_and_its_first_pupil(page):
    column = [[name] for name in ["Pupil Name", *CLASS]]
    drop(page, as_workbook({"9A": [["Tom Brown"]], "9B": column, "School": [["Ali"]] * 501}))
    assert 'Sheet "School": That is too large' in text(page)
    assert "preview:add" not in offered(page)
    press(page.session, "sheet:2", "column:1", "first:2", "preview:add")
    assert pupils(page) == CLASS


def test_what_a_workbook_hides_or_has_not_worked_out_is_said(page):
    workbook = Workbook()
    for name in ["Mina Rad", "Tom Brown", "=B3&C3"]:
        workbook.active.append([name])
    workbook.active.row_dimensions[2].hidden = True
    workbook.create_sheet("Old").sheet_state = "hidden"
    drop(page, saved(workbook))
    for note in ["Hidden rows are left out: 2", '"Old"', "no saved value", "add nobody: Row 3"]:
        assert note in text(page)
    workbook.active["A1"] = "=B1"
    assert drop(page, saved(workbook)).refused
    assert "no saved value" in text(page)


def test_a_list_dropped_as_a_hand_in_is_offered_as_a_list(page):
    drop(page, as_xlsx([["Mina Rad"]]), on="drop:")
    assert "Not read: 1. 9B.xlsx : There is no hand-in" in text(page)
    press(page.session, "as-list", "preview:add")
    assert pupils(page) == ["Mina Rad"]
    assert "Not read" not in text(page)


def test_a_hand_in_dropped_on_the_list_is_a_hand_in(page):
    drop(page, homework("Mina Rad").encode())
    assert (page.scores(), pupils(page)) == ({"Mina Rad": [6]}, [])
    assert "as-list" not in offered(page)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "no name"),
        (b"1\n2", "no name"),
        (b"Mina\n" * 501, "200 pupils"),
        (b"Mina\n" * 20_000, "200 pupils"),
        (b"Mina," * 501, "200 pupils"),
        (b"%PDF-1.7", "Save it as xlsx or CSV"),
        (b" " * 5_000_001, "5 MB"),
    ],
    ids=["empty", "numbers", "long", "very long", "wide", "pdf", "large"],
)
def test_a_bad_list_is_refused_and_the_last_one_does_not_pass_for_it(page, content, reason):
    paste(page, "Mina Rad")
    assert drop(page, content).refused
    assert reason in text(page)
    assert "preview:add" not in offered(page)


def test_a_class_holds_200_pupils_and_the_preview_stays_to_be_shortened(page):
    paste(page, "\n".join(f"Pupil {number}" for number in range(201)))
    assert press(page.session, "preview:add").refused
    assert "200 pupils at most" in text(page)
    press(page.session, "pupil:1", "preview:add")
    assert len(pupils(page)) == 200


def test_too_many_cells_are_not_drawn_as_pupils(page):
    paste(page, "Mina,Rad\n" * 300)
    press(page.session, "column:1", "column:2", "columns:apart")
    assert "too large for a class list" in text(page)


@pytest.mark.parametrize("leave", ["preview:cancel", "start"])
def test_a_list_that_is_left_adds_nobody(page, leave):
    paste(page, "Mina Rad")
    press(page.session, "fold:new")
    press(page.session, leave, text="9C")
    tap(page.session, "preview:add")
    assert b"Mina" not in page.on_disk()


def test_two_tabs_add_a_pupil_once_whatever_the_order(page, tmp_path):
    other = Markbook(tmp_path)
    paste(page, "Mina Rad\nOmid Rad")
    paste(other, "Rad Mina\nZoë Lee")
    press(page.session, "preview:add")
    press(other.session, "preview:add")
    wake(page.session)
    assert pupils(page) == CLASS


def test_a_lists_text_stays_text(page):
    paste(page, "<img src=x>,<b>\n<img src=y>,")
    press(page.session, "column:2")
    assert "<img src=y>" in text(page)
    assert "<img" not in html(page)


@given(st.text('aBـ1 .,;\t\n"<@>\u200c\x07', max_size=30), st.lists(st.integers(0), max_size=6))
def test_any_text_and_any_taps_add_just_the_names_that_were_shown(pasted, taps):
    def confirm(names):
        assert [pupil.name for pupil in Book("9B").with_names(names).pupils] == names

    preview = None
    with suppress(InputError):
        preview = ListPreview(pasted.encode())
    for number in taps if preview else ():
        screen = Screen("fa")
        preview.draw(screen, Book("9B"), confirm, list).html("fa")
        actions = list(screen.actions.values())
        actions[number % len(actions)](None)
