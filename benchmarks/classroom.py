"""A whole class at once on loopback, beside stock Voilà: python -m benchmarks.classroom"""

import argparse
import asyncio
import random
import re
import tempfile
import time

import psutil

from tasban.notebooks import OURS
from tests.browsing import free_port, running, serving
from tests.visiting import Visitor
from tests.widgets import text

LESSON = "lesson-1"


def gigabytes(server):
    """Of the server and all its kernels, with shared pages counted once."""
    parent = psutil.Process(server.process.pid)
    return sum(p.memory_full_info().pss for p in [parent, *parent.children(recursive=True)]) / 1e9


async def together(visits):
    started = time.perf_counter()
    results = await asyncio.gather(*visits, return_exceptions=True)
    return time.perf_counter() - started, sum(
        isinstance(result, BaseException) for result in results
    )


async def stock(pupils):
    async def visit(url):
        visitor = Visitor(url)
        page = (await visitor.fetch("")).body.decode()
        await visitor.connect(re.search(r'"kernelId": "([\w-]+)"', page)[1])
        assert any("_frame" in s["state"] for s in (await visitor.widget_states()).values())

    flags = ["--no-browser", f"--port={free_port()}", "--Voila.ip=127.0.0.1"]
    with running("-m", "voila", OURS / "lessons" / f"{LESSON}.en.ipynb", *flags) as server:
        await asyncio.sleep(1)
        taken, failed = await together(visit(server.url) for _ in range(pupils))
    print(f"Stock Voilà: {pupils} pupils in {taken:.1f} s, {failed} failed", flush=True)
    return taken


async def lesson_time(pupils, wall, seconds):
    """Each pupil rolls every 2 s and polls every second, as a phone does."""
    replies, acknowledged, lags, until = [], [], [], time.perf_counter() + seconds

    async def work(pupil):
        await asyncio.sleep(2 * random.random())
        while (started := time.perf_counter()) < until:
            await pupil.press("roll:openings:10")
            acknowledged.append(time.perf_counter())
            replies.append(acknowledged[-1] - started)
            for beat in (0.5, 1.5):
                await asyncio.sleep(started + beat - time.perf_counter())
                await pupil.wake()
            await asyncio.sleep(started + 2 - time.perf_counter())

    async def watch():
        while time.perf_counter() < until:
            await asyncio.sleep(wall.frame.wake / 1000)
            await wall.wake()
            shown = re.search(r"after ([\d,]+) trials", text(wall))
            count = int(shown[1].replace(",", "")) // 10 if shown else 0
            lags.extend(time.perf_counter() - at for at in acknowledged[len(lags) : count])

    await asyncio.gather(watch(), *map(work, pupils))
    replies.sort()
    print(
        f"{len(replies)} replies: median {1000 * replies[len(replies) // 2]:.0f} ms, 95% within"
        f" {1000 * replies[int(0.95 * len(replies))]:.0f} ms; the wall at most {max(lags):.2f} "
        "s behind"
    )


async def ours(size, rounds):
    with (
        tempfile.TemporaryDirectory() as data,
        serving("--class", "--data", data, "--max-kernels", size + 10) as server,
    ):
        desk = await (await Visitor(server.url).sign_in(server)).open("teacher")
        wall = await (await Visitor(server.url).sign_in(server)).open("wall")
        started = time.perf_counter()
        await desk.press("start", lesson=LESSON, mode="paced", lang="en", size=str(size))
        while "The room is ready" not in text(desk):
            await asyncio.sleep(0.4)
            await desk.wake()
        print(f"The room is ready after {time.perf_counter() - started:.0f} s", flush=True)
        code = "".join(re.search(r"code (\d+) (\d+)", text(desk)).groups())
        pupils = [Visitor(server.url) for _ in range(size)]
        taken, failed = await together(pupil.join(code, LESSON) for pupil in pupils)
        print(
            f"Tasban: {size} pupils in {taken:.1f} s, {failed} failed, {gigabytes(server):.2f} GB",
            flush=True,
        )
        await desk.press("move:guess")
        await desk.press("move:openings")
        await lesson_time(pupils, wall, 30)
        memory = []
        for _ in range(rounds):
            assert (await together(pupil.open(LESSON) for pupil in pupils))[1] == 0
            memory.append(f"{gigabytes(server):.2f}")
        print("GB after each round of everyone reloading:", *memory)
    return taken


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pupils", type=int, default=35)
    parser.add_argument("--quick", action="store_true", help="no reloads, and no stock Voilà")
    arguments = parser.parse_args()
    taken = await ours(arguments.pupils, 0 if arguments.quick else 10)
    if not arguments.quick:
        print(f"{await stock(arguments.pupils) / taken:.1f}× sooner than stock Voilà")


if __name__ == "__main__":
    asyncio.run(main())
