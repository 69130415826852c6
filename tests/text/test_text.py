import ast
import random
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from babel.numbers import format_decimal

import tasban
from tasban.text import Number, Percent, Ratio, _, half_up, n_, whole
from tasban.text.numbers import digits, localised
from tasban.ui.markup import el
from tasban.ui.prose import Prose

PACKAGE = Path(tasban.__file__).parent


def messages_in_source():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("_", "n_"):
                yield node.args[0].value


def test_the_catalogue_holds_every_message_and_no_other():
    with (PACKAGE / "text" / "fa.po").open("rb") as file:
        entries = [
            (e.id[0], e.string[0]) if e.pluralizable else (e.id, e.string)
            for e in read_po(file)
            if e.id
        ]
    assert {english for english, _persian in entries} == set(messages_in_source())
    for english, persian in entries:
        assert set(re.findall(r"{\w+}", english)) == set(re.findall(r"{\w+}", persian)), english
        assert not re.search("[يك]", persian), "Arabic forms of Persian letters"


@pytest.mark.parametrize(
    ("words", "english", "persian"),
    [
        (Percent(Fraction(5, 18)), "≈ 27.8%", "≈ ۲۷٫۸٪"),
        (Percent(0.5), "50%", "۵۰٪"),
        (Percent(1e-9), "< 0.1%", "< ۰٫۱٪"),
        (Percent(0.99999), "> 99.9%", "> ۹۹٫۹٪"),
        (Percent(0.125, 0), "≈ 13%", "≈ ۱۳٪"),
        (Percent(0.285, 0), "≈ 29%", "≈ ۲۹٪"),
        (Percent(Fraction(1, 16)), "≈ 6.3%", "≈ ۶٫۳٪"),
        (Number(-0.625), "−0.63", "−۰٫۶۳"),
        (Number(-0.001), "0.00", "۰٫۰۰"),
        (Percent(1), "100%", "۱۰۰٪"),
        (Number(-1.5), "−1.50", "−۱٫۵۰"),
        (Number(46656), "46,656", "۴۶٬۶۵۶"),
        (Ratio(10, 36), "10/36", "۱۰ از ۳۶"),
        (n_("{n} worm", "{n} worms", 2), "2 worms", "۲ کِرم"),
    ],
)
def test_numbers_in_both_languages(words, english, persian):
    plain = str.maketrans({"\u00a0": " ", "\u2066": None, "\u2069": None})
    assert [words.text(lang).translate(plain) for lang in ("en", "fa")] == [english, persian]


@pytest.mark.parametrize("lang", ["en", "fa"])
def test_numbers_are_written_as_babel_writes_them(lang):
    rng = random.Random(1)
    for _case in range(3000):
        size, places = rng.random() * 10 ** rng.randint(-7, 20), rng.randint(0, 6)
        number = rng.choice([size, int(size), int(size) / 8])
        rounded = number if isinstance(number, int) else half_up(number, places)
        pattern = "#,##0." + "0" * places if places else "#,##0"
        by_babel = format_decimal(rounded, pattern, locale=lang, numbering_system="default")
        assert digits(number, lang, places) == localised(by_babel, lang)


ENGLISH_ALONE = """
import sys, types
sys.modules["tasban"] = types.ModuleType("tasban")  # Only tasban.text is on trial.
sys.modules["tasban"].__path__ = [sys.argv[1]]
from tasban.text import Listing, Number, Percent, n_
print(n_("{n} die", "{n} dice", 1200), Listing([Number(0.125), Percent(0.5)]).html())
"""


def test_english_needs_no_other_package():
    without_packages = [sys.executable, "-I", "-S", "-c", ENGLISH_ALONE, PACKAGE]
    assert subprocess.check_output(without_packages, text=True) == "1,200 dice 0.13 and 50%\n"


def test_text_stays_text_in_markup():
    typed = '"><script>{x}'
    html = el("p", typed, _("{name} wins!", name=typed), title=typed).html()
    assert html.count("&quot;&gt;&lt;script&gt;{x}") == 3


def test_an_unknown_language_is_refused():
    with pytest.raises(ValueError, match="en or fa"):
        tasban.position("game=tasban&held=55&left=3").moves[0].text("de")


@pytest.mark.parametrize(
    ("typed", "number"),
    [("35", 35), (" ۳۵\u200f", 35), ("1", 1), ("110", 110), (" " * 9 + "35", 35)]
    + [
        (typed, None)
        for typed in ("", "0", "111", "-3", "3.5", "²", "3e1", "3 5", "۳ ۵", "9" * 5000)
    ],
)
def test_a_typed_whole_number(typed, number):
    assert whole(typed, 1, 110) == number


def test_a_blank_box_can_stand_for_a_number():
    read = [whole(typed, 0, 9, blank="0") for typed in ("", " \u200f", "7", "x", " " * 5000)]
    assert read == [0, 0, 7, None, None]


def test_a_set_in_braces_is_text_and_a_name_in_braces_is_a_number():
    told = Prose("A = {1, 2} and {H, T} and {} have {n[0]} in {{all}} {", {"n": [3]})
    assert told.text() == "A = {1, 2} and {H, T} and {} have 3 in {all} {"
    assert Prose("{5, 6}").text("fa") == "\u2066{۵, ۶}\u2069"
    with pytest.raises(ValueError, match="no number called typo"):
        Prose("{typo}").text()


def test_an_element_reads_the_same_each_time():
    made = el("p", ["a", (n for n in (1, 2))])
    assert made.text() == made.text() == "a12"
