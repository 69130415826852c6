"""Persian output has Persian digits. Notation, which is typed back in, keeps its own."""

import io
import re

import pytest
from places import FIXTURES
from widgets import finish_jobs, press, text

import tasban
from tasban.app.cli import main
from tasban.text.numbers import Numeral

RECORD = FIXTURES / "tasban-format-1.txt"


@pytest.mark.parametrize(
    "arguments",
    [
        ["review", str(RECORD)],
        ["advise", "game=tasban&held=55&left=3"],
        ["tournament", "game=tasban", "--games", "2"],
    ],
)
def test_a_command_prints_no_latin_digit_outside_notation(arguments, capsys):
    assert main([*arguments, "--lang", "fa"]) == 0
    words = re.sub(r"game=\S+", "", capsys.readouterr().out)
    assert re.search("[۰-۹]", words)
    assert not re.search("[0-9%]", words)


def test_a_reviews_columns_line_up_around_negative_numbers(capsys):
    main(["review", str(RECORD), "--lang", "fa"])
    first, second = re.sub("[\u2066\u2069]", "", capsys.readouterr().out).splitlines()[2:4]
    assert "−۲۸٫۲" in first
    assert first.rindex(" ") == second.rindex(" ")


def test_numbers_survive_the_persian_code_page_of_windows(monkeypatch):
    redirected = io.TextIOWrapper(io.BytesIO(), encoding="cp1256")
    monkeypatch.setattr("sys.stdout", redirected)
    main(["review", str(RECORD), "--lang", "fa"])
    redirected.seek(0)
    assert " -28.2 " in redirected.read()


def test_a_games_seed_is_in_persian_digits():
    page = tasban.play_game("game=tasban", lang="fa")
    press(page, "load", upload=RECORD.read_bytes())
    finish_jobs(page)
    assert not re.search("[0-9]", text(page))


def test_a_numeral_changes_only_its_digits_and_signs():
    assert Numeral("-27.50%").text("en") == "-27.50%"
    assert Numeral("-27.50%").text("fa") == "\u2066−۲۷٫۵۰٪\u2069"
    assert Numeral("693633").text("fa") == "۶۹۳۶۳۳"
