"""A year of rooms, and restoring by hand after a kill: python -m benchmarks.backup"""

import argparse
import asyncio
import contextlib
import itertools
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil
from browsing import serving
from visiting import Visitor

from tasban.app.classroom.state import Changes, RoomState
from tasban.app.classroom.store import Store
from tasban.lessons.entries import Entry, Vote

ROOMS, PUPILS, ANSWERS = 200, 35, 60
now = time.perf_counter


def answers(pupil, count):
    def question():
        return " ".join(str(random.randrange(1000)) for _ in range(60))

    names = [random.randbytes(8).hex() for _ in range(count)]
    return Changes([Entry(n, "a", question(), "en", Vote("roll"), pupil.number) for n in names])


def fill_a_year(path):
    """Return the room that is open at the end."""
    store = Store(path)
    store.database.read(lambda db: db.execute("PRAGMA synchronous = OFF"))
    for _ in range(ROOMS):
        room = store.start(RoomState("lesson-1", "en", "openings"))
        for _ in range(PUPILS):
            pupil = store.join(room)
            store.save(pupil, "tap", answers(pupil, ANSWERS))
    room = store.room(store.start(RoomState("lesson-1", "en", "openings")))
    store.database.close()
    return room


def megabytes(server):
    parent, total = psutil.Process(server.process.pid), 0
    for process in [parent, *parent.children()]:
        with contextlib.suppress(psutil.Error):  # The room's process ends for a restore.
            total += process.memory_info().rss
    return total / 1e6


async def measure(title, server, pupils, work):
    """Do some work on a thread, while each pupil taps once a second."""
    replies, before = [], megabytes(server)
    started, peak = now(), before
    working = asyncio.create_task(asyncio.to_thread(work))

    async def tap(pupil):
        await asyncio.sleep(random.random())
        while not working.done():
            sent = now()
            assert not (await pupil.press("roll:openings:1"))["refused"]
            replies.append(now() - sent)
            await asyncio.sleep(1)

    tapping = [asyncio.create_task(tap(pupil)) for pupil in pupils]
    while not working.done():
        peak = max(peak, megabytes(server))
        await asyncio.sleep(0.1)
    line = f"{title}: {now() - started:.1f} s, {peak - before:.0f} MB more"
    await asyncio.gather(working, *tapping)
    if replies:
        median, slowest = 1000 * statistics.median(replies), 1000 * max(replies)
        line += f"; {len(replies)} taps, median {median:.0f} ms, slowest {slowest:.0f} ms"
    print(line, flush=True)


async def a_year(folder):
    rooms, backup = folder / "data" / "rooms.sqlite", folder / "backup"
    rooms.parent.mkdir()
    room = fill_a_year(rooms)
    print(f"{ROOMS} rooms of {PUPILS} pupils: {rooms.stat().st_size / 1e6:.0f} MB")
    started = now()
    with contextlib.closing(sqlite3.connect(rooms)) as db:
        db.execute("PRAGMA integrity_check").fetchall()
    print(f"The check at the start: {now() - started:.1f} s")

    with serving("--class", "--data", rooms.parent) as server:
        teacher = await Visitor(server.url).sign_in(server)
        cookie = {"Cookie": "; ".join(f"{k}={v.value}" for k, v in teacher.cookies.items())}
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def download():
            request = urllib.request.Request(f"{server.url}backup/file", headers=cookie)
            with opener.open(request) as reply, backup.open("wb") as file:
                shutil.copyfileobj(reply, file)

        def restore():
            headers = cookie | {"Content-Length": str(backup.stat().st_size)}
            with backup.open("rb") as file:
                request = urllib.request.Request(f"{server.url}api/backup/restore", file, headers)
                assert b"onward" in opener.open(request).read()

        def delete_a_room():
            store = Store(rooms)
            store.delete(1)
            store.database.close()

        pupils = [await Visitor(server.url).join(room.code, room.lesson) for _ in range(PUPILS)]
        await measure("No backup", server, pupils, lambda: time.sleep(10))
        await measure("Backup", server, pupils, download)
        print(f"The backup: {backup.stat().st_size / 1e6:.0f} MB")
        await measure("Deleting a room", server, pupils, delete_a_room)
        await measure("Restore", server, [], restore)


def teach_until_killed(folder):
    """Write as a class does, and print the count of answers after each one is saved."""
    store = Store(folder / "rooms.sqlite")
    room = store.start(RoomState("lesson-1", "en", "openings"))
    pupils = [store.join(room) for _ in range(PUPILS)]
    for count in itertools.count(1):
        pupil = random.choice(pupils)
        store.save(pupil, str(count), answers(pupil, 1))
        if count % 30 == 0:
            store.database.empty_log()
        if count == 100:
            store.database.copy_to(folder / "backup")
        print(count, flush=True)


def answers_in(path):
    with contextlib.closing(Store(path).database) as database:
        assert database.read(lambda db: db.execute("PRAGMA integrity_check").fetchone()) == ("ok",)
        return database.read(lambda db: db.execute("SELECT * FROM entries").fetchall())


def kill_and_restore(folder):
    """Return whether a kill lost nothing, and whether a backup copied in afterwards is exact."""
    killed, restored = folder / "killed", folder / "restored"
    killed.mkdir()
    command = [sys.executable, "-m", __spec__.name, "--teach", killed]
    last = random.randint(200, 600)
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        next(line for line in process.stdout if int(line) >= last)
        time.sleep(random.random() / 50)
        process.kill()
        saved = max([last, *map(int, process.stdout)])
    shutil.copytree(killed, restored)
    shutil.copy(killed / "backup", restored / "rooms.sqlite")
    is_exact = answers_in(restored / "rooms.sqlite") == answers_in(killed / "backup")
    return len(answers_in(killed / "rooms.sqlite")) >= saved, is_exact


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--teach", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.teach:
        teach_until_killed(arguments.teach)
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(a_year(Path(folder)))
    trials = []
    for _ in range(arguments.kills):
        with tempfile.TemporaryDirectory() as folder:
            trials.append(kill_and_restore(Path(folder)))
    kept, exact = (sum(trial[n] for trial in trials) for n in (0, 1))
    print(f"Of {len(trials)} kills, {kept} lost nothing, and after {exact} the backup was exact")


if __name__ == "__main__":
    main()
