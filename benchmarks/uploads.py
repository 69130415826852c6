"""What the costliest files of rolls take, and what they do to a room.

Run `python -m benchmarks.uploads files` or `rooms`.
Each file is read in a process of its own, as a lesson's page reads it.
Its time is the processor's. It needs Linux.
"""

import argparse
import asyncio
import contextlib
import json
import multiprocessing
import re
import signal
import statistics
import tempfile
import time
from pathlib import Path

from costly_files import COSTLY, far_cells, many_headings, row_of, xlsx
from teaching import teaching

from tasban.lessons.experiments.upload import Upload
from tasban.text import InputError
from tasban.ui.screen import Screen

PLAIN = {
    "30 throws as xlsx": lambda: xlsx(row_of(5, 5, 6, 1, 2, 3) * 30),
    "100,000 throws as CSV": lambda: b"5,5,6,1,2,3\n" * 100_000,
    "100,000 throws as xlsx": lambda: xlsx(row_of(5, 5, 6, 1, 2, 3) * 100_000),
}


def peak_megabytes(pid="self"):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1000


def read(content, patience):
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, patience)
    before, started = peak_megabytes(), time.process_time()
    try:
        Upload(content).draw(Screen("en"), [], 0, print, print).html("en")
        outcome = "shown"
    except InputError as error:
        outcome = str(error)
    except KeyboardInterrupt:
        outcome = "NOT DONE"
    return f"{time.process_time() - started:.2f} s, {peak_megabytes() - before:.0f} MB: {outcome}"


def files(patience, only):
    for name, make in (PLAIN | COSTLY).items():
        if re.search(only, name):
            content = make()
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                result = pool.apply(read, [content, patience])
            print(f"{name} ({len(content) / 1000:,.0f} kB): {result}", flush=True)


async def upload_and_reload(room, content, times):
    pupil = await room.pupil()
    await pupil.press("source:ours:file")
    for number in range(times):
        for request in ({"kind": "tap", "name": "file:ours"}, {"kind": "arrive"}):
            sent = json.dumps({"id": f"{id(pupil)}:{number}", **request}).encode()
            file = b"\n" + content if request["kind"] == "tap" else b""
            await pupil.socket.write_message(sent + file, binary=True)
            await asyncio.sleep(0.1)
            pupil.leave()
            await pupil.sit("lesson-8")
    return pupil


async def pauses(room, content, pupils, reloads, patience):
    desk = await room.teacher()
    # They are kept, so that their tabs stay open.
    _tabs = await asyncio.gather(
        *(upload_and_reload(room, content, reloads) for _ in range(pupils))
    )
    delays = []
    with contextlib.suppress(TimeoutError):
        for name in ("pause", "resume") * 10:
            started = time.perf_counter()
            await asyncio.wait_for(desk.press(name), patience)
            delays.append(1000 * (time.perf_counter() - started))
            await asyncio.sleep(0.3)
        return f"median {statistics.median(delays):.0f} ms, slowest {max(delays):.0f} ms"
    return f"not answered in {patience} s"


def rooms(patience, only):
    for name, content, pupils, reloads in [
        ("No file", b"", 1, 0),
        ("One pupil reloads 20 times, with cells in XFD", far_cells(100_000), 1, 10),
        ("One pupil reloads 20 times, with the slowest text", many_headings(99_000), 1, 10),
        ("35 pupils send the slowest text", many_headings(99_000), 35, 1),
    ]:
        if not re.search(only, name):
            continue
        with (
            tempfile.TemporaryDirectory() as data,
            teaching(Path(data), lesson="lesson-8", step="ours") as room,
        ):
            delay = asyncio.run(pauses(room, content, pupils, reloads, patience))
            (host,) = room.processes()
            print(f"{name}: Pause {delay}; peak {peak_megabytes(host.pid):.0f} MB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["files", "rooms"])
    parser.add_argument("--patience", type=int, default=60, help="seconds to wait for each")
    parser.add_argument("--only", default="", help="a pattern for the names of the cases")
    arguments = parser.parse_args()
    {"files": files, "rooms": rooms}[arguments.part](arguments.patience, arguments.only)
