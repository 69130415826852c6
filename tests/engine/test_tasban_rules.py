import pytest
from playing import after, move_ids

import tasban

T = "game=tasban&"
SAILS = T + "ships=8.12345.2.4,8.12345.2.4&"


def is_at(position, notation):
    return position == tasban.position(notation)


def test_the_rulebooks_example():
    last_die = after("game=tasban", "655123", "hold:5", "roll", "561", "roll")
    assert is_at(last_die, T + "held=555&left=1&next=throw")
    assert is_at(after(last_die, "5", "fire"), T + "ships=8.12345.1,8.12345.2&seat=2")
    assert is_at(after(last_die, "6"), T + "ships=8.12345.2,7.12345.2&seat=2")
    assert is_at(after(last_die, "3"), T + "seat=2")


@pytest.mark.parametrize(
    ("start", "actions", "end"),
    [
        ("roll=123466", "dud", "ships=7.12345.2,8.12345.2"),
        ("ships=1.1.1,2.2.2&roll=123456", "dud", "ships=2.2.2,sunk&seat=2"),
        ("ships=3.1.1,2.2.2&roll=223345", "dud", "ships=2.1.1,2.2.2"),
        (
            "ships=3.1.1,2.2.2&roll=223345&dead-pair=pass",
            "pass",
            "ships=2.2.2,3.1.1&seat=2&dead-pair=pass",
        ),
        ("ships=3.1.1,2.2.2&roll=123466&dead-pair=pass", "dud", "ships=2.1.1,2.2.2&dead-pair=pass"),
        ("held=55&left=2", "roll 66", "seat=2"),
        (
            "held=55&left=2&backfire=all-sixes",
            "roll 66",
            "ships=8.12345.2,7.12345.2&seat=2&backfire=all-sixes",
        ),
        ("ships=1.5.1,2.2.2&held=55&left=1", "roll 6", "ships=2.2.2,sunk&seat=2"),
        ("held=555&left=0", "fire hit:cannon2", "ships=8.1345.2,8.12345.2&seat=2"),
        ("held=55555&left=0", "fire hit:hull.hull", "ships=8.12345.2,sunk"),
        (
            "ships=8.5.1,2.2.2&held=55555&left=1&target=repair",
            "mend mend:hull",
            "ships=2.2.2,8.5.2&seat=2",
        ),
        ("ships=8.5.1,2.2.2&held=5555&left=1&target=repair", "stop", "ships=2.2.2,8.5.1&seat=2"),
        ("ships=8.5.1,1.2.2,3.3.1&held=55&left=0", "fire", "ships=3.3.1,8.5.1,sunk&seat=3"),
    ],
)
def test_where_play_leads(start, actions, end):
    assert is_at(after(T + start, *actions.split()), T + end)


@pytest.mark.parametrize(
    ("notation", "moves"),
    [
        (T + "roll=112266", "hold:1 hold:2"),
        (SAILS + "roll=111226", "hold:1 hold:2 tear:2"),
        (SAILS + "roll=111126", "hold:1"),
        (T + "ships=8.12345.2.4,8.1.1.0&roll=112233", "hold:1 hold:2 hold:3"),
        (T + "held=55&left=0", "fire"),
        (T + "ships=8.5.2,2.2.2,3.3.1&held=55&left=1&next=skull", "repair skull:2 skull:3"),
        (T + "ships=8.5.2,2.2.2&held=55555&left=1&repair=free", "fire mend roll"),
        (
            T + "ships=8.5.2,1.2.1&held=55555&left=1&next=hit",
            "hit:cannon2.hull hit:crew.cannon2 hit:crew.hull",
        ),
        (
            T + "ships=8.5.2,2.2.2&held=55555&left=1&next=hit&double=different",
            "hit:cannon2.hull hit:crew.cannon2 hit:crew.hull",
        ),
        (
            T + "ships=8.5.2,2.2.2&held=5555&left=1&next=hit&spend-down=yes",
            "hit:cannon2 hit:crew hit:hull",
        ),
    ],
)
def test_legal_moves(notation, moves):
    assert move_ids(notation) == moves.split()


def test_a_defence_costs_a_sail_whatever_the_die_shows():
    asked = after(SAILS + "held=5555&left=0", "fire")
    assert (asked.decider, move_ids(asked)) == (2, ["accept", "defend:hull"])
    assert after(asked, "defend:hull", "4").ships[0] == (8, (1, 2, 3, 4, 5), 2, 3)
    assert after(asked, "defend:hull", "5").ships[0] == (8, (1, 2, 3, 4, 5), 1, 3)
    assert after(asked, "accept").ships[0] == (8, (1, 2, 3, 4, 5), 1, 4)


def test_a_hit_on_a_sail_lands_before_the_defence():
    asked = after(SAILS + "held=55555&left=0", "fire", "hit:hull.sail")
    assert after(asked, "defend:hull", "4").ships[0] == (8, (1, 2, 3, 4, 5), 1, 2)


def test_the_defender_sees_one_result_before_deciding_on_the_next():
    second = after(SAILS + "held=55555&left=0", "fire", "hit:crew.hull", "defend:hull", "1")
    assert (second.decider, move_ids(second)) == (2, ["accept", "defend:crew"])


@pytest.mark.parametrize("action", ["stop", (1, 2, 3), 7, None])
def test_an_illegal_move_names_the_legal_ones(action):
    with pytest.raises(ValueError, match="fire or roll"):
        tasban.position(T + "held=55&left=3").play(action)


@pytest.mark.parametrize("action", ["roll", (1, 2), (1, 2, 7), "123", None])
def test_an_illegal_throw_is_refused(action):
    with pytest.raises(ValueError, match="3 dice"):
        tasban.position(T + "held=55&left=3&next=throw").play(action)
