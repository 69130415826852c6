"""The wall fits its screen, fills it, and can be read from the back row.

The quick tests show the fullest wall of each kind, and the slow one shows them all.
"""

import pytest
from browsing import PROJECTOR, Tab
from notebooks_of_users import LESSON, write_notebook
from teaching import teaching
from walls import COURSE, FULL_CLASS, Projector, faults, open_class, walls_of_a_vote, walls_of_steps

from tasban.engine import games
from tasban.ui.games.display import display_of

FULLEST = {
    ("lesson-1", "en"): ["rules", "openings", "talk", "funnel", "result"],
    ("lesson-2", "fa"): ["colour", "decide"],
    ("lesson-5", "en"): ["openings", "rare"],
    ("lesson-6", "fa"): ["tree", "flow"],
    ("lesson-7", "fa"): ["result", "owning"],
    ("lesson-8", "fa"): ["ours", "talk", "result"],
    ("check-1", "fa"): ["summary"],
}


@pytest.fixture(scope="module")
def screen(browser):
    """One page for all tests, since a new one must load plotly and prepare every size of type."""
    visitor = Tab(browser, PROJECTOR)
    return Projector(visitor.page), visitor.errors


@pytest.fixture
def projector(screen):
    projector, errors = screen
    errors.clear()
    projector.page.set_viewport_size(PROJECTOR)
    projector.forget()
    yield projector
    assert errors == []


def test_the_fullest_walls_fit_and_fill_the_screen(projector, tmp_path):
    found = {}
    for (lesson, lang), steps in FULLEST.items():
        (folder := tmp_path / lesson).mkdir()
        class_ = open_class(folder, lesson, lang, FULL_CLASS)
        walls = [*walls_of_steps(class_, steps)]
        if lesson == "check-1":
            for game in games.GAMES.values():
                walls += walls_of_a_vote(class_, display_of(game).example)
        for name, shown in walls:
            found[lesson, name] = faults(projector.show(shown))
    assert len(found) > 25
    assert {wall: wrong for wall, wrong in found.items() if wrong} == {}


@pytest.mark.slow
@pytest.mark.parametrize("pupils", [0, FULL_CLASS])
@pytest.mark.parametrize("lang", ["en", "fa"])
@pytest.mark.parametrize("lesson", COURSE)
def test_every_wall_of_the_course_fits(projector, tmp_path, lesson, lang, pupils):
    walls = walls_of_steps(open_class(tmp_path, lesson, lang, pupils))
    found = {name: faults(projector.show(shown)) for name, shown in walls}
    assert {name: wrong for name, wrong in found.items() if wrong} == {}


def test_the_wall_follows_the_size_of_its_screen(projector, tmp_path):
    class_ = open_class(tmp_path, "lesson-1", "fa", 3)
    projector.show(dict(walls_of_steps(class_, ["openings"]))["openings, revealed"])
    for width, height in [(1024, 768), (1920, 1080), (1366, 620)]:
        assert faults(projector.resize(width, height)) == []


@pytest.mark.parametrize("lang", ["en", "fa"])
def test_a_teachers_crowded_step_keeps_its_type_and_gets_pages(projector, tmp_path, lang):
    words = " ".join(f"word{n}" for n in range(600))
    lesson = LESSON.replace("'My lesson'", f"'My lesson', lang='{lang}'")
    write_notebook(tmp_path / "mine.ipynb", lesson, f"lesson.tell('a', '{words} **last**')")
    ((_name, shown),) = walls_of_steps(open_class(tmp_path, "mine", lang, 0, tmp_path))
    measures, last = projector.show(shown), projector.page.get_by_text("last", exact=True)
    assert measures["type"] == 20
    assert measures["has_more"]
    assert not measures["scrolls"]
    is_seen = []
    for _page in range(4):
        is_seen.append(
            0 <= last.evaluate("word => word.getBoundingClientRect().x") < PROJECTOR["width"]
        )
        projector.page.click(".tb-more")
    assert not is_seen[0]
    assert any(is_seen)


def test_a_served_wall_fits_switches_language_and_lists_entries(tab, tmp_path):
    with teaching(tmp_path, lesson="lesson-5", step="openings") as room:
        wall = tab(PROJECTOR).open(room.server.teachers_link)
        wall.open(f"{room.server.url}page/wall?lang=fa").sees("No trials yet")
        wall.tap("reveal:openings", "lang:fa")
        wall.open(wall.page.url).sees("احتمال دقیق")
        table = wall.page.locator(".tb-stage table").bounding_box()
        assert 300 < table["height"] < PROJECTOR["height"] - table["y"]
        wall.tap("fold:entries")
        assert wall.page.evaluate("document.documentElement.scrollHeight") == PROJECTOR["height"]
        assert wall.flaws() == []
