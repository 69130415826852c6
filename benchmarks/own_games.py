"""Users' games beside a plain baseline: python -m benchmarks.own_games (Linux only)"""

import multiprocessing
import resource
import time
from itertools import combinations

from benchmarks.baselines import game_by_iteration
from tasban import Pass, Roll, Score, advise, dice_game


def pig_for_two(state, target=100):
    mine, yours, turn = state
    if mine + turn >= target:
        return Score(1)
    return {
        "hold": Pass((yours, mine + turn, 0)),
        "roll": Roll(
            1, lambda d: Pass((yours, mine, 0)) if d == (1,) else (mine, yours, turn + d[0])
        ),
    }


def five_dice(state, score=lambda dice: len(set(dice)) == 1):
    dice, rolls = state
    if not rolls:
        return Score(score(dice))

    def keep(kept):
        return Roll(5 - len(kept), lambda new: (tuple(sorted(kept + new)), rolls - 1), sort=True)

    keeps = {kept: keep(kept) for n in range(6) for kept in combinations(dice, n)}
    return keeps if dice else keep(())


def solved(rules, start):
    return advise(dice_game("Measured", rules, start)).value


def measured(solve, rules, start):
    started = time.process_time()
    value = solve(rules, start)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    return value, time.process_time() - started, megabytes


if __name__ == "__main__":
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        _value, taken, _megabytes = pool.apply(measured, (solved, five_dice, ((), 3)))
        print(f"Five dice, three rolls: {taken:.3f} s")
        runs = [
            pool.apply(measured, (f, pig_for_two, (0, 0, 0))) for f in (solved, game_by_iteration)
        ]
    for name, (value, taken, megabytes) in zip(("Pig to 100", "Its baseline"), runs, strict=True):
        print(f"{name}: {value:.10f} in {taken:.1f} s and {megabytes:.0f} MB")
    print(f"{runs[1][1] / runs[0][1]:.1f}× faster")
