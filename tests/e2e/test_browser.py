"""The explorers in a real browser: published, under plain Voilà, and in JupyterLab."""

import json
import re

import nbformat
import pytest
from browsing import (
    PHONE,
    PROJECTOR,
    SCHOOL_HOST,
    SLOW_MODULE,
    free_port,
    running,
    sizes_of_messages,
)

from tasban.notebooks import OURS

START = "game=tasban&ships=8.12345.2,3.24.1&held=55&left=3"
FOLDS = ["fold:working", "try:100", "fold:endings", "fold:map", "fold:setup", "fold:rules"]


def play_the_rulebooks_example(visitor):
    visitor.tap("real_dice", *(f"face:{n}" for n in "655123"), "throw", "dice:hold:5", "play:roll")
    visitor.tap("face:5", "face:6", "face:1", "throw")
    visitor.page.locator("[data-chart=next] text", has_text="Backfire: 1 of 6").first.wait_for()
    visitor.tap("play:roll", "face:5", "throw", "play:fire")
    visitor.sees("4 alike: a hull section")


def test_a_turn_on_a_phone_with_the_address_keeping_up(site, tab):
    origin = site.url.replace("127.0.0.1", SCHOOL_HOST)
    visitor, requested = tab(), []
    visitor.page.on("request", lambda request: requested.append(request.url))
    visitor.page.goto(origin)
    visitor.page.get_by_role("link", name="Tasban", exact=True).click()
    visitor.settle()
    play_the_rulebooks_example(visitor)
    link = f"{origin}page/tasban?game=tasban&ships=8.12345.1,8.12345.2&seat=2&lang=en"
    assert visitor.page.url == link
    visitor.page.evaluate(
        "addEventListener('copy', () => window.copied = document.activeElement.value)"
    )
    visitor.page.get_by_text("Copy link").click()
    assert visitor.page.wait_for_function("window.copied").json_value() == link
    visitor.open(link).tap("undo")  # The tab has kept its history.
    assert "held=5555" in visitor.page.url
    assert all(url.startswith((origin, "blob:", "data:")) for url in requested)
    assert not visitor.errors


@pytest.mark.parametrize(
    ("address", "size"),
    [
        (f"tasban?{START}&lang=fa", PHONE),
        ("tasban?ships=8.12345.2.4,3.24.1.2,5.1.1.0,sunk&held=555&left=2", PROJECTOR),
        ("heckmeck?stacks=25.26,29,none&kept=WW&roll=123445&goal=win", PHONE),
        ("heckmeck?kept=WW4441&lang=fa", PROJECTOR),
    ],
)
def test_explorers_are_accessible(site, tab, address, size):
    visitor = tab(size).open(f"{site.url}page/{address}")
    visitor.tap(*FOLDS)
    visitor.click(visitor.page.locator("[data-do^=limb], [data-do^=block]").last)
    visitor.click(visitor.page.locator("[data-do^=block]").first)
    assert visitor.flaws() == []


def test_the_home_and_rules_pages_are_accessible(site, tab):
    visitor = tab()
    visitor.page.goto(f"{site.url}?lang=fa")
    assert visitor.flaws() == []
    assert visitor.open(f"{site.url}page/tasban-rules").flaws() == []
    visitor.page.goto(f"{site.url}?lang=fa")
    visitor.page.click("a[href*=best-play]")
    visitor.sees("خیلی جلو")
    assert visitor.flaws() == []


def test_the_keyboard_does_everything(site, tab):
    visitor = tab().open(f"{site.url}page/heckmeck")
    visitor.page.locator("[data-do=real_dice]").press("Enter")
    visitor.settle()
    for key in [*"ww554321", "Enter"]:
        visitor.page.keyboard.press(key)
        visitor.settle()
    assert "roll=123455WW" in visitor.page.url
    assert "Thrown: 1, 2, 3, 4, 5, 5, worm and worm" in visitor.page.inner_text("[aria-live]")


def test_a_wrong_link_stays_text(site, tab):
    visitor = tab().open(f"{site.url}page/tasban?held=<b id=x>&left=3")
    visitor.sees('held: "<bid=x>" is not allowed')
    visitor.tap("play:roll")
    assert "roll=" in visitor.page.url


def test_plain_voila(tab):
    flags = ["--no-browser", f"--port={free_port()}", "--Voila.ip=127.0.0.1"]
    with running("-m", "voila", OURS / "tasban.ipynb", *flags) as server:
        visitor = tab(PROJECTOR)
        visitor.page.route("https://**", lambda route: route.abort())
        sizes = sizes_of_messages(visitor.page)
        play_the_rulebooks_example(visitor.open(server.url))
        assert max(sizes) < 1_000_000  # Plotly's extension has brought plotly.js already.
        assert "seat=2" in visitor.page.url


def test_jupyterlab_with_two_explorers_rerun_and_restart(tab, tmp_path):
    sources = ["import tasban\ntasban.explore()", "tasban.explore('game=heckmeck', lang='fa')"]
    notebook = json.loads((OURS / "tasban.ipynb").read_bytes())
    notebook["cells"] = [nbformat.v4.new_code_cell(source) for source in sources]
    edited = json.dumps(notebook)
    (tmp_path / "tasban.ipynb").write_text(edited)
    env = {"JUPYTERLAB_WORKSPACES_DIR": str(tmp_path / ".workspaces")}
    with running(
        "-m", "tasban", "lab", tmp_path, "--no-browser", "--port", free_port(), env=env
    ) as server:
        assert (tmp_path / "tasban.ipynb").read_text() == edited
        assert (tmp_path / "heckmeck.ipynb").exists()
        visitor = tab({"width": 1400, "height": 2400})
        page = visitor.page

        def run_all(menu, item):
            # JupyterLab runs nothing until it has a kernel, but that need not be ready.
            has_kernel = re.compile(r"\| (Starting|Connecting|Unknown|Busy|Idle)")
            page.locator(".jp-StatusBar-TextItem", has_text=has_kernel).wait_for()
            page.get_by_role("menuitem", name=menu, exact=True).click()
            page.locator(".lm-Menu").get_by_text(item, exact=True).click()

        def both_are_fresh():
            visitor.sees("Ship 1: The opening roll")
            page.locator(".tb[lang=fa] [data-chart=next] svg").first.wait_for()

        page.add_init_script(SLOW_MODULE)
        page.goto(re.sub(r"/lab[^?]*", "/lab/tree/tasban.ipynb", server.url))
        run_all("Run", "Run All Cells")
        both_are_fresh()
        address = page.url
        play_the_rulebooks_example(visitor)
        assert page.url == address
        run_all("Run", "Run All Cells")
        both_are_fresh()
        visitor.tap("real_dice", *(f"face:{n}" for n in "655123"), "throw")
        run_all("Kernel", "Restart Kernel and Run All Cells…")
        page.locator(".jp-Dialog .jp-mod-accept").click()
        both_are_fresh()
        play_the_rulebooks_example(visitor)
