"""What a review and the coach say of a move, of a habit, and of a whole game."""

import pytest
from widgets import finish_jobs, frame, html, offered, press, text, wake

import tasban
from tasban.engine.advice import distinct
from tasban.engine.heckmeck import estimate
from tasban.engine.play import records
from tasban.engine.play.match import Match, Player
from tasban.engine.play.mistakes import mistake
from tasban.engine.play.review import Reviewer, review
from tasban.ui.games.tasban.drawing import SHIRTS
from tasban.ui.parts import verdict
from tasban.ui.wording.review import grade_name, habit_sentence, review_verdict

HEAD = "tasban record 1\nstart: game=heckmeck"


def timid(position):
    """It keeps the first face, and stops at every chance."""
    return position.moves[0]


def advised(position):
    return tasban.advise(position).options[0].move


def game(*strategies, start="game=heckmeck", seed=1, most=2000):
    match = Match(tasban.position(start), (Player(),) * len(strategies), seed)
    while not (now := match.position).over and len(match.played) < most:
        match.play(strategies[now.chooser - 1](now)) if now.moves else match.roll()
    return match


def opened(match):
    page = tasban.play_game("game=heckmeck")
    press(page, "load", upload=records.write(match).encode())
    return page


def judged(notation, move):
    advice = tasban.advise(notation)
    return mistake(advice, next(option for option in advice.options if option.move.id == move))


def test_bad_play_is_told_by_its_habits_and_good_play_is_praised():
    match = game(timid, advised)
    found = review(match)
    stopping, keeping = sorted(
        found.habits(1), key=lambda h: "Stopped" not in habit_sentence(h).text()
    )
    assert (
        habit_sentence(stopping)
        .text()
        .startswith(f"Stopped early: {len(stopping.slips)} times. On average")
    )
    assert habit_sentence(keeping).text().startswith("Kept the wrong dice")
    assert stopping.cost + keeping.cost > -0.9 * found.accounts[0].own > 0.3
    named, decisions = len(stopping.slips + keeping.slips), sum(s.seat == 1 for s in found.swings)
    assert review_verdict(found, 1).text().startswith(f"{named} mistakes in {decisions} decisions.")
    assert not found.habits(2)
    assert review_verdict(found, 2).text().endswith("decisions gave nothing away. Well played!")
    for a in found.accounts:
        assert a.start + a.luck + a.own + a.rivals + a.drift == pytest.approx(a.end)


@pytest.mark.parametrize(("actions", "told"), [(0, "no decision to review"), (3, "too few")])
def test_an_empty_game_earns_no_praise(actions, told):
    assert told in review_verdict(review(game(advised, advised, most=actions)), 1).text()


def test_a_single_slip_is_not_called_the_worst():
    match = game(timid, advised, start="game=heckmeck&kept=WW", most=1)
    page = opened(match)
    finish_jobs(page)
    assert "It was in turn 1." in text(page)
    assert "The worst" not in text(page)


def test_a_certain_bust_is_named_even_where_little_is_left_to_lose():
    found = judged("game=heckmeck&goal=win&stacks=none,36.35.34.33.32&kept=WW", "stop")
    assert found.cost < 0.01
    assert str(grade_name(found)) == "A small slip"


def test_the_margin_is_for_the_turns_that_end_differently():
    table = "game=heckmeck&goal=win"
    sure = tasban.advise(table + "&kept=WWW441&next=take")
    assert 0.005 < sure.value - sure.options[-1].value < 0.01
    assert mistake(sure, sure.options[-1]) is None
    assert 0.005 < judged(table + "&roll=11233445", "keep:2").cost < 0.01


def test_the_coach_asks_before_a_certain_bust_and_then_lets_it_be():
    page = opened(records.read(f"{HEAD}\nroll 112345WW\nkeep:W".encode()))
    press(page, "fold:settings", "hints:coach", "play:stop")
    assert "Coach: there may be a better move" in text(page)
    assert page.session.view.match.turn == 0
    press(page, "play:stop")
    assert page.session.view.match.turn == 1


def test_the_likeliest_mistake_is_judged_first_and_no_verdict_is_taken_back():
    match = game(advised, timid, start="game=heckmeck&grill=21-26", seed=2, most=40)
    final, reviewer, found = review(match), Reviewer(), []
    estimate.deepening.cache_clear()
    for _piece in reviewer.work(match, seat=2):
        so_far, share = reviewer.so_far(match)
        found.append(([slip.actions for slip in so_far.mistakes], share))
        if reviewer.is_final_for(match, 2):
            assert review_verdict(so_far, 2).text() == review_verdict(final, 2).text()
    mistakes = [slip.actions for slip in final.mistakes]
    assert all(set(named) <= set(mistakes) for named, _share in found)
    first_named, share = next(each for each in found if each[0])
    assert first_named[0] == mistakes[0]
    assert share < 0.5
    assert min(mistakes) not in first_named  # It did not simply begin at the beginning.


def test_a_ships_line_has_the_ships_colour():
    page = opened(game(timid, timid, start="game=tasban", most=9))
    finish_jobs(page)
    chances = html(page).split("tb-timeline")[1]
    assert 0 < chances.index(SHIRTS[0]) < chances.index(SHIRTS[1])


def test_the_page_shows_progress_until_it_is_done():
    match = game(timid, advised)
    page = opened(match)
    while frame(page).wake == 0:
        assert "<progress" in html(page)
        wake(page)
    assert review_verdict(review(match), 1).text() in text(page)
    assert html(page).count('class="tb-payoff"') == 2
    assert html(page).count("tb-timeline") == 2


def test_the_worst_slip_can_be_played_again_with_the_same_dice():
    match = game(timid, advised)
    page, worst = opened(match), review(match).habits(1)[0].slips[0]
    finish_jobs(page)
    press(page, next(name for name in offered(page) if name.startswith("again:")))
    again = page.session.view.match
    assert (again.position, again.seed) == (worst.mistake.advice.position, match.seed)
    assert records.write(match) in page.session.view._saved.games.values()


def test_a_review_keeps_up_with_a_game_that_is_undone_and_goes_another_way():
    reviewer, first = Reviewer(), game(timid, advised, start="game=heckmeck&grill=21-25", most=60)
    second = game(advised, advised, start="game=heckmeck&grill=21-25", most=40)
    for match in (first, second):
        assert reviewer.so_far(match)[1] < 1
        list(reviewer.work(match))
        assert reviewer.so_far(match) == (review(match), 1)


def test_a_bot_keeps_its_pace_while_the_page_is_busy():
    page = opened(records.read(f"{HEAD}&grill=21.22\nbot 1: best".encode()))
    wake(page)
    assert not page.session.view.match.played
    finish_jobs(page)
    assert len(wake(page).session.view.match.played) == 1


def test_the_explorer_is_sure_of_a_move_just_where_a_review_is():
    told = set()
    for played in game(advised, timid, advised, start="game=heckmeck&stacks=,,", most=150).played:
        if len(options := distinct(advice := tasban.advise(played.before))) > 1:
            said = verdict.headline(advice, str).text()
            assert ("is best" in said) == bool(mistake(advice, options[1]))
            told |= {words for words in ("is best", "about equal") if words in said}
    assert len(told) == 2
    ships = tasban.explore(
        "game=tasban&ships=8.12345.2,8.12345.2,8.12345.2&held=555&left=1&target=2"
    )
    finish_jobs(ships)
    assert "but an estimate cannot be sure" in text(ships)


def test_among_three_ships_the_choice_of_a_piece_has_a_smaller_margin():
    table = "game=tasban&ships=8.12345.2,6.12345.2,8.12345.2&target=2&left=0"
    advice = tasban.advise(tasban.position(table + "&held=55555").play("fire"))
    margin = advice.position.game.margin
    assert margin(advice.position) == 0.03 < margin(tasban.position(table + "&held=55"))
    assert mistake(advice, advice.options[-1])


def test_a_review_says_where_its_estimates_are_rough():
    ships = "game=tasban&ships=2.12.1,2.12.1,2.12.1"
    for start, is_rough in [(ships, True), ("game=heckmeck&stacks=,,", False)]:
        page = opened(game(timid, timid, timid, start=start, most=9))
        finish_jobs(page)
        assert ("Some mistakes may go unnamed" in text(page)) == is_rough
