"""A name matches in either order, unless that would fit two pupils."""

import json
from dataclasses import replace
from functools import cache, partial

import pytest
from at_home import homework
from keeping_marks import Markbook
from widgets import arrive, text

from tasban.app.markbook.book import Book
from tasban.lessons.hand_in import find_all


@cache
def unsigned():
    return next(find_all(homework(""))).read()


def signed(name, seed=None):
    """Return a hand-in. With a seed of its own, it is other work than the rest."""
    return replace(unsigned(), name=name, seed=seed or unsigned().seed).code()


def add(page, *names):
    page.books.change(page.session.view.tab_state().name, partial(Book.with_names, more=names))
    arrive(page.session, page.session.view.address())
    return page


def class_of(folder, *names):
    return add(Markbook(folder, names=""), *names)


def works(page):
    return {row.name: len(row.works) for row in page.grid.rows}


@pytest.mark.parametrize(
    ("listed", "signature"),
    [
        ("Ahmadi, Sara", "Sara Ahmadi"),
        ("Sara Ahmadi", "AHMADI,sara"),
        ("Ahmadi Sara", "Ahmadi, Sara"),
        ("van Dijk, Anna Maria", "Anna Maria van Dijk"),
        ("کریمی، علی رضا", "عليرضا كريمي"),
        ("حسن\u200cزاده سارا", "سارا حسن زاده"),
    ],
)
def test_a_hand_in_finds_its_pupil_in_either_order(tmp_path, listed, signature):
    page = class_of(tmp_path, listed, "Ahmadi, Reza", "van Dijk, Maria Anna")
    page.paste(signed(signature))
    assert works(page) == {listed: 1, "Ahmadi, Reza": 0, "van Dijk, Maria Anna": 0}


def test_a_name_that_fits_two_pupils_waits_and_is_not_learnt(tmp_path):
    page = class_of(tmp_path, "James Thomas", "Thomas James")
    page.paste(signed("James Thomas"), signed("Thomas James"), signed("Thomas, James", 7))
    assert works(page) == {"James Thomas": 1, "Thomas James": 1, "Thomas, James": 1}
    page.place_newest("James Thomas")
    page.paste(signed("Thomas, James", 8), signed("James, Thomas", 9))
    assert [row.name for row in page.grid.rows if not row.is_listed] == [
        "Thomas, James",
        "James, Thomas",
    ]


def test_a_pupil_who_joins_later_gets_the_work_that_was_taken_for_anothers(tmp_path):
    page = class_of(tmp_path, "James Thomas")
    page.paste(signed("James Thomas"), signed("Thomas James", 7), signed("Thomas, James", 8))
    assert works(page) == {"James Thomas": 3}
    add(page, "Thomas James")
    assert works(page) == {"James Thomas": 1, "Thomas James": 1, "Thomas, James": 1}


def test_a_renamed_pupil_keeps_the_work_that_came_in_the_other_order(tmp_path):
    page = class_of(tmp_path, "Ahmadi, Sara")
    page.paste(signed("Sara Ahmadi"))
    renamed = page.grid.book.renamed(page.pupil("Ahmadi, Sara"), "Sara Karimi")
    assert renamed.works == page.grid.book.works


def test_the_same_work_in_the_other_order_counts_once(tmp_path):
    page = class_of(tmp_path, "Sara Ahmadi")
    page.paste(signed("Sara Ahmadi"), signed("Ahmadi, Sara"))
    assert "counted once: 1" in text(page)


def test_a_hand_in_finds_another_class_in_either_order_but_the_open_one_first(tmp_path):
    page = class_of(tmp_path, "Ahmadi, Sara", "Tom Brown")
    page.do("fold:new")
    page.do("start", text="9C")
    add(page, "Brown, Tom").paste(signed("Sara Ahmadi"), signed("Tom Brown", 7))
    assert "1 hand-in added to 9B" in text(page)
    assert works(page) == {"Brown, Tom": 1}


@pytest.mark.parametrize(
    "taps", [(), ("fold:place", "list:"), ("fold:care", "delete:names", "yes:")]
)
def test_without_a_list_both_orders_are_one_pupil(tmp_path, taps):
    page = class_of(tmp_path)
    page.paste(signed("Sara Ahmadi"), signed("Ahmadi, Sara", 7), signed("Reza Ahmadi", 8))
    for tap in taps:
        page.do(tap)
    assert list(works(page).values()) == [2, 1]


def test_a_stored_class_keeps_two_pupils_whose_names_differ_only_in_order(tmp_path):
    names = ["Sara Ahmadi", "Ahmadi Sara", "Ahmadi, Sara"]
    pupils = [{"id": str(number), "name": name} for number, name in enumerate(names)]
    (tmp_path / "markbook").mkdir()
    stored = json.dumps({"title": "9B", "pupils": pupils, "format": 2})
    (tmp_path / "markbook" / "class-1.json").write_text(stored)
    page = add(Markbook(tmp_path), "Tom Brown")
    page.paste(*map(signed, names))
    assert works(page) == dict.fromkeys(names, 1) | {"Tom Brown": 0}
