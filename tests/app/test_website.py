"""What a served and an exported site share: the home page and the pages' titles."""

import re
from html import unescape

import pytest
from notebooks_of_users import shelf_of, write_notebook
from widgets import arrive, offered, text

from tasban.app.website.catalogue import Catalogue
from tasban.app.website.home import Home
from tasban.app.website.titles import header_title
from tasban.ui.markup import el
from tasban.ui.pages.explorer import ExplorerView
from tasban.ui.session import Session

FIRE_OR_ROLL = "game=tasban&held=55&left=4"


def explorer_at(query):
    page = Session(ExplorerView("game=tasban", lang="en"))
    arrive(page, query)
    return page


def test_the_home_pages_moves_are_made_in_the_explorer():
    home = Home(shelf_of(None), Catalogue([], {}), "en", "{}?lang={}".format, lambda _path: True)
    markup = el("div", home.draw()).html("en")
    queries = re.findall(r'href="page/tasban\?([^"]*move=[^"]*)"', markup)
    fired, rolled = (explorer_at(unescape(query)) for query in queries)
    start = explorer_at(FIRE_OR_ROLL).view.position
    assert fired.view.position == start.play("fire")
    assert rolled.view.position == start.play("roll")
    assert "undo" in offered(fired)
    assert "move=" not in fired.view.address()  # So a reload does not fire again.


def test_a_links_move_may_be_in_either_case():
    start = "game=heckmeck&roll=1234555W"
    assert explorer_at(f"{start}&move=KEEP:w").view.position == (
        explorer_at(start).view.position.play("keep:W")
    )


def test_a_link_with_an_illegal_move_says_so():
    assert "This link cannot be read" in text(explorer_at(f"{FIRE_OR_ROLL}&move=stop"))


@pytest.mark.parametrize(
    ("name", "lang", "title"),
    [
        ("tasban-dashboard", "en", "Tasban dashboard"),
        ("heckmeck-dashboard", "fa", "داشبورد هک مک"),
        ("mine", "en", "mine"),
        ("best-play", "en", "Tasban"),  # Its text has a heading already.
    ],
)
def test_a_dashboard_has_its_own_title(tmp_path, name, lang, title):
    write_notebook(tmp_path / "mine.ipynb", "1 + 1")
    (notebook,) = (each for each in shelf_of(tmp_path).all(lang) if each.name == name)
    assert re.sub("[\u2066-\u2069]", "", header_title(notebook).text(lang)) == title
