"""Users' games beside Storm, and beside their own rules: python -m benchmarks.own_games [NAME…]

Each measurement has a process of its own, for its peak memory. This needs Linux, and the
comparison with Storm needs `pip install stormpy`.
"""

import gc
import multiprocessing
import resource
import sys
import tempfile
import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from benchmarks import games
from benchmarks.baselines import game_by_iteration
from tasban import Gain, Pass, Roll, RollAndKeep, Score, advise, dice_game, simulate
from tasban.dice import cup_of

GAMES = {
    "pig-alone": (games.pig_in_time, (20, 0, 0)),
    "pig-for-two": (games.pig_for_two, (0, 0, 0)),
    "hog": (games.hog, (0, 0)),
    "walk": (partial(games.fair_walk, end=100_000), 50_000),
    "card": (games.card, frozenset(games.BOXES)),
    "farkle": (games.farkle, (0, 6)),
    "skunk": (games.skunk, (5, 0, 0)),
    "shut-the-box": (games.shut_the_box, frozenset(range(1, 13))),
    "five-dice": (games.five_dice, ((), 3)),
}
ASKED_AFTERWARDS = {
    "a walk to 200": (partial(games.fair_walk, end=200), 100),
    "Pig alone to 100": (partial(games.pig_in_time, target=100), (20, 0, 0)),
}

PIG_FOR_STORM = """mdp
module pig
  turns: [0..20] init 20; banked: [0..205]; total: [0..205];
  [hold] turns > 0 & banked + total < 200 ->
    (turns' = turns - 1) & (banked' = banked + total) & (total' = 0);
  [roll] turns > 0 & banked + total < 200 -> 1/6: (turns' = turns - 1) & (total' = 0)
    + 1/6: (total' = total + 2) + 1/6: (total' = total + 3) + 1/6: (total' = total + 4)
    + 1/6: (total' = total + 5) + 1/6: (total' = total + 6);
  [] turns = 0 | banked + total >= 200 -> true;
endmodule
"""


def solved(rules, start):
    return advise(dice_game("Measured", rules, start)).value


def solved_by_storm(_rules, _start):
    import stormpy

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pig.prism").write_text(PIG_FOR_STORM)
        program = stormpy.parse_prism_program(str(Path(folder, "pig.prism")))
    asked = stormpy.parse_properties("Pmax=? [F banked + total >= 200]", program)
    model = stormpy.build_model(program, asked)
    return stormpy.model_checking(model, asked[0])[model.initial_states[0]]


def rules_alone(rules, start):
    """Call the rules for every state and throw, and number the states. Nothing is solved."""
    gc.disable()
    numbers, states, listed = {start: 0}, [start], {}

    def throws_of(roll):
        is_plain = type(roll) is Roll
        key = (roll.n, roll.faces, roll.sort, roll.by) if is_plain else (roll.n, roll.faces)
        if key not in listed:
            cup = cup_of(roll.n, roll.faces, sort=roll.sort if is_plain else True)
            listed[key] = [throw for throw, _ways in cup.throws]
            if is_plain and roll.by:
                listed[key] = list({*map(roll.by, listed[key])})
        return listed[key]

    def follow(outcomes):
        for outcome in outcomes:
            kind = type(outcome)
            if kind is Gain or kind is Pass:
                outcome = outcome.then if kind is Gain else outcome.state
                kind = type(outcome)
            if kind is dict:
                follow(outcome.values())
            elif kind is Roll or kind is RollAndKeep:
                follow(map(outcome.then, throws_of(outcome)))
            elif kind is not Score and outcome not in numbers:
                numbers[outcome] = len(states)
                states.append(outcome)

    follow(map(rules, states))
    return len(states)


def measured(work, *arguments):
    """Return some work's result, its processor time in seconds, and the peak megabytes."""
    started = time.process_time()
    result = work(*arguments)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    return result, time.process_time() - started, megabytes


def asked_afterwards(rules, start):
    """Return the times to solve a game, to simulate it, and to find its exact fraction."""
    dice_game("Warming up", games.craps, 0)
    position, solving, _memory = measured(dice_game, "Measured", rules, start)
    _counts, simulating, _memory = measured(simulate, position)
    fraction, counting, _memory = measured(lambda: advise(position).options[0].fraction)
    assert abs(fraction - advise(position).value) < 1e-12
    return solving, simulating, counting


def compare(pool, name):
    value, ours, our_memory = pool.apply(measured, (solved, *GAMES[name]))
    states, rules_time, _memory = pool.apply(measured, (rules_alone, *GAMES[name]))
    print(
        f"{name}: {states:,} states, {value:.6f} in {ours:.2f} s and {our_memory:.0f} MB;"
        f" {ours / rules_time:.2f}× its rules alone ({rules_time:.2f} s)"
    )
    peers = {"pig-for-two": ("plain iteration", game_by_iteration)}
    if find_spec("stormpy"):
        peers["pig-alone"] = ("Storm", solved_by_storm)
    if name in peers:
        peer, solve = peers[name]
        theirs, taken, memory = pool.apply(measured, (solve, *GAMES[name]))
        print(
            f"  {peer}: {theirs:.6f} in {taken:.2f} s and {memory:.0f} MB;"
            f" we take {ours / taken:.2f}× the time and {our_memory / memory:.2f}× the memory"
        )


if __name__ == "__main__":
    with multiprocessing.Pool(1, maxtasksperchild=1) as workers:
        for chosen in sys.argv[1:] or GAMES:
            if chosen in GAMES:
                compare(workers, chosen)
        for title, game in ASKED_AFTERWARDS.items():
            solving, simulating, counting = workers.apply(asked_afterwards, game)
            print(
                f"{title}: solved in {solving:.3f} s; simulate takes {simulating / solving:.2f}×"
                f" as long, and fraction {counting / solving:.2f}×"
            )
