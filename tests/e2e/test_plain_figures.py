"""A user's plain plotly figure on a published page, in the oldest browsers that we name."""

import re

from browsing import PHONE, serving
from notebooks_of_users import write_notebook
from playwright.sync_api import expect

NEWER_THAN_SAFARI_15_4 = re.compile(r"\bstatic ?\{|[/\"'`(|]\(\?<[=!]")
"""A class's static block, and a lookbehind. One of either keeps a whole script from running."""
FIGURES = """
import ipywidgets as w, plotly.graph_objects as go
from tasban.widgets import Chart
def bars(count):
    return go.Figure(go.Bar(y=[1] * count))
bars(1).show()
hidden = w.Output()
with hidden:
    bars(2).show()
@w.interact(n=(3, 4))
def redraw(n=3):
    bars(n).show()
display(Chart(bars(10)))
w.Tab([w.Label("first"), hidden], titles=["One", "Two"])"""


def test_figures_are_drawn_with_one_plotly_and_no_script_that_safari_15_4_refuses(tab, tmp_path):
    write_notebook(tmp_path / "figures.ipynb", FIGURES)
    visitor, scripts = tab(PHONE), []
    page = visitor.page
    page.on("response", lambda reply: ".js" in reply.url and scripts.append(reply))
    with serving(tmp_path) as server:
        page.goto(f"{server.url}page/figures")
        bars = page.locator(".barlayer .point")
        expect(bars).to_have_count(1 + 2 + 3 + 10, timeout=120_000)
        page.locator(".noUi-handle").press("ArrowRight")
        expect(bars).to_have_count(1 + 2 + 4 + 10, timeout=60_000)
        page.get_by_text("Two", exact=True).click()
        page.wait_for_function(
            """() => [...document.querySelectorAll(".main-svg")]
                 .every((svg) => svg.clientWidth > 200 && svg.clientWidth <= innerWidth)"""
        )
        assert [reply.url for reply in scripts if NEWER_THAN_SAFARI_15_4.search(reply.text())] == []
        assert len([reply for reply in scripts if "plotly" in reply.url]) == 1
        assert not visitor.errors
