"""A page that loses its link reloads itself, but never while its reader is on the way elsewhere."""

import pytest
from browsing import free_port, serving

WAYS_TO_LEAVE = {
    "home": "document.querySelector('a.tb-served[href^=\"/?\"]').click()",
    "rules": "document.querySelector('a[href*=\"tasban-rules\"]').click()",
    "address bar": "location.href = '/?lang=fa'",
}
LIKE_AN_IPHONE = """
addEventListener("beforeunload", (event) => event.stopImmediatePropagation(), true);
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    addEventListener("click", () => this.close());
  }
};"""
"""No page hears `beforeunload`, and the link is lost just as something is tapped."""


def leave_slowly(visitor, script):
    """Leave for a page that is slow to answer, and return every page that was asked for."""
    page, asked = visitor.page, []
    page.route("**/*", lambda r: asked.append(r) if is_a_page(r) else r.fallback())
    page.evaluate(f"setTimeout(() => {{ {script} }})")
    # After each ping the page reloads or pings again, so a second one shows that it held back.
    for _ping in range(2):
        page.wait_for_event("requestfinished", lambda request: request.url.endswith("api/ping"))
    return asked


def is_a_page(route):
    return route.request.is_navigation_request()


@pytest.mark.parametrize(
    ("way", "browser_script"),
    [*((way, "") for way in WAYS_TO_LEAVE), ("home", LIKE_AN_IPHONE)],
    ids=[*WAYS_TO_LEAVE, "home on an iPhone"],
)
def test_a_slow_next_page_is_waited_for(site, tab, way, browser_script):
    visitor = tab()
    visitor.page.add_init_script(browser_script)
    visitor.open(f"{site.url}page/tasban")
    (next_page,) = leave_slowly(visitor, WAYS_TO_LEAVE[way])
    address = next_page.request.url
    next_page.fallback()
    visitor.page.wait_for_url(address)


def test_a_reader_who_stays_after_all_gets_the_link_back_and_loses_no_tap(site, tab):
    visitor = tab().open(f"{site.url}page/tasban")
    (next_page,) = leave_slowly(visitor, WAYS_TO_LEAVE["home"])
    next_page.fulfill(status=204)  # As with a download or the Stop button, the old page stays.
    visitor.page.unroute("**/*")
    visitor.page.click('[data-do="play:roll"]')
    visitor.page.wait_for_url("**roll=**")


def test_a_link_to_a_new_tab_is_not_leaving(tab):
    flags = ["--port", free_port()]
    with serving(*flags) as server:
        visitor = tab().open(f"{server.url}page/tasban")
        visitor.page.get_by_role("link", name="Home").click(modifiers=["ControlOrMeta"])
    visitor.sees("Reconnecting")
