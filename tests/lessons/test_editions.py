"""A lesson's two editions: ours match, and an author is told when theirs do not."""

import os
import time

import pytest
from notebooks_of_users import replace_in, write_notebook
from places import FIXTURES

from tasban.lessons import copies, loading
from tasban.lessons.editions import differences
from tasban.notebooks import Notebook, Shelf

SOURCE = """from tasban.lessons import Lesson, Wrong
lesson = Lesson("mine", "WORD title", lang="LANG")
lesson.numbers(sides=6, name="WORD")
lesson.tell("a", "WORD a")
lesson.tell("b", "WORD b")
lesson.predict("guess", "WORD?", ["WORD 1", "WORD 2"], right=1)
lesson.talk("talk", {"WORD?": "WORD."})
lesson.ask("sum", "WORD sum", 7, solution="WORD", wrong=[Wrong(8, "WORD", "WORD")])
lesson.choose("why", "WORD?", "WORD yes", solution="WORD", wrong=[Wrong("WORD no", "WORD", "WORD")])
"""
HEADING = "The two editions no longer match. "


def write_editions(folder):
    for lang, word in (("en", "Dice"), ("fa", "تاس")):
        source = SOURCE.replace("LANG", lang).replace("WORD", word)
        write_notebook(folder / f"mine.{lang}.ipynb", source)
    return [folder / f"mine.{lang}.ipynb" for lang in ("en", "fa")]


def told(path):
    found = loading.mismatch(loading.load(Notebook(path, path.stat().st_mtime_ns)))
    return found and found.text("en").removeprefix(HEADING)


@pytest.mark.parametrize("name", [nb.name for nb in Shelf().all("en") if loading.is_lesson(nb)])
def test_our_editions_have_the_same_steps_and_values(name):
    english, persian = (loading.find(Shelf(), name, lang) for lang in ("en", "fa"))
    assert (persian.name, persian.lang) == (english.name, "fa")
    assert [words.text("en") for words in differences(english, persian)] == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Dice", "Other words", None),
        ('lesson.tell("b", "Dice b")', "", 'Step "b" is only in the Persian edition.'),
        (
            'lesson.tell("a", "Dice a")\nlesson.tell("b"',
            'lesson.tell("b", "")\nlesson.tell("a"',
            "The steps come in another order.",
        ),
        ('"Dice a")', '"Dice a", part="exit")', 'Step "a" is in another part of the lesson.'),
        (
            'talk("talk", {"Dice?": "Dice."})',
            'tell("talk", "")',
            'Step "talk" is another kind of step.',
        ),
        ('"Dice."}', '"Dice.", "And?": "So."}', 'Step "talk" has another number of questions.'),
        ("right=1", "right=0", 'Step "guess" has another right answer.'),
        ('"Dice 2"', '"Dice 2", "3"', 'Step "guess" has another number of choices or outcomes.'),
        (", 7,", ", 9,", 'Step "sum" has another right answer.'),
        ("Wrong(8", "Wrong(6", 'Step "sum" has other wrong answers.'),
        ('[Wrong("', '[Wrong("a", "b", "c"), Wrong("', 'Step "why" has other wrong answers.'),
        ("sides=6", "sides=8", "The number sides has another value."),
        ('"mine"', '"new"', "The lesson's name is new in one, and mine in the other."),
    ],
)
def test_each_difference_is_told(old, new, expected, tmp_path):
    english, _persian = write_editions(tmp_path)
    replace_in(english, old, new)
    assert told(english) == expected


def test_a_broken_edition_is_told_and_a_deleted_one_is_not(tmp_path):
    english, persian = write_editions(tmp_path)
    replace_in(persian, "sides=6", "sides=1/0")
    assert told(english).startswith("mine.fa.ipynb, cell 1: ")
    persian.unlink()
    assert told(english) is None


@pytest.fixture
def copied(tmp_path):
    return copies.make([Notebook(path, 0) for path in write_editions(tmp_path)], tmp_path)


def test_a_rewording_is_told_until_the_other_edition_follows(copied):
    english, persian = copied
    assert told(english) is None
    replace_in(english, "Dice sum", "Add the dice")
    expected = 'Only in the English edition have you changed the words of "sum".'
    assert told(english) == told(persian) == expected
    replace_in(persian, "تاس sum", "جمع کنید")
    assert told(english) is None


def test_a_rewording_is_told_for_a_week(copied):
    english, _persian = copied
    replace_in(english, "Dice title", "A new title")
    assert "the title" in told(english)
    os.utime(english, (long_ago := time.time() - 8 * 24 * 3600, long_ago))
    assert told(english) is None


def test_a_record_of_format_1_tells_which_step_was_reworded(tmp_path):
    fixture = FIXTURES / "copy-format-1.json"
    (path := tmp_path / "my-mine.en.ipynb").write_bytes(fixture.read_bytes())
    replace_in(path, "Dice sum", "Add the dice")
    untouched = dict.fromkeys([copies.HEADING, "a", "b", "guess", "talk", "why"], False)
    assert copies.is_reworded(Notebook(path, 0)) == untouched | {"sum": True}


def test_a_newer_record_is_not_read(copied):
    english, _persian = copied
    replace_in(english, "Dice sum", "Add the dice")
    english.write_bytes(english.read_bytes().replace(b'"format": 1', b'"format": 2'))
    assert told(english) is None
