"""Retrain every network: python -m tools.training --seed 1"""

import argparse
import os
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # One core a network; set before NumPy loads.

import numpy as np

from tasban.engine import games
from tasban.engine.estimates import network
from tools.training.recipes import RECIPES


def train_one(name: str, seed: int, share: float) -> network.Network:
    recipe, rounds, stream = RECIPES[name]
    started = time.process_time()
    rng = np.random.default_rng([seed, stream])
    trained = recipe(max(1, round(rounds * share)), rng)
    print(f"{name}: {time.process_time() - started:.0f} s of processor time", flush=True)
    return trained


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--share", type=float, default=1, help="the share of the rounds to run")
    parser.add_argument(
        "--out", type=Path, default=Path(games.__file__).parent, help="the folder to write under"
    )
    arguments, started = parser.parse_args(), time.monotonic()
    with ProcessPoolExecutor() as pool:
        jobs = {
            name: pool.submit(train_one, name, arguments.seed, arguments.share) for name in RECIPES
        }
        for game in dict.fromkeys(name.partition("-")[0] for name in jobs):
            networks = {name: job.result() for name, job in jobs.items() if name.startswith(game)}
            (arguments.out / game).mkdir(parents=True, exist_ok=True)
            network.save(networks, arguments.out / game / "weights.npz")
    print(f"Wrote the weights under {arguments.out} after {time.monotonic() - started:.0f} s")
