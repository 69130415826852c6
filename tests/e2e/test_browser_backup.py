"""The page for saving and restoring, in a browser."""

from urllib.parse import urlsplit

from browsing import PHONE, PROJECTOR, serving, wait_until
from places import FIXTURES
from teaching import teaching

from tasban.app.markbook.books import Books


def signed_in(tab, server, size=PHONE):
    teacher = tab(size)
    teacher.page.goto(server.printed(r"http\S+/teacher#\S+(?=\n)"))
    teacher.page.wait_for_url(lambda url: urlsplit(url).path != "/teacher")
    return teacher


def downloaded(teacher, words, path):
    with teacher.page.expect_download() as download:
        teacher.page.get_by_role("link", name=words).click()
    assert download.value.suggested_filename.endswith(".tasban")
    download.value.save_as(path)
    return path


def test_a_teacher_saves_and_restores_in_the_middle_of_a_class(tab, tmp_path):
    data, lesson = tmp_path / "data", tmp_path / "lessons" / "rolls.csv"
    books = Books(data / "markbook")
    name = books.start("9B")
    lesson.parent.mkdir()
    lesson.write_text("1,2")
    with teaching(data, lesson.parent) as room:
        desk, phone = signed_in(tab, room.server, PROJECTOR), tab()
        phone.page.goto(f"{room.server.url}join/{room.state.code}")
        phone.page.get_by_text("Join in English").click()
        phone.tap("roll:openings:10")
        teacher = desk.another_tab()
        teacher.page.goto(desk.page.get_by_role("link", name="Backup").evaluate("a => a.href"))
        backup = downloaded(teacher, "Save a backup", tmp_path / "saved")

        phone.tap("roll:openings:10")
        phone.sees("after 20 trials")
        books.delete(name)
        lesson.write_text("3,4")
        teacher.page.set_input_files("[type=file]", lesson)
        teacher.sees("not a backup")
        teacher.page.set_input_files("[type=file]", backup)
        teacher.sees("Classes in the markbook: 1")
        assert teacher.flaws() == []
        assert lesson.read_text() == "3,4"
        teacher.page.get_by_text("Restore this backup").dblclick()
        teacher.sees("The backup is restored")
        phone.sees("after 10 trials")
        books.catch_up()
        assert (lesson.read_text(), list(books.classes)) == ("1,2", [name])
        phone.tap("roll:openings:1")
        phone.sees("after 11 trials")
        desk.sees("1 of 1 have answered")

        set_aside = downloaded(teacher, "Save this backup", tmp_path / "set aside")
        teacher.page.on("dialog", lambda dialog: dialog.accept())
        teacher.page.get_by_text("Delete this backup").click()
        wait_until(lambda: not any((data / "set-aside").iterdir()))
        teacher.page.goto(f"{room.server.url}backup")
        teacher.page.set_input_files("[type=file]", set_aside)
        teacher.page.get_by_text("Restore this backup").click()
        phone.sees("after 20 trials")


def test_a_class_with_damaged_rooms_starts_once_a_backup_is_restored(tab, tmp_path):
    (tmp_path / "rooms.sqlite").write_text("not a database, " * 99)
    with serving("--class", "--data", tmp_path) as server:
        teacher = signed_in(tab, server)
        teacher.sees("is damaged")
        teacher.page.goto(f"{server.url}backup?lang=fa")
        released = FIXTURES / "rooms-format-4.sqlite"
        teacher.page.set_input_files("[type=file]", released)
        teacher.page.get_by_text("بازگرداندن این نسخه").click()
        teacher.sees("بازگردانده شد")
        assert teacher.flaws() == []
        teacher.open(f"{server.url}page/teacher").sees("Earlier rooms")
        assert "Traceback" not in server.output()
