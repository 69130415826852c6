import re

import pytest
from learning import NUMBERS, lesson

from tasban.cli import main
from tasban.lessons import Lesson, homework_sheets


def test_homework_gives_every_pupil_another_sheet_and_guards_its_key(tmp_path):
    flags = ["homework", "2", "--versions", "35", "--lang", "fa", "--out", str(tmp_path), "--seed"]
    assert main([*flags, "1"]) == main([*flags, "1"]) == 0
    pages = [path.read_text(encoding="utf-8") for path in sorted(tmp_path.iterdir())]
    assert len({page.partition('tb-tasks">')[2] for page in pages[1:]}) == 35
    assert pages[0].count("<section>") == 35
    assert pages[0].count("<li><p><b>پاسخ: ") == 35 * 5
    assert " — " not in pages[0]
    assert not any(re.search('src=|href="(?!data:)|url\\(', page) for page in pages)
    assert main([*flags, "2"]) == main(["homework", "77"]) == 2


def test_a_lesson_without_practice_sets_its_own_questions_as_homework():
    own = Lesson("own", "Own")
    with pytest.raises(ValueError, match="no practice questions"):
        homework_sheets.homework(own, 2, seed=1)
    own.ask("sum", "What is 2 + 2?", 4, solution="Count on.")
    files = homework_sheets.homework(own, 2, seed=1)
    assert all(words in files["sheet-2.html"] for words in ("Name:", "What is 2 + 2?"))
    assert "Count on." in files["key.html"]


@pytest.mark.parametrize("number", NUMBERS)
def test_the_most_sheets_can_be_made(number):
    assert len(homework_sheets.homework(lesson(number), 200, seed=1)) == 201
