import pytest
from playing import after, move_ids, values

import tasban

H = "game=heckmeck&"


@pytest.mark.parametrize(
    ("start", "actions", "end"),
    [
        ("kept=WWW33", "stop", "stacks=none,21"),
        ("kept=WWW33&grill=21", "stop", "stacks=none,21&grill=none"),
        ("kept=WWWW5555", "stop take", "stacks=none,36"),
        ("kept=55554441", "bust", ""),
        ("kept=WWW55&roll=W55", "bust", ""),
        ("kept=WWW55&stacks=25,none", "stop take", "stacks=none,25.24"),
        ("kept=WWW33&stacks=21,none", "stop", "grill=21-35"),
        ("kept=WWW55&stacks=none,30.25", "stop steal:25", "stacks=30,25"),
        ("kept=55554441&stacks=21.30,none&grill=22-29", "bust", "stacks=none,21&grill=22-30"),
        ("kept=55554441&stacks=30,none&grill=22&flip=always", "bust", "grill=22&flip=always"),
        ("kept=55554441&flip=always", "bust", "grill=21-35&flip=always"),
        ("kept=55554441&stacks=30,none&bust=keep", "bust", "stacks=none,30&bust=keep"),
        ("kept=WWW33&roll=W33&bust=keep", "stop", "stacks=none,21&bust=keep"),
        ("kept=WWW55&take=highest", "stop", "stacks=none,25&take=highest"),
    ],
)
def test_where_play_leads(start, actions, end):
    assert after(H + start, *actions.split()) == tasban.position(f"{H}{end}&seat=2")


@pytest.mark.parametrize(
    ("notation", "moves"),
    [
        ("kept=WWWW5555", "stop"),
        ("kept=12345W", "bust"),
        ("kept=55554441", "bust"),
        ("kept=WWW55&roll=W55", "bust"),
        ("kept=WW55&roll=W514", "keep:1 keep:4"),
        ("kept=WWW55&stacks=none,25.30&grill=23-24&next=take", "take take:23"),
        ("kept=WWW55&stacks=none,22&grill=24&next=take&steal=any-lower", "steal:22 take"),
    ],
)
def test_legal_moves(notation, moves):
    assert move_ids(H + notation) == moves.split()


def test_best_play_takes_the_highest_of_equal_tiles():
    assert tasban.simulate(H + "kept=WWWW5555", turns=5, seed=1).counts == {"take:36": 5}


def test_a_total_that_takes_a_tile_can_still_be_worth_rolling_on():
    assert values(H + "kept=WW445") == pytest.approx({"roll": 1.7211, "stop": 1}, abs=5e-5)


def test_a_bust_is_valued_at_its_loss():
    assert values(H + "kept=WWW55&roll=W55&stacks=21.30,none") == {"bust": -3}


@pytest.mark.parametrize(
    ("stacks", "winners", "chances"),
    [("21.22.23,25", (1,), (1, 0)), ("21.22,25", (2,), (0, 1)), ("none,none", (), (0.5, 0.5))],
)
def test_the_end(stacks, winners, chances):
    advice = tasban.advise(f"{H}grill=none&stacks={stacks}&goal=win")
    assert (advice.position.winners, advice.chances) == (winners, chances)
    assert advice.exact
    assert advice.options == ()


def test_goals():
    steal = H + "kept=WWW55&stacks=none,25,none&next=take&goal="
    assert values(steal + "lead")["steal:25"] == 3
    assert values(H + "kept=WWW55&grill=36&goal=at-least:25")["stop"] == 1
    assert values(H + "kept=WWW55&goal=exactly:24")["stop"] == 0
    assert values(H + "kept=55555&goal=at-least:25")["stop"] == 0
