"""The estimates against the rules, and the training code's fast copies against both."""

import random

import numpy as np
import pytest
from playing import switches, tables, values, wander
from widgets import frame, text

import tasban
from benchmarks import matches
from tasban.engine import advice
from tasban.engine.advice import solver_for
from tasban.engine.estimates import network
from tasban.engine.games import GAMES
from tasban.engine.heckmeck import estimate
from tasban.engine.heckmeck import features as tiles
from tasban.engine.heckmeck import search as in_arrays
from tasban.engine.heckmeck.tiles import TILES
from tasban.engine.tasban import search
from tasban.engine.tasban.win_chances import solved
from tools.training import heckmeck, heckmeck_turns, learner, recipes
from tools.training import tasban as tasban_play

needs_c = pytest.mark.skipif(not heckmeck_turns.compiler(), reason="needs a C compiler")


def estimated(game, seed):
    rng = random.Random(seed)
    table = rng.choice([t for t in tables(game) if game == "heckmeck" or t.count(",") > 1])
    notation = f"game={game}&{table}&goal=win&{switches(game)[seed % len(switches(game))]}"
    found = [p for p in wander(notation, seed, 400) if not p.over and not solver_for(p).exact]
    return rng.sample(found, min(25, len(found)))


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(7))
@pytest.mark.sweep
def test_the_search_agrees_with_one_step_through_the_rules(game, seed):
    for position in estimated(game, seed):
        solver, found = solver_for(position), tasban.advise(position)
        assert not found.exact
        for index, chance in enumerate(found.chances):
            seat = position.seat_of(index)
            assert chance == pytest.approx(solver.look_ahead(position, seat), abs=1e-6)
            assert chance == pytest.approx(solver.value(position, seat), abs=1e-6)


def test_the_last_tile_is_taken_by_a_leader_and_left_by_a_trailer():
    leading = values("game=heckmeck&grill=21&stacks=36,22&kept=WWW33&goal=win")
    trailing = values("game=heckmeck&grill=21&stacks=none,30.26&kept=WWW33&goal=win")
    assert leading["stop"] == 1 > leading["roll"]
    assert trailing["stop"] == 0 < trailing["roll"]


def test_sinking_the_third_ship_leads_to_the_exact_table():
    fired = values("game=tasban&ships=8.12345.2,1.1.1,8.12345.2&held=55&left=0")["fire"]
    assert fired == pytest.approx(1 - tasban.advise("game=tasban").value, abs=1e-9)


def test_pages_say_that_it_is_an_estimate():
    shown = text(tasban.explore("game=heckmeck&goal=win"))
    assert "about 5" in shown
    assert "if everyone plays well" in shown


@pytest.mark.parametrize(
    ("notation", "rough"),
    [
        ("game=heckmeck&goal=win", False),
        ("game=heckmeck&goal=win&take=highest", False),
        ("game=heckmeck&goal=win&bust=keep", True),
        ("game=heckmeck&goal=win&steal=any-lower", True),
        ("game=tasban&ships=8.12345.2,8.12345.2,8.12345.2", True),
        ("game=tasban&ships=8.12345.2,sunk,8.12345.2", False),
    ],
)
def test_pages_say_where_it_is_rough(notation, rough):
    assert ("are rough" in text(tasban.explore(notation))) == rough


@pytest.mark.parametrize(
    "damage",
    [None, lambda b: b"", lambda b: b[:5000], lambda b: b[:999] + bytes(len(b) - 9999) + b[-9000:]],
)
def test_bad_weights_give_a_clear_error_and_spare_the_exact_goals(damage, tmp_path, monkeypatch):
    if damage:
        (tmp_path / "weights.npz").write_bytes(damage(tiles.WEIGHTS.read_bytes()))
    monkeypatch.setattr(tiles, "WEIGHTS", tmp_path / "weights.npz")
    for cached in (advice.advice_from, estimate.deepening):
        cached.cache_clear()
    with pytest.raises(ValueError, match="missing or damaged"):
        tasban.advise("game=heckmeck&goal=win")
    assert "missing or damaged" in text(tasban.explore("game=heckmeck&goal=win"))
    assert "1.64" in text(tasban.explore("game=heckmeck"))


def test_missing_ways_are_told_at_once_and_leave_no_search_waiting(tmp_path, monkeypatch):
    monkeypatch.setattr(in_arrays, "WAYS", tmp_path / "ways.npz")
    for cached in (in_arrays.ways_to_play, estimate.deepening):
        cached.cache_clear()
    page = tasban.explore("game=heckmeck&goal=win&grill=21.22")
    assert "ways.npz is missing or damaged" in text(page)
    assert frame(page).wake is None


def test_the_weights_are_small():
    assert tiles.WEIGHTS.stat().st_size + search.WEIGHTS.stat().st_size < 2_000_000


@needs_c
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.sweep
def test_heckmeck_in_arrays_follows_the_rules(seed):
    for table in (position.at_start() for position in estimated("heckmeck", seed)[:8]):
        arrays = tiles.Tables.of([table])
        value = np.random.default_rng(seed).random((1, in_arrays.BUST + 1))
        steps = {in_arrays.BUST: table.bust()}
        for total, ending in enumerate(in_arrays.best_endings(arrays, value)[0]):
            can = [TILES.index(tile) for tile in (*table.takeable(total), *table.stealable(total))]
            assert ending == max(can, key=value[0].__getitem__, default=in_arrays.BUST)
            steps |= {i: table.claim(TILES[i], total) for i in can}
        assert set(steps) == set(in_arrays.open_endings(arrays)[1])
        for ending, step in steps.items():
            fast, slow = (
                in_arrays.ended(arrays, np.array([ending])),
                tiles.Tables.of([step.position]),
            )
            assert all(map(np.array_equal, fast, slow))
        chances = heckmeck.ending_chances(arrays, *tiles.network_for(table.players))
        for goal, endings in [("win", chances[..., 0]), ("lead", heckmeck.lead_values(arrays))]:
            expected = (heckmeck.ending_odds(arrays, endings) * endings).sum()
            assert expected == pytest.approx(
                advice.quick_advice(table.but(goal=table.goal._replace(kind=goal))).value, abs=2e-5
            )


@needs_c
def test_turns_played_in_arrays_bring_what_the_search_expects():
    rng, count = np.random.default_rng(1), 6000
    start = heckmeck.new_tables(np.full(count, 2), np.zeros((count, 4), dtype=bool))
    worms = heckmeck.lead_values(start)
    gained = (
        heckmeck.play_turn(start, worms[..., None], worms, rng).after.owner == 1
    ) @ tiles.worms()
    assert gained.mean() == pytest.approx(1.64473, abs=4 * float(gained.std()) / count**0.5)
    ships = np.tile([80, 35, 52, 0], (count, 1))
    turn = tasban_play.play_turn(
        search.Evaluator(solved(False, frozenset()), search.network_for(False)),
        ships,
        tasban_play.any_rival(ships),
        rng,
    )
    assert turn.reached.mean(axis=0) == pytest.approx(turn.searched[0], abs=0.005)


def random_features(rng, tables):
    playing = np.arange(3)[:, None] < rng.integers(2, 4, tables)
    shapes = [(4, tables), (5, 3, tables), (3, tables)]
    return network.Features(*(rng.normal(size=shape) for shape in shapes), playing)


def test_gradients_agree_with_finite_differences():
    rng = np.random.default_rng(1)
    features = random_features(rng, 9)
    start = learner.new_network(features, (7, 6, 4), rng)
    net = network.Network([p.astype(float) for p in start.parameters])
    targets = network.softmax(rng.normal(size=(3, 9)), features.playing)

    def loss():
        return -(targets * np.log(net.chances(features).T + ~features.playing)).sum() / 9

    slopes = learner.gradients(net, features, targets)
    for parameter, slope in zip(net.parameters[:-1], slopes, strict=True):
        before, nudge = loss(), rng.normal(size=parameter.shape)
        parameter += 1e-8 * nudge
        assert (loss() - before) / 1e-8 == pytest.approx((slope * nudge).sum(), abs=1e-5)


def test_the_correction_learns_how_timid_a_network_is():
    rng = np.random.default_rng(1)
    features = random_features(rng, 20_000)
    net = learner.new_network(features, (4,), rng)
    said = net.chances(features).T
    true = network.softmax(1.3 * np.log(said + 1e-30), features.playing)
    assert np.abs(said - true).max() > 0.05
    learner.fit_correction(net, said, features.playing, true)
    assert net.chances(features) == pytest.approx(true.T, abs=0.003)


@needs_c
@pytest.mark.parametrize("game", GAMES)
def test_removing_luck_keeps_the_share_of_wins_and_loses_its_noise(game):
    rng = np.random.default_rng(1)
    if game == "heckmeck":
        match = matches.heckmeck_games(2, "", True, rng, 300)
    else:
        evaluator = matches.evaluator_for(sails=False)
        match = matches.tasban_games(evaluator, 3, evaluator.pieces, rng, 300)
    won, earned = match.won[:, 0], match.earned[:, 0]
    assert match.won.sum(axis=1) == pytest.approx(1)
    assert earned.mean() == pytest.approx(won.mean(), abs=3 * won.std() / 300**0.5)
    assert earned.std() < won.std() / 2
    assert earned.mean() > 1 / match.won.shape[1] + 0.015


@needs_c
@pytest.mark.parametrize("name", ["heckmeck-2", "tasban"])
def test_training_repeats_for_a_seed(name):
    first, again = (recipes.RECIPES[name][0](1, np.random.default_rng(5)) for _ in range(2))
    shipped = search.network_for(False) if name == "tasban" else tiles.network_for(2)[0]
    assert all(map(np.array_equal, first.parameters, again.parameters))
    assert [p.shape for p in first.parameters] == [p.shape for p in shipped.parameters]
