"""Real people tap twice, open two tabs, lose the Wi-Fi, and use old and slow devices."""

import re
from pathlib import Path

import pytest
from browsing import PROJECTOR, SKIP_THE_BOUNCE, SLOW_MODULE, free_port, serving
from notebooks_of_users import LESSON, write_notebook

import tasban
from tasban.app.classroom.state import RoomState
from tasban.app.classroom.store import Store

TO_OPENINGS = ("step:guess", "pick:guess:0", "lock:guess", "step:openings")
LATE_TIMERS = """
const set = setTimeout;
window.setTimeout = (run, ms, ...rest) => set(run, ms === 100 ? 3000 : ms, ...rest);"""
LATE_MODELS = """
const send = WebSocket.prototype.send;
let until;
WebSocket.prototype.send = function (data) {
  until ??= performance.now() + 2500;
  const wait = until - performance.now();
  wait > 0 ? setTimeout(() => send.call(this, data), wait + 0.01) : send.call(this, data);
};"""
SAFARI_15 = """
delete AbortSignal.any; delete AbortSignal.timeout; delete AbortSignal.prototype.throwIfAborted;
for (const name of ["toSorted", "toReversed", "toSpliced", "with"]) delete Array.prototype[name];
delete Object.groupBy; delete Promise.withResolvers; delete URL.canParse;
delete window.requestIdleCallback;"""
HASTY = """
const every = setInterval;
window.looks = 0;
window.setInterval = (run, ms) =>
  ms === 2000 ? every(() => (window.looks++, run()), 100) : every(run, ms);"""
"""The page looks at its link twenty times as often, and so loses patience that much sooner."""


def loads_of(visitor):
    loads = []
    visitor.page.on("domcontentloaded", loads.append)
    return loads


def let_it_look(visitor, times):
    """Wait until a HASTY page has looked at its link so many more times."""
    enough = visitor.page.evaluate("looks") + times
    visitor.page.wait_for_function("enough => looks >= enough", arg=enough)


def twice(visitor, selector, gap=120, *, settle=True):
    """Two clicks at one spot, the second on whatever the first has drawn."""
    visitor.page.evaluate(SKIP_THE_BOUNCE)
    (element := visitor.page.locator(selector).first).scroll_into_view_if_needed()
    box = element.bounding_box()
    visitor.page.evaluate(
        """async ([x, y, gap]) => {
          const click = () => document.elementFromPoint(x, y).dispatchEvent(
            new MouseEvent("click", { bubbles: true, detail: 1, clientX: x, clientY: y }));
          const root = document.querySelector(".tb[aria-busy]");
          const drawn = new Promise((done) => new MutationObserver(done)
            .observe(root.firstChild, { subtree: true, childList: true, attributes: true }));
          click();
          if (gap) await drawn;
          click();
        }""",
        [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, gap],
    )
    if settle:
        visitor.settle()


@pytest.mark.parametrize(
    "script", [LATE_TIMERS + LATE_MODELS, SLOW_MODULE, SAFARI_15], ids=["late", "slow", "old"]
)
def test_a_page_draws_and_answers_at_its_first_load(site, tab, script):
    visitor = tab()
    visitor.page.add_init_script(script)
    loads = loads_of(visitor)
    visitor.open(f"{site.url}page/tasban").tap("play:roll")
    visitor.page.locator("[data-chart] svg").first.wait_for()
    assert "roll=" in visitor.page.url
    assert len(loads) == 1


def without_a_kernel(visitor, url):
    """Open a page whose claim of a kernel is held up, and return the function that lets it go."""
    held = []
    visitor.page.route("**/api/claim/**", lambda route: held.append(route))
    visitor.page.goto(url, wait_until="domcontentloaded")
    visitor.page.wait_for_selector(".tb[aria-busy=true]")

    def let_go():
        held.pop().continue_()
        visitor.page.unroute("**/api/claim/**")
        visitor.settle()

    return let_go


def test_an_early_tap_waits_through_a_reload_and_counts_once(site, tab):
    visitor, start = tab(), tasban.position("game=heckmeck&kept=WW&roll=123445")
    without_a_kernel(visitor, f"{site.url}page/heckmeck?{start}")
    twice(visitor, '[data-do="play:keep:4"]', gap=0, settle=False)
    visitor.sees("Your taps are kept")
    let_go = without_a_kernel(visitor, visitor.page.url)
    visitor.sees("Your taps are kept")
    let_go()
    assert visitor.page.url.endswith(f"?{start.play('keep:4')}&lang=en")
    assert visitor.page.inner_text(".tb-status") == ""
    # What the tab hides is not given away by the screen that was drawn for a newcomer.
    visitor.click(visitor.page.get_by_role("button", name="Guess first"))
    hiding = visitor.page.inner_text("main .tb-choices")
    without_a_kernel(visitor, visitor.page.url)
    assert visitor.page.inner_text("main .tb-choices") == hiding
    assert visitor.errors == []


def test_the_kernel_takes_over_a_learners_own_step_and_moves_nothing(site, tab):
    visitor = tab({"width": 360, "height": 400})
    let_go = without_a_kernel(visitor, f"{site.url}page/lesson-1")
    visitor.page.click('[data-do="step:guess"]')
    let_go()
    let_go = without_a_kernel(visitor, visitor.page.url)
    visitor.page.focus('[data-do="pick:guess:1"]')
    visitor.page.evaluate(
        """() => {
          scrollTo(0, 60);
          window.changes = [];
          new MutationObserver((seen) => changes.push(...seen.map(({ type }) => type))).observe(
            document.querySelector(".tb[aria-busy]").firstChild,
            { subtree: true, childList: true, characterData: true });
        }"""
    )
    before = visitor.page.screenshot()
    let_go()
    state = "[scrollY, document.activeElement.dataset.do, changes]"
    assert visitor.page.evaluate(state) == [60, "pick:guess:1", []]
    assert visitor.page.screenshot() == before


def test_an_early_tap_does_not_count_if_the_kernel_shows_something_else(site, tab):
    visitor = tab()
    let_go = without_a_kernel(visitor, f"{site.url}page/lesson-1")
    visitor.page.click('[data-do="step:guess"]')
    visitor.page.evaluate(  # As if another tab had gone on.
        """(key) => localStorage.setItem(key,
          JSON.stringify({ ...JSON.parse(localStorage.getItem(key)), step: "openings" }))""",
        "tasban:lesson:lesson-1",
    )
    let_go()
    visitor.sees("did not count")
    assert visitor.page.locator('[data-do="roll:openings:10"]').count() == 1


def test_a_page_draws_on_a_slow_processor(site, tab):
    visitor = tab()
    loads, throttle = loads_of(visitor), visitor.context.new_cdp_session(visitor.page)
    visitor.page.set_default_timeout(180_000)
    throttle.send("Emulation.setCPUThrottlingRate", {"rate": 14})
    visitor.open(f"{site.url}page/lesson-1").tap("step:guess")
    visitor.sees("Lock my prediction")
    assert len(loads) == 1


def test_a_browser_that_is_too_old_is_told_in_the_pages_language(site, tab):
    visitor = tab()
    visitor.page.add_init_script("delete window.structuredClone")
    visitor.page.goto(f"{site.url}page/lesson-1?lang=fa")
    assert visitor.page.inner_text("main").strip().startswith("مرورگر شما برای این صفحه قدیمی است")


def test_our_own_scripts_and_styles_need_nothing_newer_than_safari_15_4_and_chrome_98():
    newer = {
        "css": r"@container|@layer|@scope|:has\(|&|color-mix|oklch|light-dark|subgrid|\d(cq|dv|sv)"
        r"|(float|clear): inline|text-wrap|[ ;](translate|rotate|scale):|@media[^{]*[<>]"
        r'|\{ content: "." /',
        "js": r"\(\?<[=!]|static \{|\.(toSorted|toReversed|groupBy|withResolvers)\(",
    }
    for kind, pattern in newer.items():
        paths = list(Path(tasban.__file__).parent.rglob(f"*.{kind}"))
        assert len(paths) > 5
        assert [
            (p.name, m[0]) for p in paths for m in re.finditer(pattern, p.read_text("utf-8"))
        ] == []


def test_a_view_that_never_comes_is_reloaded_a_few_times_and_no_more(site, tab):
    visitor = tab()
    visitor.page.add_init_script(HASTY)
    loads = loads_of(visitor)
    visitor.page.route("**/api/kernels/*", lambda route: route.fulfill(status=404))
    visitor.page.goto(f"{site.url}page/lesson-1")
    while len(loads) < 4:
        visitor.page.wait_for_event("domcontentloaded")
    visitor.sees("This page is taking very long")
    let_it_look(visitor, 20)  # A reload comes at most 15 of these after the look that calls for it.
    assert "This page is taking very long" in visitor.page.inner_text("#tasban-status")
    assert len(loads) == 4


def test_a_slow_kernel_is_waited_for(tab, tmp_path):
    write_notebook(
        tmp_path / "slow.ipynb",
        "import os, time\nfrom tasban.lessons import Lesson, OneThrow",
        "def held(dice):\n    while os.path.exists('hold'): time.sleep(0.05)\n    return True",
        "throw = OneThrow(1, {'Any': held})",
        "lesson = Lesson('slow', 'Slow')",
        "lesson.experiment('roll', 'Roll.', throw, show=['counts'])\nlesson",
    )
    with serving(tmp_path) as server:
        visitor = tab().open(f"{server.url}page/slow")
        visitor.page.add_init_script(HASTY)
        visitor.open(visitor.page.url)
        loads = loads_of(visitor)
        (tmp_path / "hold").touch()
        visitor.page.click('[data-do="roll:roll:1"]')
        visitor.sees("Your taps are kept")
        let_it_look(visitor, 30)  # It would give up after 10, and reload within 15 more.
        (tmp_path / "hold").unlink()
        visitor.sees("Any: 1 of 1")
        assert loads == []


@pytest.mark.parametrize("gap", [0, 120], ids=["before the reply", "on the new frame"])
def test_a_double_tap_throws_once(site, tab, gap):
    visitor = tab().open(f"{site.url}page/heckmeck?kept=W")
    twice(visitor, '[data-do="play:roll"]', gap)
    assert re.search(r"kept=W&roll=\w{7}&", visitor.page.url)
    visitor.tap("undo", "real_dice")
    twice(visitor, '[data-do="play:roll"]', gap)
    assert visitor.page.locator("[data-do=erase]").count() == 0
    twice(visitor, '[data-do="face:5"]', gap)
    visitor.tap(*["face:1"] * 5, "throw")
    assert "roll=1111155&" in visitor.page.url


def test_a_double_tap_stops_at_the_coach_and_adds_counts_once(site, tab):
    visitor = tab().open(f"{site.url}page/play")
    visitor.tap("hints:coach")
    record = b"tasban record 1\nstart: game=tasban&ships=8.12345.2,8.12345.1&held=5555&left=1"
    visitor.page.set_input_files("[type=file]", {"name": "a", "mimeType": "", "buffer": record})
    twice(visitor, '[data-do="play:roll"]')
    visitor.sees("Coach:")
    visitor.open(f"{site.url}page/lesson-1").tap(*TO_OPENINGS, "source:openings:tally")
    visitor.page.fill("[name=count0]", "3")
    twice(visitor, "form button", gap=0)
    visitor.sees("after 3 trials")
    assert visitor.page.input_value("[name=count0]") == ""


def test_every_arrow_key_on_a_slider_counts(site, tab):
    visitor = tab().open(f"{site.url}page/strategy-lab?game=heckmeck")
    visitor.page.locator("[type=range]").first.focus()
    for _ in range(7):
        visitor.page.keyboard.press("ArrowRight", delay=40)
    visitor.settle()
    visitor.sees("Stop at 34 or more")


def test_taps_typing_and_modes_outlast_a_restart(tab):
    flags = ["--port", free_port()]
    with serving(*flags) as server:
        player, pupil = tab().open(f"{server.url}page/heckmeck"), tab()
        player.tap("play:roll", "real_dice", "guess_first", "undo", "face:6")
        pupil.open(f"{server.url}page/lesson-1").tap(*TO_OPENINGS, "source:openings:tally")
        pupil.page.fill("[name=count1]", "12")
    player.sees("Reconnecting")
    for face in "655":
        player.page.click(f'[data-do="face:{face}"]')
    player.page.evaluate(SKIP_THE_BOUNCE)
    player.page.click("[data-do=real_dice]")
    player.sees("did not count")
    with serving(*flags):
        player.page.wait_for_selector("#tasban-status", state="hidden")
        player.settle()
        player.tap(*(f"face:{face}" for face in "4321"), "throw")
        assert "roll=123455WW" in player.page.url
        player.sees("Make your guess")
        player.tap("undo")
        pupil.page.wait_for_selector("#tasban-status", state="hidden")
        pupil.submit("tally:openings")
        pupil.sees("after 12 trials")


def test_two_tabs_of_a_lesson_keep_each_others_work_and_their_own_steps(site, tab):
    older = tab().open(f"{site.url}page/lesson-1")
    older.tap(*TO_OPENINGS)
    newer = older.another_tab().open(older.page.url)
    newer.tap("roll:openings:100", "step:talk")
    older.tap("roll:openings:1")
    older.sees("after 101 trials")
    newer.sees("after 101 trials")
    newer.sees("Talk these over")


def test_a_tap_goes_on_top_of_what_another_tab_stored_meanwhile(site, tab):
    visitor = tab().open(f"{site.url}page/lesson-1")
    visitor.tap(*TO_OPENINGS)
    key = "tasban:lesson:lesson-1"
    before = visitor.page.evaluate("key => localStorage[key]", key)
    visitor.tap("roll:openings:10")
    after = visitor.page.evaluate("key => localStorage[key]", key)
    visitor.page.evaluate("([key, text]) => localStorage[key] = text", [key, before])
    visitor.open(visitor.page.url).sees("No trials yet")
    visitor.page.evaluate(
        """([key, text]) => {
          document.querySelector('[data-do="roll:openings:1"]').click();
          localStorage[key] = text;
        }""",
        [key, after],
    )
    visitor.sees("after 11 trials")
    visitor.open(visitor.page.url).sees("after 11 trials")


def test_a_game_in_a_second_tab_keeps_the_first(site, tab):
    first = tab(PROJECTOR).open(f"{site.url}page/play")
    first.page.fill("[name=name1]", "Sara")
    first.click(first.page.get_by_text("Start the game"))
    second = first.another_tab().open(first.page.url)
    second.tap("new", "table:game=heckmeck")
    second.click(second.page.get_by_text("Start the game"))
    first.tap("play:roll")
    first.open(first.page.url).sees("Sara: ")
    second.open(second.page.url).sees("Sara: The first roll")
    second.tap("new")
    second.sees("Tasban: Sara and Ship 2 (turn 1)")
    assert second.flaws() == []


def test_work_that_cannot_be_read_is_set_aside(site, tab):
    visitor, key = tab(), "tasban:lesson:lesson-1"
    visitor.page.goto(site.url)
    visitor.page.evaluate("key => localStorage[key] = '{half'", key)
    visitor.open(f"{site.url}page/lesson-1").sees("could not be read")
    visitor.tap("step:guess")
    assert visitor.page.evaluate("key => localStorage[key + ':unreadable']", key) == "{half"


def test_a_full_storage_is_told_and_the_tab_keeps_the_work(site, tab):
    visitor = tab().open(f"{site.url}page/lesson-1")
    visitor.tap(*TO_OPENINGS)
    visitor.page.evaluate(
        """() => {
          for (let size = 2 ** 22, n = 0; size >= 1; n++) {
            try { localStorage[n] = "x".repeat(size); } catch { size /= 2; }
          }
        }"""
    )
    visitor.tap("roll:openings:10", "roll:openings:1")
    visitor.sees("cannot save your work")
    visitor.open(visitor.page.url).sees("after 11 trials")
    visitor.sees("cannot save your work")
    visitor.page.evaluate("localStorage.removeItem(0)")
    visitor.tap("roll:openings:1")
    assert "cannot save" not in visitor.page.inner_text("main")
    visitor.another_tab().open(visitor.page.url).sees("after 12 trials")


def test_a_held_key_is_one_tap_and_escape_closes_a_menu(site, tab):
    visitor = tab().open(f"{site.url}page/heckmeck")
    visitor.tap("real_dice")
    visitor.page.focus('[data-do="face:1"]')
    for key in ("5", "Enter"):
        for _repeat in range(4):
            visitor.page.keyboard.down(key)
        visitor.page.keyboard.up(key)
    visitor.settle()
    visitor.tap(*["face:2"] * 6, "throw")
    assert "roll=12222225" in visitor.page.url
    visitor.open(f"{site.url}page/heckmeck").tap("fold:setup")
    visitor.page.locator("details[name] summary").first.click()
    assert visitor.page.locator("details[name][open]").count() == 1
    visitor.page.keyboard.press("Escape")
    assert visitor.page.locator("details[name][open]").count() == 0


def test_a_correction_typed_before_the_reply_stays(tab, tmp_path):
    question = "lesson.ask('a', 'How many?', 12, solution='A dozen.')\nlesson"
    write_notebook(tmp_path / "mine.ipynb", LESSON, question)
    with serving(tmp_path) as server:
        visitor = tab().open(f"{server.url}page/mine")
        visitor.page.fill("form input", "1")
        visitor.page.evaluate(
            """() => {
              const box = document.querySelector("form input");
              box.form.requestSubmit();
              box.value = "12";
              box.dispatchEvent(new Event("input", { bubbles: true }));
            }"""
        )
        visitor.page.wait_for_selector("form input[value='1']")
        assert visitor.page.input_value("form input") == "12"


def test_two_pupils_on_one_phone_and_a_link_that_dies_silently(tab, tmp_path):
    store = Store(tmp_path / "rooms.sqlite")
    store.start(RoomState("lesson-2", "en", "some"))
    with serving("--class", "--data", tmp_path) as server:
        phone = tab()

        def join(words):
            phone.page.goto(f"{server.url}join/{store.open_room().code}")
            phone.page.get_by_text(words).click()
            phone.settle()

        join("Join in English")
        phone.page.fill("[name=answer]", "11/3")
        join("Add another pupil")
        assert phone.page.input_value("[name=answer]") == ""
        phone.page.add_init_script(HASTY)
        join("Go on as Green Dolphin")
        assert phone.page.input_value("[name=answer]") == "11/3"
        loads = loads_of(phone)
        phone.page.evaluate(
            """() => {
              const send = WebSocket.prototype.send;
              WebSocket.prototype.send = function () {
                [WebSocket.prototype.send, this.send] = [send, () => {}];
              };
            }"""
        )
        phone.page.fill("[name=answer]", "11/36")
        phone.page.click("form button")
        phone.sees("Your answer is saved")
        assert loads == []
        store.catch_up()
        assert [(e.pupil, e.value.given) for e in store.entries(1)] == [(1, ("11/36",))]
