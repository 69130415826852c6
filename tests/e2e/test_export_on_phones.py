"""One exported homework file on a phone: in a preview that runs no script, and in a browser."""

import pytest
from exports import export, runtime_or_skip
from learning import NUMBERS, lesson

from tasban.app.export import on_paper
from tasban.lessons import Lesson, Question
from tasban.lessons.homework_sheets import ClassSet
from tasban.ui.markup import el

COUNT_REQUESTS = """navigator.storage.persist = async () => {
  sessionStorage.requests = Number(sessionStorage.requests ?? 0) + 1;
  return false;
}"""


@pytest.fixture(scope="module")
def homework_file(tmp_path_factory):
    runtime_or_skip()
    folder = tmp_path_factory.mktemp("homework")

    def make(lang):
        if not (out := folder / f"{lang}.html").exists():
            assert export(2, "--homework", "--lang", lang, "--out", out) == 0
        return out.as_uri()

    return make


@pytest.mark.parametrize("number", NUMBERS)
def test_the_questions_for_paper_are_those_of_the_teachers_first_sheet(number):
    shown = on_paper.homework(lesson(number)).sheet.html("en")
    for ask in ClassSet.of(lesson(number), 35, seed=1).versions[0]:
        assert el("li", ask.lead()).html("en") in shown


@pytest.mark.parametrize("is_practice", [True, False])
def test_the_questions_for_paper_hold_no_answer_hint_or_solution(is_practice):
    made = Lesson("mine", "Mine")
    if is_practice:
        made.practice(lambda _rng: Question("How many?", 777, "HUSH", hints=["HUSH"], kind="count"))
    else:
        made.ask("exit", "How many?", 777, solution="HUSH", hints=["HUSH"])
    shown = on_paper.homework(made).sheet.html("en")
    assert "How many?" in shown
    assert "777" not in shown
    assert "HUSH" not in shown


@pytest.mark.parametrize(
    ("lang", "told", "worksheet"),
    [
        ("en", ["iPhone", "Homework sheet 1, seed 1", "Send your teacher a photo"], "Worksheet"),
        ("fa", ["آیفون", "برگهٔ تکلیف ۱، عدد آغازین ۱", "برای معلمتان بفرستید"], "کاربرگ"),
    ],
    ids=["en", "fa"],
)
def test_a_preview_shows_the_homework_and_how_to_send_it(homework_file, tab, lang, told, worksheet):
    page = tab(java_script_enabled=False).page
    page.goto(homework_file(lang))
    shown = page.inner_text("body")
    assert [words for words in told if words not in shown] == []
    assert worksheet not in shown
    asks = ClassSet.of(lesson(2, lang), 1, seed=1).versions[0]
    assert page.locator(".tb-tasks > li:visible").count() == len(asks)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_browser_is_asked_once_to_keep_the_work_and_the_pupil_to_hand_it_in(homework_file, tab):
    (pupil := tab()).page.add_init_script(COUNT_REQUESTS)
    pupil.open(homework_file("en"))
    assert not pupil.page.is_visible(".tb-homework")
    for answer in ("1/7", "2/7"):
        pupil.submit("answer:practice-0", answer=answer)
        assert answer in pupil.page.evaluate("JSON.stringify(localStorage)")
    pupil.sees("you have not handed in")
    assert pupil.page.evaluate("sessionStorage.requests") == "1"
    assert pupil.flaws() == []
