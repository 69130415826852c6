"""Formulas, pictures and dice within a lesson's text."""

import subprocess
import sys
from base64 import b64encode

import pytest

from tasban.lessons import Lesson, chance, paper
from tasban.lessons.illustrations import MOST_KILOBYTES
from tasban.text import InputError
from tasban.ui.prose import Prose

NUMBERS = {"p": chance(lambda dice: dice[0] == dice[1], 2), "n": 4, "double": 6}
PNG = b"\x89PNG\r\n\x1a\n"


@pytest.mark.parametrize(
    ("written", "said"),
    [
        (r"P(A \mid B) = \frac{P(A \cap B)}{P(B)}", "P(A | B) = P(A ∩ B)/P(B)"),
        (r"\frac{\frac{1}{36}}{1-\frac56}", "(1/36)/(1 − 5/6)"),
        (r"1 \div \frac12 \ne 2\frac12", "1 ÷ (1/2) ≠ 2(1/2)"),
        (r"\binom62 x^2 (1-x)^{6-2}", "C(6, 2)x^2 (1 − x)^(6 − 2)"),
        (r"\sum_{i=1}^6 x_i \le \sqrt{2pt}", "∑_(i = 1)^6 x_i ≤ √(2pt)"),
        (r"\overline{A \cup B} \ge A' \cdot -\sigma", "bar(A ∪ B) ≥ A′ · −σ"),
        (r"\left\{1,\dots,۶\right\} \quad 5% \approx 5\%", "{1, …, 6} 5% ≈ 5%"),
        (r"\frac{p.ways}{p.total} = {p:r} \approx {p:%}", "6/36 = 1/6 ≈ 16.7%"),
        (r"{p:r}^{n} \times \frac{k}{n} \{n\}", "(1/6)^4 × (k/4){n}"),
        (r"P(\text{double}) = \text{{double} of 36}", "P(double) = 6 of 36"),
    ],
)
def test_a_formula_reads_as_a_line_of_text(written, said):
    assert Prose(f"${written}$", NUMBERS).text() == said


def test_a_displayed_formula_stands_apart_and_bold_may_hold_one():
    told = Prose("So\n$$\nx = 1\n$$\nand **$y$**.")
    assert told.text() == "So x = 1 and y."
    assert told.html().count("tb-displayed") == 1
    assert '<b><span dir="ltr"' in told.html()


def test_persian_has_its_digits_and_words_in_a_formula_that_runs_left_to_right():
    told = Prose(r"$P(\text{دو تا 6}) = \frac{1}{36} < 0.5$")
    assert told.text("fa") == "\u2066P(\u2067دو تا ۶\u2069) = ۱÷۳۶ < ۰٫۵\u2069"
    assert '<span dir="rtl" class="tb-words"><span>دو تا ۶' in told.html("fa")


def test_a_forgotten_r_changes_nothing():
    eaten = Prose("$\frac{1}{6} \times \binom{4}{2} \approx \bar x \ne \text{a} \rho$")
    raw = Prose(r"$\frac{1}{6} \times \binom{4}{2} \approx \bar x \ne \text{a} \rho$")
    assert eaten.html() == raw.html()


@pytest.mark.parametrize(
    "text", ["costs $5 and $10", "$5-$10", "5$, or 10$", "$ and $", "C:\\text", "$5\ne.g. $6"]
)
def test_prices_are_no_formulas(text):
    assert Prose(text).text() == text


def test_a_dollar_can_be_escaped_or_stand_before_a_number():
    assert Prose(r"\$x\$, ${n}/${n}", NUMBERS).text() == "$x$, $4/$4"


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (r"$\farc{1}{6}$", r'formula "\farc{1}{6}": "\farc" is not known'),
        (r"$\frac{1}$", r"missing after \frac"),
        (r"${\frac{1}} + 2$", r"missing after \frac"),
        (r"$\frac{1}{6$", "brace has no partner"),
        (r"$\left( x$", r"needs its \right"),
        ("$x^$", "missing"),
        ("$x^2^3$", "need braces"),
        (r"$\begin{matrix}1\end{matrix}$", r'"\begin" is not known'),
        (r"$\color{red} x$", r'"\color" is not known'),
        (r"$\frac{q.ways}{36}$", "no number called q.ways"),
        (r"It is \frac{1}{6}.", r"\frac belongs in a formula"),
        ("It is $ \frac{1}{6} $.", r"\frac belongs in a formula"),
    ],
)
def test_a_slip_is_named_in_its_cell(text, told):
    with pytest.raises(InputError) as refused:
        Lesson("slips", "Slips").tell("one", text)
    assert told in str(refused.value)


def test_a_slip_in_a_hint_fails_at_once_though_a_number_may_come_later():
    lesson = Lesson("slips", r"Is it $\frac{p.ways}{36}$?")
    with pytest.raises(InputError, match="farc"):
        lesson.ask("one", "How many?", 1, solution="One.", hints=[r"$\farc12$"])


def test_text_in_a_formula_stays_text():
    html = Prose(r'$a <b> \text{<script>"} {s}$', {"s": "<img>"}).html()
    assert not any(tag in html for tag in ("<b>", "<script", "<img"))


def test_the_parser_is_loaded_only_for_a_formula_and_needs_no_xml():
    code = (
        "import sys; from tasban.ui.prose import Prose\n"
        "Prose('$5 [[1/6]]').html(); assert 'latex2mathml' not in sys.modules\n"
        r"Prose(r'$\pi$').html(); assert 'latex2mathml.converter' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tree (1).png").write_bytes(PNG)
    (tmp_path / "big.png").write_bytes(PNG + bytes(1000 * MOST_KILOBYTES))
    (tmp_path / "notes.png").write_text("Words")
    return Lesson("pictures", "Pictures")


def test_a_picture_is_read_when_its_cell_runs(lesson, tmp_path):
    lesson.tell("one", "See ![a <tree>](tree (1).png)")
    (tmp_path / "tree (1).png").unlink()
    source = f"data:image/png;base64,{b64encode(PNG).decode()}"
    assert f'<img src="{source}" alt="a &lt;tree&gt;"' in paper.worksheet(lesson)
    assert lesson.steps[0].question == "See a <tree>"


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("![a](none.png)", "no picture"),
        ("![a](big.png)", "over 100 kB"),
        ("![a](notes.png)", "no PNG"),
        ("![a](https://example.test/a.png)", "notebook's folder"),
        ("![a](../a.png)", "notebook's folder"),
        ("![](tree (1).png)", "what the picture shows"),
        ("[dice 1 7]", "5, 6 or W"),
    ],
)
def test_a_bad_picture_is_refused(lesson, text, told):
    with pytest.raises(InputError, match=told):
        lesson.tell("one", text)


def test_a_row_of_dice_is_drawn_and_said(lesson):
    lesson.tell("one", "[dice 1 ۳ W] and $P([dice 6])$ [dice are fair]")
    [step] = lesson.steps
    assert step.question == "1, 3 and worm and P(6) [dice are fair]"
    assert step.prompt.html().count("<svg") == 4
