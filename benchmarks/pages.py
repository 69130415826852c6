"""Opening and tapping pages in Chromium, beside stock Voilà: python -m benchmarks.pages"""

import argparse
import contextlib
import json
import math
import random
import statistics
import tempfile
import time
from pathlib import Path

import nbformat
from browsing import BOUNCE_MS, PROJECTOR, Tab, chromium, free_port, running, serving
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

import tasban
from tasban.engine.play import records
from tasban.engine.play.bots import best
from tasban.engine.play.match import Match, Player

_PATIENCE, _MOST_FAILURES = 40, 5

# From the tap to the first frame after the charts are redrawn.
TAP = """async (selector) => {
  const root = document.querySelector('.tb[aria-busy]'), started = performance.now();
  const button = root.querySelector(selector) ?? root.querySelector('[data-first]');
  await new Promise((done) => {
    new MutationObserver(() => root.ariaBusy === 'false' && done())
      .observe(root, { attributeFilter: ['aria-busy'] });
    button.click();
  });
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - started;
}"""


@contextlib.contextmanager
def counting_bytes(tab):
    """What HTTP and the websocket move. The websocket's are counted uncompressed."""
    moved, session = [0], tab.context.new_cdp_session(tab.page)

    def count(size):
        moved[0] += size

    session.send("Network.enable")
    session.on("Network.loadingFinished", lambda event: count(event["encodedDataLength"]))
    session.on("Network.webSocketFrameReceived", lambda event: count(size_of(event["response"])))
    yield moved
    session.detach()


def size_of(frame):
    is_binary = frame["opcode"] == 2
    return len(frame["payloadData"].encode()) * (0.75 if is_binary else 1)


def visit(tab, url, charts):
    """Seconds until the charts are drawn, and the bytes moved."""
    drawn = f"document.querySelectorAll('.barlayer .trace').length >= {charts}"
    with counting_bytes(tab) as moved:
        started = time.perf_counter()
        tab.page.goto(url, wait_until="commit")
        tab.page.wait_for_function(
            drawn if charts else "document.querySelector('.tb[aria-busy=false]')", polling=20
        )
        return time.perf_counter() - started, moved[0]


def first_visits(browser, url, charts):
    """The medians of three first visits and of their second ones; and how many drew nothing."""
    runs, failed = [], 0
    while len(runs) < 3 and failed < _MOST_FAILURES:
        time.sleep(7)  # Visitors come to a server at rest.
        tab = Tab(browser, PROJECTOR)
        tab.context.set_default_timeout(_PATIENCE * 1000)
        try:
            runs.append((*visit(tab, url, charts), visit(tab, url, charts)[1]))
        except PlaywrightTimeoutError:
            failed += 1
        tab.context.close()
    failures = f"{failed} of {failed + len(runs)} visitors saw nothing in {_PATIENCE} s"
    return *map(statistics.median, zip(*runs or [[math.nan] * 3], strict=True)), failures


def stock_notebook(folder):
    figures = [figure.to_json() for figure in tasban.explore().figures.values()]
    cells = ["import json\nimport plotly.graph_objects as go"]
    cells += [f"go.FigureWidget(json.loads({figure!r}))" for figure in figures]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(
        cells=list(map(nbformat.v4.new_code_cell, cells)), metadata={"kernelspec": kernel}
    )
    path = Path(folder, "stock.ipynb")
    path.write_text(json.dumps(notebook))
    return path


def taps(browser, url, selector, before=()):
    tab = Tab(browser, PROJECTOR).open(url)
    tab.tap(*before)
    times = []
    for _ in range(60):
        tab.page.wait_for_timeout(BOUNCE_MS)
        times.append(tab.page.evaluate(TAP, selector))
    times.sort()
    tab.context.close()
    return f"a tap: median {statistics.median(times):.0f} ms, 90% within {times[53]:.0f} ms"


def long_game(notation, seed, decisions):
    """The end of a game, where most is searched, between best bots and one careless player."""
    start, rng = tasban.position(notation), random.Random(seed)
    while True:
        match, decided = Match(start, (Player(),) * start.players, rng.randrange(10**6)), []
        while not (now := match.position).over:
            if len(now.moves) > 1:
                decided.append(len(match.played))
            if not now.moves:
                match.roll()
            elif now.chooser == 1 and rng.random() < 0.3:
                match.play(rng.choice(now.moves))
            else:
                match.play(best(now))
        if len(decided) >= decisions:
            played = match.played[decided[-decisions] :]
            return records.write(Match(played[0].before, match.players, match.seed, played))


def review(tab, notation, seed):
    """Seconds from opening a game of 200 decisions to the first chart, and to the verdicts."""
    file = {"name": "game.txt", "mimeType": "text/plain"}
    file["buffer"] = long_game(notation, seed, 200).encode()
    time.sleep(5)
    started = time.perf_counter()
    tab.page.set_input_files("[type=file]", file)
    tab.page.wait_for_selector(".tb-timeline .tb-tick:text-is('200')")
    first = time.perf_counter() - started
    tab.page.wait_for_selector("[data-key=verdicts] .tb-verdict", timeout=300_000)
    taken = time.perf_counter() - started
    tab.context.close()
    return f"{first:.1f} s and {taken:.1f} s"


def reviews(browser):
    for notation in ("game=heckmeck", "game=heckmeck&stacks=,,,"):
        times = []
        for seed in range(3):
            with serving() as server:
                tab = Tab(browser, PROJECTOR).open(f"{server.url}page/play")
                times.append(review(tab, notation, seed))
        print(
            f"Review of 200 decisions, {notation}: first chart and end in {'; '.join(times)}",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", action="store_true", help="time only the reviews")
    arguments = parser.parse_args()
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        reviews(browser)
        if arguments.reviews:
            return
        flags = ["--no-browser", f"--port={free_port()}", "--Voila.ip=127.0.0.1"]
        with running("-m", "voila", stock_notebook(folder), *flags) as server:
            stock, first, _second, failures = first_visits(browser, server.url, 2)
        print(f"Stock Voilà: opens in {stock:.1f} s, {first / 1e6:.1f} MB; {failures}")
        for page, charts, selector, before in PAGES:
            with serving() as server:
                url = f"{server.url}page/{page}"
                taken, first, second, failures = first_visits(browser, url, charts)
                print(
                    f"{page}: opens in {taken:.1f} s ({stock / taken:.1f}×), "
                    f"{first / 1e6:.1f} MB, then {second / 1e3:.0f} kB; "
                    f"{taps(browser, url, selector, before)}; {failures}",
                    flush=True,
                )


_TO_EXPERIMENT = ("step:guess", "pick:guess:0", "lock:guess", "step:openings")
PAGES = [
    ("tasban", 2, ".tb-best", ()),
    ("heckmeck", 2, ".tb-best", ()),
    ("lesson-1", 0, '[data-do="roll:openings:10"]', _TO_EXPERIMENT),
]

if __name__ == "__main__":
    main()
