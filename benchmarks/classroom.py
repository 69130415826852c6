"""A whole class on loopback: python -m benchmarks.classroom"""

import argparse
import asyncio
import contextlib
import itertools
import json
import random
import re
import statistics
import tempfile
import time

import psutil
from browsing import PROJECTOR, Tab, chromium, serving
from visiting import Visitor
from widgets import text

from benchmarks.pages import counting_bytes
from tasban.engine.games import GAMES

LESSON = "lesson-1"
now = time.perf_counter


def megabytes(server):
    """Of the server and all its processes, with shared pages counted once."""
    parent = psutil.Process(server.process.pid)
    return sum(p.memory_full_info().pss for p in [parent, *parent.children(recursive=True)]) / 1e6


@contextlib.contextmanager
def class_server():
    with tempfile.TemporaryDirectory() as data, serving("--class", "--data", data) as server:
        yield server


def first_view(browser, url):
    """Seconds from the tap on Join, and the bytes from the scan of the QR code on."""
    phone = Tab(browser)
    with counting_bytes(phone) as moved:
        phone.page.goto(url)
        join = phone.page.get_by_text("Join in English")
        join.wait_for()
        started = now()
        join.evaluate("button => button.click()")
        phone.page.wait_for_function("document.querySelector('.tb-lesson')", polling=10)
        taken = now() - started
    phone.context.close()
    return taken, moved[0]


def class_of_35():
    with class_server() as server:
        with chromium() as browser:
            desk = Tab(browser, PROJECTOR).open(server.printed(r"http\S+#\S+(?=\n)"))
            started = now()
            desk.page.click("form[data-do=start] button")
            desk.page.get_by_text("The room is ready.").wait_for(timeout=300_000)
            ready, code = now() - started, desk.page.inner_text(".tb-code").replace(" ", "")
            views = [first_view(browser, f"{server.url}join/{code}") for _ in range(5)]

        async def fill():
            pupils = [Visitor(server.url).join(code, LESSON) for _ in range(35)]
            started, _joined = now(), await asyncio.gather(*pupils)
            return now() - started, megabytes(server)

        joining, memory = asyncio.run(fill())
    seconds, size = map(statistics.median, zip(*views, strict=True))
    return {
        "The room is ready, s": ready,
        "A phone's first view, s": seconds,
        "A phone's first view, kB": size / 1000,
        "35 join at once, s": joining,
        "Memory with 35, MB": memory,
    }


async def idle_connections(url):
    """A browser keeps a few open after a page has loaded."""
    port = int(url.split(":")[2].strip("/"))
    return [await asyncio.open_connection("127.0.0.1", port) for _ in range(4)]


class Hall:
    def __init__(self, server, desk, wall):
        self.server, self.desk, self.wall = server, desk, wall
        self.pupils, self.idle, self.saved, self.lags = [], [], [], []

    async def admit(self, code, lang):
        self.pupils.append(await Visitor(self.server.url).join(code, LESSON, lang))
        self.idle += await idle_connections(self.server.url)

    async def move(self, step):
        """Seconds until the last phone shows it."""
        started = now()
        await self.desk.press(f"move:{step}")
        await asyncio.gather(*(pupil.until(lambda _data: True) for pupil in self.pupils))
        return now() - started

    async def watch_wall(self):
        while await self.wall.until(lambda _data: True):
            shown = re.search(r"after ([\d,]+) trials", text(self.wall))
            count = int(shown[1].replace(",", "")) // 10 if shown else 0
            self.lags += [now() - at for at in self.saved[len(self.lags) : count]]

    async def roll(self, seconds, title):
        replies, until, earlier = [], now() + seconds, len(self.lags)

        async def work(pupil):
            await asyncio.sleep(5 * random.random())
            while (started := now()) < until:
                assert not (await pupil.press("roll:openings:10"))["refused"]
                self.saved.append(now())
                replies.append(now() - started)
                await asyncio.sleep(started + 5 - now())

        await asyncio.gather(*map(work, self.pupils))
        await asyncio.sleep(2)
        assert len(self.lags) == len(self.saved)
        shares = statistics.quantiles(replies, n=20)
        print(
            f"{title}: {len(replies)} replies, median {1000 * shares[9]:.0f} ms, 95% within"
            f" {1000 * shares[18]:.0f} ms, slowest {1000 * max(replies):.0f} ms; the wall at most"
            f" {max(self.lags[earlier:]):.2f} s behind; {megabytes(self.server):.0f} MB",
            flush=True,
        )

    async def teacher(self, page):
        return await (await Visitor(self.server.url).sign_in(self.server)).open(page)

    async def tournaments(self):
        player, step = await self.teacher("lesson-9"), "rules-of-thumb"
        await player.tell(kind="arrive", stored=json.dumps({"format": 2, "step": step}))
        await player.press(f"enter:{step}")
        try:
            while True:
                await player.press(f"contest:{step}:1000")
                await player.sees("Play 1,000 games")
        finally:
            player.leave()

    async def solves(self):
        """Of the game with sails, under other switches each time."""
        player, switches = await self.teacher("tasban"), GAMES["tasban"].switches
        for pair in itertools.cycle(itertools.combinations([s.other for s in switches], 2)):
            query = "&".join(["game=tasban&ships=8.12345.2.2,8.12345.2.2", *pair])
            assert not (await player.tell(kind="arrive", query=query))["refused"]
            await asyncio.sleep(5)


async def lecture_hall(size, seconds):
    with class_server() as server:
        signed_in = [await Visitor(server.url).sign_in(server) for _ in range(2)]
        hall = Hall(server, await signed_in[0].open("teacher"), await signed_in[1].open("wall"))
        await hall.desk.press("start", lesson=LESSON, mode="paced", lang="en")
        code = "".join(re.search(r"code (\d+) (\d+)", text(hall.desk)).groups())
        started = now()
        await asyncio.gather(*(hall.admit(code, ("en", "fa")[n % 2]) for n in range(size)))
        print(f"{size} pupils join at once in {now() - started:.1f} s", flush=True)
        moves = [await hall.move(step) for step in ("guess", "openings")]
        print(f"Next reaches the last phone in {max(moves):.1f} s", flush=True)
        reading = hall.watch_wall(), hall.desk.until(lambda _data: False)
        watchers = list(map(asyncio.create_task, reading))
        await hall.roll(seconds, "Rolling")
        for title, work in [("tournaments", hall.tournaments), ("first solves", hall.solves)]:
            beside = asyncio.create_task(work())
            await hall.roll(seconds / 6, f"Beside {title}")
            assert beside.cancel(), beside.exception()
            await asyncio.sleep(0.1)
        for watcher in watchers:
            watcher.cancel()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pupils", type=int, default=300, help="in the large class")
    parser.add_argument("--seconds", type=int, default=180, help="for which they roll")
    parser.add_argument("--quick", action="store_true", help="only the large class")
    arguments = parser.parse_args()
    if not arguments.quick:
        for name, figure in class_of_35().items():
            print(f"{name}: {figure:.2f}")
    asyncio.run(lecture_hall(arguments.pupils, arguments.seconds))


if __name__ == "__main__":
    main()
