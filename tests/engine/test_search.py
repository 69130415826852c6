"""The search over many turns, at its full depth."""

import random
from itertools import islice

import numpy as np
import pytest
from playing import values
from widgets import finish_jobs, frame, press, text, wake

import tasban
from benchmarks import errors, play_outs
from tasban.engine.estimates.lookahead import Lookahead
from tasban.engine.heckmeck import estimate
from tasban.engine.heckmeck.search import HeckmeckTurns
from tasban.engine.heckmeck.turn import Turn
from tasban.engine.play import records
from tasban.engine.play.review import review
from tools.training import heckmeck_turns, ways
from tools.training.heckmeck import EveryTurnSolved

needs_c = pytest.mark.skipif(not heckmeck_turns.compiler(), reason="needs a C compiler")
HECKMECK = "game=heckmeck&goal=win&"
STEAL = HECKMECK + "grill=21.26&stacks=25,23.24.22&kept=WW4431&next=take"
TAKE = HECKMECK + "grill=24.26.28&stacks=25.27.21,23.22&kept=W55444&next=take&seat=2"


def grown(turns, tables):
    search = Lookahead(turns)
    list(search.grow(tables))
    return search


def test_two_endgames_that_the_network_alone_gets_wrong():
    assert values(STEAL)["steal:22"] == pytest.approx(0.49, abs=0.01)
    assert [values(TAKE)[m] for m in ("take:24", "take")] == pytest.approx([0.83, 0.88], abs=0.01)
    played = records.read(f"tasban record 1\nstart: {TAKE}\ntake:24".encode())
    assert [slip.mistake.better.move.id for slip in review(played).slips] == ["take"]


def solved_by_the_rules(start):
    """Every table that can follow, iterated until it settles, with no network."""
    tables, waiting = {}, [start]
    while waiting:
        if (table := waiting.pop().but(seat=1)) not in tables and not table.over:
            steps = [table.claims(total).values() or [table.bust()] for total in range(41)]
            tables[table] = [[step.position.but(seat=1) for step in own] for own in steps]
            waiting += {after for own in tables[table] for after in own}
    value = dict.fromkeys(tables, 0.5)

    def passing(after):
        return 1 - value[after] if after in value else {(1,): 0, (2,): 1, (): 0.5}[after.winners]

    for _sweep in range(40):
        for table, by_total in tables.items():
            stopping = np.array([max(map(passing, own)) for own in by_total])
            value[table] = Turn(stopping, stale_counts=False).rolling[0]
    return value[start]


def test_a_small_endgame_agrees_with_solving_it_whole():
    start = tasban.position(HECKMECK + "grill=24.29&stacks=22,26")
    assert tasban.advise(start).value == pytest.approx(solved_by_the_rules(start), abs=0.002)


@pytest.mark.parametrize("switch", ["", "&bust=keep"])
def test_a_ready_made_way_to_play_is_never_better_than_solving_and_nearly_as_good(switch):
    turns, rng = HeckmeckTurns(tasban.position(HECKMECK + switch)), np.random.default_rng(1)
    stopping = np.zeros((40, 41))
    stopping[:, 21:] = np.cumsum(rng.random((40, 20)) * (rng.random((40, 20)) < 0.2), axis=1) / 4
    solved = np.array([Turn(own, stale_counts=bool(switch)).rolling[0] for own in stopping])
    lost = solved - (turns.totals(stopping) * stopping).sum(axis=1)
    assert lost.min() > -0.001
    assert lost.mean() < 0.003


@pytest.mark.parametrize(
    "notation",
    [
        HECKMECK + "grill=21.22.27&stacks=30.24,26,none&steal=any-lower",
        "game=tasban&ships=2.123.2,sunk,1.12.1,3.1.2",
        "game=tasban&ships=1.12.2.1,2.1.1.0,1.12.1.2",
    ],
)
def test_the_tables_that_a_search_follows_are_those_of_the_rules(notation):
    start, rng = tasban.position(notation), random.Random(1)
    turns = start.game.deepening(start).turns()
    endings = turns.endings(turns.start[None])
    followed = {
        tuple(row[row > 0] if start.game.name == "tasban" else row) for row in endings.after
    }
    met = set()
    for _turn in range(300):
        here, ending = start, None
        while not ending and (here == start or here != here.game.turn_start(here)):
            moves = here.choices()
            here, ending = moves[rng.choice([*moves])] if moves else here.land(here.cup.roll(rng))
        row = type(turns)(here).start
        met.add(tuple(row[row > 0] if start.game.name == "tasban" else row))
    assert len(met) > 3
    assert met <= followed


@needs_c
def test_a_search_with_ready_made_ways_agrees_with_one_that_solves_each_turn():
    table = tasban.position(HECKMECK + "grill=24.26.28&stacks=25.27.21,23.22")
    borrowed, solved = (grown(k(table), 2000) for k in (HeckmeckTurns, EveryTurnSolved))
    assert borrowed.endings == pytest.approx(solved.endings, abs=0.005)


@needs_c
@pytest.mark.parametrize(
    ("notation", "steered_by"),
    [
        (HECKMECK + "grill=21.26&stacks=25,23.24.22", 1),
        ("game=tasban&ships=1.12.1,2.1.1,1.123.2", 300),
    ],
)
def test_play_outs_confirm_it(notation, steered_by):
    table = tasban.position(notation)
    true = play_outs.truth(table, steered_by, 1500, np.random.default_rng(1))
    turns = table.game.deepening(table).turns
    quick, deep = (
        np.abs(s.endings - true.chances).max() for s in (Lookahead(turns()), grown(turns(), 1500))
    )
    assert deep < min(0.025, quick / 2)
    judged = [
        m for p in errors.decisions(table, True, random.Random(1)) for m in errors.judge(p, true)
    ]
    assert any(move.is_named for move in judged)
    assert all(move.true_cost > 0 for move in judged if move.is_blamed)


@pytest.mark.parametrize(
    ("ships", "searches", "margin"),
    [
        ("1.12.1,2.1.1,1.123.2,3.45.2", False, 0.16),
        ("1.12.1.2,2.1.1.0,1.123.2.1", False, 0.13),
        ("1.12.1,2.1.1,sunk,3.45.2", True, 0.07),
    ],
)
def test_only_three_ships_without_sails_are_searched(ships, searches, margin):
    table = tasban.position(f"game=tasban&ships={ships}")
    assert (table.game.deepening(table).stage.tables > 1) == searches
    assert table.game.margin(table) == margin
    assert not tasban.advise(table).exact


def test_a_search_gives_the_same_however_it_is_broken_off():
    whole = values(TAKE)
    estimate.deepening.cache_clear()
    search = tasban.position(TAKE).game.deepening(tasban.position(TAKE))
    list(islice(search.work(), 5))
    list(islice(search.work(), 3))
    assert not search.is_done
    assert values(TAKE) == whole


def test_an_interrupted_search_starts_again(monkeypatch):
    def interrupt(*_arguments, **_options):
        raise KeyboardInterrupt

    whole = values(STEAL)
    estimate.deepening.cache_clear()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(HeckmeckTurns, "odds", interrupt)
        values(STEAL)
    assert values(STEAL) == whole


def test_a_page_marks_its_quick_estimate_and_takes_taps_while_it_searches():
    estimate.deepening.cache_clear()
    page = tasban.explore(STEAL)
    assert "A quick estimate" in text(page)
    assert "about 65%" in text(page)
    press(page, "fold:rules")
    assert frame(page).wake == 0
    finish_jobs(page)
    assert "A quick estimate" not in text(page)
    assert "about 49%" in text(page)
    assert "about 65%" not in text(wake(page))


@needs_c
def test_each_way_that_the_tool_chooses_is_the_best_at_some_table():
    rng = np.random.default_rng(1)
    gains = ways.gains_met(2, "", rng)
    counts = ways.chosen(gains, 32, False, rng)
    assert counts.sum(axis=1, dtype=int) == pytest.approx([4096] * 32, abs=8)
    assert len(set((gains[:, 21:] @ counts[:, 1:].T).argmax(axis=1))) > 28
