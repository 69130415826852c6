"""The solvers beside their baselines: python -m benchmarks.engine (Linux only)"""

import multiprocessing
import random
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import tasban
from benchmarks.baselines import heckmeck_by_recursion, tasban_by_iteration
from tasban.engine.heckmeck.estimate import deepening
from tasban.engine.heckmeck.solver import HeckmeckSolver
from tasban.engine.play import records
from tasban.engine.play.match import Match, Player

_FIRST_ADVICE = """
import re, sys, time
started = time.perf_counter()
import tasban
tasban.position(sys.argv[1])
imported = time.perf_counter()
tasban.advise(sys.argv[1]).options[0].outcomes
done = time.perf_counter()
peak = re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]
print(done - started, done - imported, int(peak) / 1000)
"""


def seconds(work, number=1, repeat=1):
    return statistics.median(timeit.repeat(work, number=number, repeat=repeat)) / number


def first_advice(notation):
    """In new processes: median seconds with imports, seconds without them, and megabytes."""
    command = [sys.executable, "-c", _FIRST_ADVICE, notation]
    runs = [map(float, subprocess.check_output(command).split()) for _ in range(5)]
    return map(statistics.median, zip(*runs, strict=True))


def tasban_table():
    for sails, notation in [(0, "game=tasban"), (4, "game=tasban&ships=8.12345.2.4,8.12345.2.4")]:
        _whole, solve, megabytes = first_advice(notation)
        plain = seconds(lambda sails=sails: tasban_by_iteration(sails))
        print(
            f"Tasban, {sails} sails: cold solve {solve:.2f} s in {megabytes:.0f} MB;"
            f" plain iteration {plain:.1f} s; {plain / solve:.0f}×"
        )


def heckmeck_turn():
    for notation in ("game=heckmeck&stacks=25,30", "game=heckmeck&grill=29-36"):
        table = tasban.position(notation)
        fast = seconds(lambda table=table: HeckmeckSolver(table), 200, 9)
        plain = seconds(lambda table=table: heckmeck_by_recursion(table), 1, 3)
        print(f"{notation}: {1000 * fast:.2f} ms; recursion {plain:.2f} s; {plain / fast:.0f}×")
    print(f"First Heckmeck advice in a new process: {next(first_advice('game=heckmeck')):.2f} s")


def simulation():
    for game in ("tasban", "heckmeck"):
        taken = seconds(lambda game=game: tasban.simulate(f"game={game}", 1_000_000, seed=1))
        print(f"A million turns of {game}: {taken:.2f} s")


def advice_times(notation):
    """Milliseconds for each of 2,000 advices through whole games, after the first."""
    start, rng, times = tasban.position(f"{notation}&goal=win"), random.Random(1), []
    position = start
    tasban.advise(start)
    while len(times) < 2000:
        position = start if position.over else position
        started = time.perf_counter()
        advice = tasban.advise(position)
        times.append(1000 * (time.perf_counter() - started))
        rolling = position.decider is None
        position = position.roll(rng) if rolling else position.play(advice.options[0].move)
    return times


def estimates():
    table = tasban.position("game=heckmeck&stacks=25,30&goal=win")
    print(
        "A two-player turn to win: "
        f"{1000 * seconds(lambda: deepening.__wrapped__(table).quick, 100, 9):.2f} ms"
    )
    four_ships = ",".join(["8.12345.2.4"] * 4)
    for notation in (
        "game=heckmeck",
        "game=heckmeck&stacks=,,,",
        "game=heckmeck&stacks=,,,,,,",
        "game=tasban&ships=" + ",".join(["8.12345.2"] * 3),
        "game=tasban&ships=" + ",".join(["8.12345.2"] * 4),
        f"game=tasban&ships={four_ships}",
    ):
        # In a new process, so that the garbage collector does not walk the baselines' objects.
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            times = pool.apply(advice_times, [notation])
        print(
            f"Advice, {notation}: median {statistics.median(times):.2f} ms, slowest "
            f"{max(times):.1f} ms"
        )


def whole_games():
    for game in ("tasban", "heckmeck"):
        command = [
            sys.executable,
            "-m",
            "tasban",
            "tournament",
            f"game={game}",
            "--bots",
            "best,best",
        ]
        taken = seconds(lambda command=command: subprocess.check_output(command))
        print(f"1,000 games of {game}, best against best: {taken:.1f} s")
    for notation in (
        "game=heckmeck&stacks=,,,",
        "game=tasban&ships=" + ",".join(["8.12345.2.4"] * 4),
    ):
        start, rng = tasban.position(notation), random.Random(1)
        match, decisions = Match(start, (Player(),) * start.players, seed=1), 0
        while decisions < 200 and not match.position.over:
            moves = match.position.moves
            decisions += len(moves) > 1
            match.play(rng.choice(moves)) if moves else match.roll()
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "game").write_text(records.write(match))
            command = [sys.executable, "-m", "tasban", "review", Path(folder, "game"), "--json"]
            taken = seconds(lambda command=command: subprocess.check_output(command))
        print(f"Review of {decisions} decisions, {notation}: {taken:.2f} s")


if __name__ == "__main__":
    for part in (heckmeck_turn, simulation, estimates, whole_games, tasban_table):
        part()
