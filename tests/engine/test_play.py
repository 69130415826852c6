import json
import random

import pytest
from places import FIXTURES
from playing import switches, tables
from widgets import (
    arrive,
    finish_jobs,
    frame,
    html,
    offered,
    press,
    stored,
    text,
    wake,
)

import tasban
from tasban.app.cli import main
from tasban.dice import cup
from tasban.engine.games import GAMES
from tasban.engine.play import records
from tasban.engine.play.bots import Rule, best
from tasban.engine.play.match import Match, Player, keyed_throw
from tasban.engine.play.review import review
from tasban.engine.play.scoring import StrategyScore
from tasban.ui.wording.review import grade_name

SHORT = "game=tasban&ships=3.15.1,2.234.2"


def random_match(notation, seed, most=600):
    start, rng = tasban.position(notation), random.Random(seed)
    match = Match(
        start, (Player("<b>سارا‌جان: #1"), *[Player(bot="best")] * (start.players - 1)), seed
    )
    while not match.position.over and len(match.played) < most:
        moves = match.position.moves
        match.play(rng.choice(moves)) if moves else match.roll()
    return match


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(6))
def test_a_record_reads_back_however_it_was_saved(game, seed):
    match = random_match(
        f"game={game}&{tables(game)[seed]}&{switches(game)[seed]}", seed, most=200 + seed
    )
    written = records.write(match)
    assert records.read(written.encode()) == match
    untidy = (
        written.upper()
        .translate(str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹"))
        .replace("\n", " \r\n\r\n")
    )
    for encoding in ("utf-8-sig", "utf-16"):
        assert records.read(untidy.encode(encoding)).played == match.played


@pytest.mark.parametrize(
    ("name", "winners", "actions"), json.loads((FIXTURES / "records.json").read_text())
)
def test_records_of_the_first_format_open(name, winners, actions):
    match = records.read((FIXTURES / name).read_bytes())
    assert (list(match.position.winners), len(match.played), match.players[0].name) == (
        winners,
        actions,
        "سارا",
    )


HEAD = "tasban record 1\nstart: game=tasban\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "Line 1: a record starts"),
        ("tasban record 2\nanything", "newer Tasban"),
        ("tasban record 1\nroll 556123", "Line 2: the first position"),
        (HEAD + "player 3: x", "Line 3: .*no player 3"),
        (HEAD + "\nroll 556123\nhold 4", 'Line 5: "hold 4" is not a legal move here; play hold:5'),
        (HEAD + "roll 55612", "Line 3: .*6 dice"),
        (HEAD + "roll 55612W", "Line 3: .*6 dice"),
        (HEAD + "roll 556123\nroll 123", "Line 4: .*hold:5"),
        (HEAD + "#" * 1_000_000, "limit of 1 MB"),
    ],
)
def test_a_bad_record_names_its_line_and_the_reason(content, message):
    with pytest.raises(ValueError, match=message):
        records.read(content.encode())


@pytest.mark.parametrize(
    "notation", ["game=tasban", "game=tasban&ships=4.125.2.3,5.34.2.2&repair=free"]
)
@pytest.mark.parametrize("seed", range(3))
def test_luck_and_choice_add_up_to_the_result_minus_the_starting_chance(notation, seed):
    match = random_match(notation, seed)
    found = review(match)
    assert found.exact
    for seat, account in enumerate(found.accounts, start=1):
        result = match.position.winners == (seat,)
        start = tasban.advise(notation).chances[seat - 1]
        assert account.luck + account.own + account.rivals == pytest.approx(
            result - start, abs=1e-9
        )
        assert account.own <= 1e-12 <= account.rivals + 2e-12


def test_a_slip_is_graded_by_what_was_known_and_not_by_the_result():
    lucky = records.read(
        b"tasban record 1\nstart: game=tasban&ships=8.12345.2,2.12345.2&held=55&left=4\nroll "
        b"5555\nfire\nhit:hull.hull"
    )
    (slip,) = (slip.mistake for slip in review(lucky).slips)
    assert (slip.chosen.move.id, slip.better.move.id, str(grade_name(slip))) == (
        "roll",
        "fire",
        "Worth a second look",
    )


def test_the_review_command(capsys):
    assert main(["review", str(FIXTURES / "tasban-format-1.txt"), "--json"]) == 0
    players = json.loads(capsys.readouterr().out)["players"]
    assert sorted(player["end"] for player in players) == [0, 1]
    assert main(["review", str(FIXTURES / "heckmeck-format-1.txt")]) == 0
    assert "an estimate" in capsys.readouterr().out


def test_throws_are_shared_and_fair():
    assert set(keyed_throw(1, 2, 3, cup(4))) <= set(keyed_throw(1, 2, 3, cup(6)))
    faces = [face for turn in range(3000) for face in keyed_throw(1, turn, 0, cup(8))]
    assert [faces.count(face) for face in range(1, 7)] == pytest.approx([4000] * 6, abs=230)
    assert tasban.tournament(SHORT, ["best", "best"], 40).wins == [20, 20]


def test_a_tournament_is_the_same_on_any_number_of_cores(capsys):
    for jobs in "13":
        main(
            [
                "tournament",
                "game=tasban",
                "--bots",
                "best,random",
                "--games",
                "41",
                "--json",
                "--jobs",
                jobs,
            ]
        )
    one, three = map(json.loads, capsys.readouterr().out.splitlines())
    assert one == three
    assert one["wins"][0] > one["wins"][1]
    assert (sum(one["wins"]), one["draws"], one["unfinished"]) == (41, 0, 0)


def test_endless_and_drawn_games_are_counted():
    def never_takes(position):
        return position.moves[0]

    assert tasban.tournament("game=heckmeck&grill=36", [never_takes] * 2, 1).unfinished == 1
    assert tasban.tournament("game=heckmeck&grill=36&flip=always", [never_takes] * 2, 2).draws == 2
    assert len(tasban.tournament("game=heckmeck", ["greedy", "cautious", "best"], 3).wins) == 3


@pytest.mark.parametrize(
    ("strategy", "message"), [(lambda p: 1 / 0, "ZeroDivisionError"), (lambda p: "fly", '"fly"')]
)
def test_a_faulty_strategy_is_reported_with_the_position(strategy, message):
    with pytest.raises(ValueError, match=message) as raised:
        tasban.tournament("game=tasban", [strategy, "best"], 1)
    assert "at game=tasban&" in str(raised.value)
    lab = tasban.strategy_lab("game=tasban", strategy)
    finish_jobs(lab)
    assert message in text(lab)


def scored(notation, strategy):
    score = StrategyScore(tasban.position(notation), strategy)
    list(score.work())
    return score


def test_exact_scores_agree_with_other_routes():
    rule = Rule((1, 1, 1))
    score = scored(SHORT, rule)
    assert score.value == pytest.approx(scored(SHORT, lambda p: rule(p)).value, abs=1e-12)
    assert score.value < score.best == scored(SHORT, best).value
    assert tasban.tournament(SHORT, [rule, "best"], 3000).wins[0] / 3000 == pytest.approx(
        score.whole_game, abs=0.025
    )
    stopping = scored("game=heckmeck&kept=WW44411", Rule((21, 4)))
    assert (stopping.value, stopping.best) == pytest.approx((1, 7 / 6))


def finish(page, rng):
    while not page.session.view.match.position.over:
        if frame(page).wake:
            wake(page)
        else:
            press(page, rng.choice([name for name in offered(page) if name.startswith("play:")]))


@pytest.mark.parametrize(
    "notation", ["game=tasban&ships=3.12.1.2,3.345.1.2,2.15.2.1", "game=heckmeck&grill=21-23"]
)
@pytest.mark.sweep
def test_a_game_against_bots_resumes_ends_and_is_reviewed(notation):
    page = tasban.play_game(notation, lang="fa")
    press(page, "who-starts", "begin", name1="<i>x", bot2="greedy", bot3="best", seed="۷")
    finish(page, random.Random(1))
    resumed = tasban.play_game()
    arrive(resumed, "", stored(page))
    assert resumed.session.view.match == page.session.view.match
    press(resumed, "show-review")
    finish_jobs(resumed)
    press(resumed, "reviewed:2")
    legend = html(resumed).partition("tb-legend")[2].partition("</p>")[0]
    assert legend.count("<svg") == page.session.view.match.start.players
    assert "<i>x" not in html(resumed)


def test_the_coach_hints_undo_and_a_defender():
    page = tasban.play_game()
    press(page, "hints:coach")
    record = (
        "tasban record 1\nstart: "
        "game=tasban&ships=8.12345.2.4,8.12345.1.4&held=5555&left=1\nplayer 2: Defender\nseed: 1"
    )
    press(page, "load", upload=record.encode())
    press(page, "play:roll")
    assert "Coach:" in text(page)
    assert not page.session.view.match.played
    press(page, "hint")
    assert "“Fire” is best." in text(page)
    press(page, "play:fire")
    assert "Defender : Defend, at the cost" in text(page)
    press(page, "fold:settings", "dice:real", "play:defend:hull", "face:1", "undo", "undo", "undo")
    assert not page.session.view.match.played
    press(page, "load", upload=b"nonsense")
    assert "Line 1" in text(page)
    assert page.session.view.match.players[1].name == "Defender"


def test_the_lab_scores_sliders_and_a_tournament_can_be_cancelled():
    lab = tasban.strategy_lab()
    press(lab, "dial:0", value="3")
    finish_jobs(lab)
    assert "beats best play with chance" in text(lab)
    press(lab, "contest:1000")
    wake(lab)
    press(lab, "cancel:contest")
    assert "true share probably" in text(lab)
    assert frame(lab).wake is None


def test_undo_never_takes_back_a_game_of_bots():
    page = tasban.play_game()
    press(page, "begin", bot1="best", bot2="greedy")
    for _ in range(9):
        wake(page)
    assert len(page.session.view.match.played) == 9
    assert "undo" not in offered(page)
    other = tasban.play_game("game=heckmeck")
    arrive(other, None, stored(page))
    assert {"begin", "resume"} <= set(offered(other))


@pytest.mark.parametrize(("kept", "tile"), [("WWW55", 25), ("WWW33", 21)])
def test_a_record_may_name_the_highest_tile_by_its_number(kept, tile):
    head = f"tasban record 1\nstart: game=heckmeck&kept={kept}\nstop\n"
    for line in (f"take:{tile}", f"Take {tile}"):
        assert records.read((head + line).encode()).position.stacks == ((), (tile,))
    with pytest.raises(ValueError, match="Line 4"):
        records.read(f"{head}take:{tile + 1}".encode())
    assert tasban.position("game=heckmeck&kept=WWW55&next=take").play("take:25").stacks[1] == (25,)
