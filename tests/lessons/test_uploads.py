"""Files of rolls on a lesson's page, and what is saved from one."""

import io
import json
import re

import pytest
from learning import alone, lesson
from openpyxl import load_workbook
from teaching import Class
from widgets import html, offered, press, text, wake

from tasban.app.cli import main
from tasban.rolls.choice import Choice


@pytest.fixture
def page():
    opened = alone(lesson(8), "ours")
    press(opened, "source:ours:file")
    return opened


def upload(page, content):
    press(page, "file:ours", upload=content if isinstance(content, bytes) else content.encode())


def marked(page):
    return "".join(re.findall('class="tb-counts"><b>(.*?)<', html(page)))


def counted(page):
    """Return each face's count, for each kind of dice."""
    charts = re.findall('aria-label="([1۱]: [^"]*)"', html(page))
    counts = (re.findall(r": (\d+)", chart.replace(",", "")) for chart in charts)
    return [list(map(int, faces)) for faces in counts]


def saved(page, name="xlsx:ours"):
    return load_workbook(io.BytesIO(press(page, name).download.content)).active


def test_nothing_is_added_until_the_marked_sheet_is_confirmed(page):
    upload(page, "Name,d1,d2\n<b>x,5,1\ny,6,1\nz,6,2")
    assert marked(page) == "516162"
    assert "Total 2 1 0 0 1 2" in text(page)
    assert "<b>x" not in html(page)
    assert "No trials yet" in text(page)
    press(page, "sheet:3", "sheet:C")
    assert marked(page) == "56"
    press(page, "upload:add")
    assert counted(page)[0] == [0, 0, 0, 0, 1, 1]


def test_nothing_is_ticked_on_a_guess_and_two_readings_of_a_cell_exclude_each_other(page):
    upload(page, "<i>x,<i>y\n1,4\n2,3\n3,5\n4,4\n5,2\n6,6")
    assert "upload:add" not in offered(page)
    assert 'aria-checked="true"' not in html(page)
    assert "<i>" not in html(page)
    press(page, "reading:1")
    assert "Total 0 1 1 2 1 1" in text(page)
    press(page, "reading:2", "upload:add")
    assert counted(page)[0] == [4, 3, 5, 4, 2, 6]


TWO_DICE = "Face,Normal,=Filed\n1,10,5\n2,10,5\n3,10,5\n4,10,5\n5,10,5\n6,10,35"


def test_ticked_tallies_are_added_together(page):
    upload(page, TWO_DICE)
    press(page, "reading:1", "reading:2", "upload:add")
    assert counted(page)[0] == [15, 15, 15, 15, 15, 45]


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_or_get_a_verdict_each_which_an_export_keeps(page, kind):
    upload(page, TWO_DICE)
    press(page, "reading:1", "reading:2", "upload:apart")
    again = alone(lesson(8), "ours")
    press(again, "source:ours:file")
    upload(again, press(page, f"{kind}:ours").download.content)
    press(again, "upload:add")
    for each in (page, again):
        assert re.search(r'"Normal" ?, 60 results: [^.]*\. That is nothing unusual', text(each))
        assert re.search(r'"=Filed" ?, 60 results: [^.]*\. That is unusual', text(each))


def test_a_column_can_be_said_to_tell_dice_apart(page):
    upload(page, "Die,Roll\nred,1\nblue,5\nred,4\nblue,2")
    press(page, "split:A", "upload:apart")
    assert re.search('The dice of "blue" ?, 2 results', text(page))


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_an_export_of_this_experiment_is_noticed_as_a_repeat(page, kind):
    press(page, "source:ours:virtual", "roll:ours:10", "source:ours:tally")
    press(page, "tally:ours", count0="2500", count5="2")
    content = press(page, f"{kind}:ours").download.content
    press(page, "source:ours:virtual", "roll:ours:1", "source:ours:file")
    upload(page, content)
    assert "have been added already" in text(page)
    other = alone(lesson(8), "ours")
    press(other, "source:ours:file")
    upload(other, content)
    assert "Add these 2,512 dice" in text(other)


def test_a_file_is_gone_through_again_only_when_its_ticks_change(page, monkeypatch):
    passes = []
    label_columns = Choice.label_columns
    monkeypatch.setattr(
        Choice, "label_columns", lambda choice: passes.append(1) or label_columns(choice)
    )
    upload(page, "Name,d1,d2\n" + "x,5,1\ny,6,2\n" * 20)
    press(page, "sheet:more")
    assert "Total 20 20 0 0 20 20" in text(page)
    assert len(passes) == 1
    press(page, "sheet:2")
    assert "Total 19 20 0 0 19 20" in text(page)
    assert len(passes) == 2


def test_a_bad_cell_is_shown_and_its_row_can_be_left_out(page):
    upload(page, "556123\n" * 30 + "556127\n" + "556123\n" * 30)
    assert "✗ 556127" in text(page)
    assert "upload:add" not in offered(page)
    press(page, "sheet:31")
    assert "Add these 360 dice" in text(page)


def test_the_same_dice_twice_are_noticed_and_a_message_goes_with_its_upload(page):
    upload(page, "556123\n111166")
    press(page, "upload:add")
    assert "12 dice from files" in text(page)
    upload(page, "5;5;6;1;2;3\r\n1;1;1;1;6;6\r\n")
    assert "have been added already" in text(page)
    press(page, "upload:cancel")
    assert "added already" not in text(page)
    press(page, next(name for name in offered(page) if name.startswith("withdraw:")))
    assert "from files" not in text(page)
    assert "No trials yet" in text(page)


def test_real_and_virtual_dice_get_a_verdict_each(page):
    upload(page, "Face,Count\n1,1\n6,59")
    press(page, "reading:1", "upload:add", "source:ours:virtual", "roll:ours:1000")
    assert list(map(sum, counted(page))) == [60, 1000]
    assert re.search(
        r"The real dice, 60 results: [^.]* in < 1% [^.]*\. That is unusual", text(page)
    )
    assert "The virtual die, 1,000 results" in text(page)


@pytest.mark.parametrize("lang", ["en", "fa"])
@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_an_export_keeps_order_and_counts_and_reads_back_whole(kind, lang, tmp_path, capsys):
    page = alone(lesson(8, lang), "ours")
    press(page, "roll:ours:10", "source:ours:file")
    upload(page, "6\n1\n6\n2")
    press(page, "upload:add", "source:ours:tally", "tally:ours", count0="7", count5="2")
    rows = list(saved(page).values)
    assert [(row[0], row[3]) for row in rows[11:15]] == [(11, 6), (12, 1), (13, 6), (14, 2)]
    assert [row[4] for row in rows[11:]] == [6, 1, 6, 2, 1, 2, 3, 4, 5, 6]
    assert [(row[0], row[5]) for row in rows[15:]] == [(None, n) for n in (7, 0, 0, 0, 0, 2)]
    content = press(page, f"{kind}:ours").download.content
    again = alone(lesson(8, lang), "ours")
    press(again, "source:ours:file")
    upload(again, content)
    press(again, "upload:add")
    assert counted(again) == counted(page) != []
    (file := tmp_path / "export").write_bytes(content)
    assert main(["rolls", str(file), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert sum(printed["counts"].values()) == 23
    assert [(v["dice"], sum(v["counts"].values())) for v in printed["verdicts"]] == [
        ("real", 13),
        ("virtual", 10),
    ]


def test_a_file_too_long_to_keep_in_order_is_kept_as_counts(page):
    upload(page, "556123\n" * 2000)
    assert "only their counts are kept" in text(page)
    press(page, "upload:add")
    assert sum(counted(page)[0]) == 12_000


def test_answers_are_text_cells_in_a_workbook_which_comes_first(tmp_path):
    room = Class(tmp_path, 2)
    room.go("exit")
    for typed in ("1/6", "=1/18"):
        press(room.pupil(), "answer:exit", answer=typed)
    press(wake(room.desk), "fold:report")
    assert offered(room.desk).index("xlsx:1") < offered(room.desk).index("csv:1")
    cells = saved(room.desk, "xlsx:1")["E"][1:]
    assert [(c.value, c.data_type, c.number_format) for c in cells] == [
        ("1/6", "s", "@"),
        ("=1/18", "s", "@"),
    ]
