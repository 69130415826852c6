"""The phone, the wall, Results, the spreadsheets and the markbook give one and the same mark."""

import re
import shutil
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random

import pytest
from at_home import at_home, go, hand_in
from keeping_marks import Markbook
from learning import alone
from notebooks_of_users import LESSON, replace_in, write_notebook
from teaching import Class
from widgets import arrive, offered, press, stored, text, wake

from tasban.app.classroom.aliases import alias
from tasban.app.markbook.score import Marks
from tasban.lessons import Blank, Lesson, OneThrow, Table, Wrong, loading
from tasban.lessons.at_home import HomeLessonView
from tasban.lessons.marking.wording import is_respelt
from tasban.notebooks import Shelf

VALUES = {"1/2": "1/2", "0.5": "1/2", "1/3": "1/3", "0.33": "1/3", "0.16": "1/6", "0.9": "9/10"}
"""What pupils type, and the key for which it is right."""


@dataclass(frozen=True)
class Asked:
    name: str
    words: str
    key: str

    def __str__(self):
        return f"lesson.ask({self.name!r}, {self.words!r}, F({self.key!r}), solution='So.')"


def publish(folder, *questions):
    cells = ["from fractions import Fraction as F", LESSON, *map(str, questions)]
    write_notebook(folder / "own" / "mine.ipynb", *cells)
    return folder / "own"


def on_phone(page):
    """The mark that a phone tells, once it tells one."""
    said = text(page)
    if "Your first try is the one that counts" in said:
        return "and it was right" in said
    return "Right!" in said


def rights_in(said):
    return int(found[1]) if (found := re.search(r"Right (\d+)", said)) else 0


def in_results(room, question):
    room.answers()  # It opens Results.
    room.desk.redraw()
    cards = text(room.desk).rpartition("told right or wrong.")[2].split("Count ")
    return rights_in(next(card for card in cards if card.startswith(question.words)))


class Story:
    """A class that does things at random, beside the marks that its pupils ought to get."""

    def __init__(self, folder, seed):
        self.folder, self.rng, self.is_paced = folder, Random(seed), seed % 2 == 0
        self.questions = [Asked("a", "How likely is red?", "1/3"), Asked("b", "And blue?", "1/2")]
        self.own = publish(folder, *self.questions)
        self.room = Class(folder, "mine", "paced" if self.is_paced else "self", self.own)
        self.phones = [self.room.pupil() for _n in range(3)]
        self.home = at_home(loading.find(Shelf(self.own), "mine", "en"), HomeLessonView)
        self.book = Markbook(folder, "Sara", self.own)
        self.counted, self.at_home, self.handed_in = {}, {}, {}
        """The try that ought to count, by the question's words and in class by the pupil."""

    def open_on(self, phone, question):
        if self.is_paced:
            self.room.go(question.name)
        else:
            phone.view.act(str(self.rng.random()), lambda: phone.view.room.go_to(question.name))
        wake(phone).redraw()

    def answer(self, question):
        number, typed = self.rng.randrange(3), self.rng.choice(list(VALUES))
        self.open_on(phone := self.phones[number], question)
        if f"answer:{question.name}" not in offered(phone):
            return
        press(phone, f"answer:{question.name}", answer=typed)
        if self.is_paced:
            self.counted[question.words, number] = typed
        else:
            self.counted.setdefault((question.words, number), typed)

    def answer_at_home(self, question):
        """The pupil's page is the export of the first version, whatever has been edited since."""
        go(self.home, step := self.home.view.steps[self.questions.index(question)])
        if f"answer:{step.id}" in offered(self.home):
            press(self.home, f"answer:{step.id}", answer=(typed := self.rng.choice(list(VALUES))))
            self.at_home.setdefault(question.words, typed)

    def hand_in(self, _question):
        self.book.paste(hand_in(self.home, "Sara"))
        self.handed_in = dict(self.at_home)

    def reveal(self, question):
        self.room.go(question.name)
        if f"reveal:{question.name}" in offered(wake(self.room.desk)):
            press(self.room.desk, f"reveal:{question.name}")

    def edit(self, question, **changes):
        self.questions[self.questions.index(question)] = replace(question, **changes)
        publish(self.folder, *self.questions)

    def correct_the_key(self, question):
        self.edit(question, key=self.rng.choice(["1/2", "1/3", "1/6"]))

    def rename(self, question):
        self.edit(question, name=question.name + "x")

    def open_the_markbook(self, _question):
        arrive(self.book.session)
        if not any(name.startswith(("room:", "unroom:", "rooms")) for name in offered(self.book)):
            self.book.do("fold:rooms")
        if any(name.startswith("room:") for name in offered(self.book)):
            self.book.do("room:")

    def go_on(self):
        deeds = [*[self.answer] * 6, *[self.answer_at_home] * 2, self.hand_in, self.reveal]
        deeds += [self.correct_the_key, self.rename, self.open_the_markbook]
        self.rng.choice(deeds)(self.rng.choice(self.questions))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.sweep
def test_all_five_agree_over_random_tries_reveals_edits_and_hand_ins(tmp_path, seed):
    story = Story(tmp_path, seed)
    for _n in range(30):
        story.go_on()
    room, scores = story.room, Counter()
    for question in story.questions:
        story.reveal(question)
        marks = {
            number: VALUES[typed] == question.key
            for (words, number), typed in story.counted.items()
            if words == question.words
        }
        scores.update({number: int(right) for number, right in marks.items()})
        room.wall.redraw()
        assert rights_in(text(room.wall)) == in_results(room, question) == sum(marks.values())
        rows = [row for row in room.answers() if row[2] == question.name and row[8] == "1"]
        assert {row[0]: row[5] for row in rows} == {
            alias(number + 1).text("en"): str(int(right)) for number, right in marks.items()
        }
        for number, right in marks.items():
            story.open_on(story.phones[number], question)
            assert on_phone(story.phones[number]) == right
    story.open_the_markbook(None)
    reached = len({words for words, _number in story.counted})
    expected = {alias(n + 1).text("en"): (right, reached) for n, right in scores.items()}
    if story.book.grid.rows[0].works:
        right = sum(VALUES.get(story.handed_in.get(q.words)) == q.key for q in story.questions)
        expected["Sara"] = (right, 2)
    rows = [row for row in story.book.grid.rows if row.works]
    assert {row.name: Marks.of(*row.works)[:2] for row in rows} == expected
    numbers = {
        name: tuple(cell for cell in cells if isinstance(cell, int))
        for name, *cells in story.book.excel("Marks")
    }
    assert {name: found for name, found in numbers.items() if found} == expected


# The cases, one by one

RED = Asked("red", "How likely is red?", "1/3")


def live(folder, *typed, question=RED):
    """A room in which each pupil has sent one of some answers, and its markbook."""
    room = Class(folder, "mine", own=publish(folder, question))
    for answer in typed:
        press(room.pupil(), f"answer:{question.name}", answer=answer)
    book = Markbook(folder, "", folder / "own")
    book.do("fold:rooms", "room:")
    return room, book


def scores(book):
    arrive(book.session)
    return [Marks.of(*row.works)[:2] for row in book.grid.rows]


def test_a_correction_before_reveal_counts(tmp_path):
    room, book = live(tmp_path, "5/1", question=(question := replace(RED, key="5/11")))
    press(room.pupil(number=1), "answer:red", answer="5/11")
    assert in_results(room, question) == 1
    assert [row[4:6] + row[8:] for row in room.answers()] == [["5/1", "0", "0"], ["5/11", "1", "1"]]
    assert scores(book) == [(1, 1)]


def test_a_correction_in_a_released_room_counts_too(tmp_path):
    room, _book = live(tmp_path, "1/2")
    press(room.pupil(number=1), "answer:red", answer="1/3")
    as_released = (
        "UPDATE entries SET format = 2, data = json_remove(data, '$.value.hidden', '$.basis')"
    )
    room.store.database.write(lambda db: db.execute(as_released), lambda _result: None)
    assert in_results(Class(tmp_path, own=tmp_path / "own"), RED) == 1


def test_a_corrected_key_marks_everybody_again(tmp_path):
    room, book = live(tmp_path, "1/3", "1/2")
    publish(tmp_path, replace(RED, key="1/2"))
    assert scores(book) == [(0, 1), (1, 1)]
    room.store.change(1, revealed=("red",))
    assert [on_phone(room.pupil(number=n)) for n in (1, 2)] == [False, True]


def test_a_renamed_step_keeps_its_answers_and_stays_revealed(tmp_path):
    room, book = live(tmp_path, "1/3", "1/2")
    room.store.change(1, revealed=("red",))
    publish(tmp_path, replace(RED, name="first"))
    assert "answer:first" not in offered(room.pupil(number=2))
    assert scores(book) == [(1, 1), (0, 1)]


def test_a_question_rewritten_in_mid_class_is_out_of_the_score_and_afterwards_stays_in(tmp_path):
    room, book = live(tmp_path, "1/3")
    other = Asked("red", "Two coins: what about two heads?", "1/4")
    publish(tmp_path, other)
    assert scores(book) == [(0, 0)]
    press(room.pupil(number=1), "answer:red", answer="1/4")
    room.store.set_open(None)
    assert scores(book) == [(1, 1)]
    publish(tmp_path, Asked("red", "Something else entirely.", "1/9"))
    assert scores(book) == [(1, 1)]


def test_a_key_that_is_corrected_in_both_editions_marks_both_languages(tmp_path):
    def editions(key):
        for lang, words in (("en", "What is the mean?"), ("fa", "میانگین چند است؟")):
            write_notebook(
                tmp_path / f"mine.{lang}.ipynb",
                "from fractions import Fraction as F\nfrom tasban.lessons import Lesson",
                f"lesson = Lesson('mine', 'Mine', lang={lang!r})",
                f"lesson.ask('mean', {words!r}, F({key!r}), kind='number', solution='')",
            )

    editions("7/2")
    room = Class(tmp_path, "mine", own=tmp_path)
    press(room.pupil("fa"), "answer:mean", answer="2/5")  # In Persian, that is also 2.5.
    press(room.pupil("en"), "answer:mean", answer="2/5")
    editions("5/2")
    assert [row[5] for row in room.answers()] == ["1", "0"]


def edited(make, before, after, *taps, **fields):
    """A learner's page after an edit, with what they did before it."""
    first, second = Lesson("own", "Own"), Lesson("own", "Own")
    make(first, before)
    make(second, after)
    page, later = alone(first), alone(second)
    press(page, *taps, **fields)
    arrive(later, stored=stored(page))
    return later


def is_set_aside(page):
    return "fold:earlier" in offered(page)


def test_every_kind_of_question_follows_its_key():
    def choose(made, right):
        wrong = [Wrong(other, "Idea", "No.") for other in {"Odd", "Even"} - {right}]
        made.choose("q", "Which?", right, wrong=wrong, solution="")

    def colour(made, face):
        made.colour("q", "Colour it.", lambda dice: dice == (face, face), solution="")

    def fill(made, key):
        made.fill("q", "Fill it.", Table([["Red", "Blue"], [3, Blank(key)]]), solution="")

    assert "Right!" in text(edited(colour, 1, 2, "square:q:22", "answer:q"))
    assert "Right!" in text(edited(fill, 4, 5, "answer:q", box0="5"))
    pages = [edited(choose, "Odd", "Even", f"choose:q:{place}") for place in (0, 1)]
    assert sorted(map(on_phone, pages)) == [False, True]
    assert not any(map(is_set_aside, pages))


def test_another_picture_with_another_key_is_another_question():
    def ask(made, left):
        position = f"game=tasban&held={'5' * (5 - left)}&left={left}"
        made.ask("q", "How many dice are left?", left, picture=position, solution="")

    assert is_set_aside(edited(ask, 2, 3, "answer:q", answer="3"))


def rolling(made, event):
    trial = OneThrow(2, {"Yes": lambda dice: event(sum(dice)), "No": lambda _dice: True})
    made.experiment("q", "Roll two dice.", trial, show=["counts"])


@pytest.mark.parametrize(
    ("event", "is_the_same"),
    [(lambda n: n >= 4, False), (lambda n: n <= 3, False), (lambda n: n > 10, True)],
    ids=["another chance", "the same chance", "the same event"],
)
@pytest.mark.parametrize("taps", [["roll:q:1000"], ["source:q:tally", "tally:q"]])
def test_trials_belong_to_an_experiment_while_it_counts_the_same(event, is_the_same, taps):
    page = edited(rolling, lambda n: n >= 11, event, *taps, count0="1", count1="11")
    assert is_set_aside(page) == ("No trials yet" in text(page)) == (not is_the_same)


def test_a_releases_trials_are_counted_again_from_their_dice():
    rolling(before := Lesson("own", "Own"), lambda n: n >= 11)
    rolling(after := Lesson("own", "Own"), lambda n: n >= 4)
    press(page := alone(before), "roll:q:1000")
    arrive(later := alone(after), stored=re.sub(r',"basis":"\w+"', "", stored(page)))
    throws = page.view.room.entries()[0].value.throws
    assert f"Yes : {sum(sum(map(int, throw)) >= 4 for throw in throws)} of 1,000" in text(later)


def test_what_an_experiment_counts_is_stored_alike_in_every_release():
    rolling(made := Lesson("own", "Own"), lambda n: n >= 11)
    press(page := alone(made), "roll:q:1")
    assert page.view.room.entries()[0].basis == "96ea79ca21"


def test_the_trials_of_a_changed_experiment_get_a_file_of_their_own(tmp_path):
    outcomes = "{'Yes': lambda dice: sum(dice) >= 11, 'No': lambda dice: True}"
    trial = f"lesson.experiment('q', 'Roll.', OneThrow(2, {outcomes}))"
    own = publish(tmp_path, "from tasban.lessons import OneThrow", trial)
    room = Class(tmp_path, "mine", own=own)
    press(room.pupil(), "roll:q:10")
    replace_in(own / "mine.ipynb", ">= 11", ">= 4")
    assert "0 of 1 have answered" in text(wake(room.wall))
    press(room.pupil(number=1), "roll:q:1")
    room.answers()
    files = [press(room.desk, f"csv:1:{name}").download for name in ("q", "q-earlier")]
    assert [len(file.content.splitlines()) - 1 for file in files] == [1, 10]


@pytest.mark.parametrize(
    ("words", "choices", "right", "is_kept"),
    [
        ("Will the total be at least 11 this time?", ["Likely", "Unlikely"], 0, False),
        ("Will the total be at least 4 this time?", ["Likely", "Unlikely"], None, False),
        ("Will the total be at least 11 this time?", ["Unlikely", "Likely"], 0, True),
    ],
)
def test_a_prediction_is_unlocked_when_it_is_about_something_else(words, choices, right, is_kept):
    def predict(made, about):
        made.predict("q", *about[:2], right=about[2])

    first = ("Will the total be at least 11 this time?", ["Likely", "Unlikely"], 1)
    page = edited(predict, first, (words, choices, right), "pick:q:0", "lock:q")
    assert ("Your prediction is locked" in text(page)) == is_kept


def test_one_figure_is_recorded_while_the_answer_is_hidden(tmp_path):
    room = Class(tmp_path, 5)
    step = next(s for s in room.pupil().view.steps if Fraction(9, 10) in wrong_answers(s))
    room.go(step.id)
    press(room.pupil(number=1), f"answer:{step.id}", answer="0.9")
    assert room.answers()[0][4:7] == ["0.9", "0", "Swaps the condition"]


def wrong_answers(step):
    return [wrong.answer for wrong in step.wrong] if hasattr(step, "asked") else []


@pytest.mark.parametrize(
    ("before", "now", "is_the_same"),
    [
        ("And for bleu?", "And for blue", True),
        ("A total of sevn", "A total of seven.", True),
        ("یک تاس برزید.", "یک تاس بریزید.", True),
        ("It is likely", "It is unlikely", False),
        ("It increases", "It decreases", False),
        ("Eight throws", "Eighty throws", False),
        ("P(X > 3)", "P(X < 3)", False),
        ("At least 1.5", "At least 1.6", False),
        ("شش می‌آید", "شش نمی‌آید", False),
        ("مجموع هفت", "مجموع هشت", False),
    ],
)
def test_a_respelling_never_changes_the_meaning(before, now, is_the_same):
    assert is_respelt(before, now) == is_the_same


@pytest.mark.parametrize("is_open", [True, False])
def test_a_key_is_corrected_after_a_slip_was_mended(tmp_path, is_open):
    room, book = live(
        tmp_path, "1/3", "1/2", "1/9", question=replace(RED, words="How likly is red?")
    )
    room.store.set_open(1 if is_open else None)
    publish(tmp_path, replace(RED, key="1/2"))
    assert scores(book) == [(0, 1), (1, 1), (0, 1)]
    if not is_open:
        publish(tmp_path, replace(RED, words="Something else entirely."))
    book.do(f"open:{book.grid.rows[2].id}::", "delete:", "yes:")
    assert scores(book) == [(0, 1), (1, 1)]


def test_a_mended_choice_keeps_its_mark():
    def choose(made, right):
        made.choose("q", "Which?", right, wrong=[Wrong("Two", "Idea", "No.")], solution="")

    pages = [edited(choose, "Sevn", "Seven", f"choose:q:{place}") for place in (0, 1)]
    assert sorted(map(on_phone, pages)) == [False, True]


def test_each_edition_marks_its_own_pupils_while_only_one_is_corrected(tmp_path):
    def save(lang, words, right, wrong):
        write_notebook(
            tmp_path / f"mine.{lang}.ipynb",
            f"from tasban.lessons import *\nlesson = Lesson('mine', 'Mine', lang={lang!r})",
            f"wrong = [Wrong({wrong!r}, '', '')]",
            f"lesson.choose('q', {words!r}, {right!r}, wrong=wrong, solution='')",
        )

    save("en", "Which?", "Odd", "Even")
    save("fa", "کدام؟", "فرد", "زوج")
    room = Class(tmp_path, "mine", own=tmp_path)
    phone = room.pupil("fa")
    press(phone, f"choose:q:{[str(a) for _words, a in phone.view.step.choices()].index('زوج')}")
    book = Markbook(tmp_path, "", tmp_path)
    book.do("fold:rooms", "room:")
    save("en", "Which?", "Even", "Odd")
    assert (room.answers()[0][5], scores(book)) == ("0", [(0, 1)])
    save("fa", "کدام؟", "زوج", "فرد")
    assert (room.answers()[0][4:6], scores(book)) == (["Even", "1"], [(1, 1)])


def test_the_room_follows_a_renamed_step_and_hides_a_rewritten_answer(tmp_path):
    first = Asked("first", "And blue?", "1/2")
    room = Class(tmp_path, "mine", own=publish(tmp_path, first, RED))
    room.go("red")
    phone = room.pupil()
    press(wake(room.desk), "reveal:red")
    publish(tmp_path, first, replace(RED, name="second"))
    assert "How likely is red? Solution" in text(wake(phone))
    publish(tmp_path, first, Asked("second", "Two coins: what about two heads?", "1/4"))
    assert "answer:second" in offered(wake(phone))


def test_hand_ins_of_one_export_are_scored_alike_whatever_has_become_of_the_notebook(tmp_path):
    own = publish(tmp_path, RED)
    home = at_home(loading.find(Shelf(own), "mine", "en"), HomeLessonView)
    press(home, "answer:red", answer="1/2")
    more = [Asked("blue", "And blue?", "1/2"), Asked("green", "And what of green?", "1/6")]
    shutil.copy(publish(tmp_path, RED, *more) / "mine.ipynb", own / "copy of mine.ipynb")
    publish(tmp_path, RED)
    book = Markbook(tmp_path, "", own)
    book.paste(hand_in(home, "Early"))
    publish(tmp_path, RED, more[0])
    book.paste(hand_in(home, "Late"))
    assert scores(book) == [(0, 1)] * 2
    (own / "copy of mine.ipynb").unlink()
    (publish(tmp_path, replace(RED, key="1/2")) / "mine.ipynb").rename(own / "renamed.ipynb")
    assert scores(book) == [(1, 1)] * 2
    book.do("fold:care", "delete:names", "yes:")
    assert scores(book) == [(1, 1)] * 2


# The markbook never shrinks by itself


def test_a_pupil_who_is_put_back_is_still_placed(tmp_path):
    room, book = live(tmp_path, "1/3")
    book.add_names("Sara")
    book.place_newest("Sara")
    for removed, score in ((True, (0, 0)), (False, (1, 1))):
        room.store.remove(room.store.pupils(1, removed_too=True)[0], removed=removed)
        assert scores(book) == [score]


def test_a_room_stays_in_its_class_when_its_only_work_is_deleted(tmp_path):
    room, book = live(tmp_path, "1/2")
    book.do(f"open:{book.grid.rows[0].id}::", "delete:", "yes:")
    press(room.pupil(), "answer:red", answer="1/3")
    assert scores(book) == [(1, 1)]


def test_older_rooms_take_nothing_from_the_markbook(tmp_path):
    blue = Asked("blue", "And blue?", "1/2")
    room = Class(tmp_path, "mine", own=publish(tmp_path, RED, blue))
    press(room.pupil(), "answer:red", answer="1/3")
    room.store.database.close()
    shutil.copy(room.path, tmp_path / "older")
    room = Class(tmp_path, own=tmp_path / "own")
    press(room.pupil(), "answer:red", answer="1/3")
    room.go("blue")
    press(room.pupil(number=1), "answer:blue", answer="1/2")
    book = Markbook(tmp_path, "", tmp_path / "own")
    book.do("fold:rooms", "room:")
    room.store.database.close()
    shutil.copy(tmp_path / "older", room.path)
    assert scores(book) == [(2, 2), (1, 2)]
    # The class goes on from there, and another pupil gets the second alias.
    room = Class(tmp_path, own=tmp_path / "own")
    press(room.pupil(), "answer:red", answer="1/9")
    press(room.pupil(number=1), "answer:red", answer="1/9")
    for _look in range(2):
        assert scores(book) == [(1, 2), (1, 2), (0, 2)]
    assert [len(task.tries) for task in book.grid.book.works[0].hand_in.tasks] == [2, 1]


def test_a_room_is_copied_in_full_before_it_is_deleted(tmp_path):
    room, book = live(tmp_path, "1/3")
    for _n in range(2):
        press(room.pupil(), "answer:red", answer="1/3")
    press(room.desk, "close", "fold:rooms", "delete:1", "yes:delete:1")
    assert not room.store.rooms()
    assert scores(book) == [(1, 1)] * 3
    publish(tmp_path, replace(RED, key="1/2"))
    assert scores(book) == [(0, 1)] * 3


def test_a_broken_lesson_changes_no_mark_and_a_removed_pupil_leaves(tmp_path):
    room, book = live(tmp_path, "1/2", "1/2")
    publish(tmp_path, replace(RED, key="1/2"))
    assert scores(book) == [(1, 1)] * 2
    publish(tmp_path, "1 / 0")
    room.store.remove(room.store.pupils(1)[1], removed=True)
    assert scores(book) == [(1, 1)]


# Deleted is deleted


@pytest.mark.parametrize(
    ("way", "left"),
    [
        (["open:{}::", "delete:", "yes:"], ["17/19"]),
        (["open:{}:live", "delete:", "yes:"], ["17/19"]),
        (["open::live", "delete:", "yes:"], []),
        (["fold:care", "delete:class", "yes:"], []),
        (["unroom:", "yes:"], ["13/77", "17/19"]),
    ],
    ids=["pupil", "work", "column", "class", "only taken out"],
)
def test_deleted_answers_are_in_no_file(tmp_path, way, left):
    room, book = live(tmp_path, "13/77", "17/19")
    press(room.pupil(number=1), "answer:red", answer="13/77 or so")  # It waits in their progress.
    book.do(*[step.format(book.grid.rows[0].id) for step in way])
    assert [typed for typed in ("13/77", "17/19") if typed.encode() in book.on_disk()] == left
    room.store.catch_up()
    assert [row[4] for row in room.answers()] == left


def test_a_deleted_class_takes_the_answers_that_it_had_not_copied_too(tmp_path):
    room, book = live(tmp_path, "1/3", "13/77")
    room.store.remove(room.store.pupils(1)[1], removed=True)
    arrive(book.session)
    press(room.pupil(), "answer:red", answer="17/19")
    book.do("fold:care", "delete:class", "yes:")
    assert not re.search(b"13/77|17/19", book.on_disk())
