"""What only a browser can show of the explorer: the first screen, taps on pictures, and motion."""

import pytest
from browsing import PHONE, PROJECTOR


def is_in_view(visitor, selector):
    box, size = visitor.page.locator(selector).first.bounding_box(), visitor.page.viewport_size
    return box["y"] >= -1 and box["y"] + box["height"] <= size["height"] + 1


@pytest.mark.parametrize("lang", ["en", "fa"])
def test_the_question_its_answer_and_its_picture_share_the_first_screen(site, tab, lang):
    visitor = tab()
    for size in (PHONE, PROJECTOR):
        visitor.page.set_viewport_size(size)
        visitor.open(f"{site.url}page/tasban?held=55&left=4&lang={lang}")
        for part in ("[data-do=real_dice]", ".tb-best", "[data-chart=payoff]"):
            assert is_in_view(visitor, part), part
    small = visitor.page.locator("[data-chart=next] text").first.bounding_box()["height"]
    visitor.tap("projector")
    assert (
        visitor.page.locator("[data-chart=next] text").first.bounding_box()["height"] > 1.25 * small
    )
    assert is_in_view(visitor, "[data-chart=payoff]")
    assert visitor.flaws() == []
    visitor.page.locator("[data-chart=payoff] .point").nth(2).scroll_into_view_if_needed()
    box = visitor.page.locator("[data-chart=payoff] .point").nth(2).bounding_box()
    visitor.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    visitor.page.wait_for_selector('[data-do="block:2"][aria-pressed=true]')


def test_seven_players_on_a_phone(site, tab):
    visitor = tab().open(f"{site.url}page/heckmeck?stacks=21,22,23,24,25,26,27")
    visitor.tap("real_dice")
    assert is_in_view(visitor, "[data-key=pad]")
    visitor.tap("fold:setup")
    visitor.page.locator(".tb-editing summary").first.click()
    assert is_in_view(visitor, ".tb-menu[open] > div")
    visitor.click(visitor.page.locator(".tb-menu[open] button").last)
    assert "27.28" in visitor.page.url


def test_a_hit_a_steal_and_a_bust_move_unless_motion_is_reduced(site, tab):
    visitor = tab()
    visitor.page.add_init_script(
        """const animate = Element.prototype.animate;
        window.moved = [];
        Element.prototype.animate = function (...given) {
          moved.push(this.closest("[data-seat]")?.dataset.seat);
          return animate.apply(this, given);
        };"""
    )
    for motion, address, move, seats in [
        ("no-preference", "tasban?held=55&left=0", "fire", ["2", "2"]),
        ("no-preference", "heckmeck?stacks=none,24&kept=WW44411&next=take", "steal:24", ["1"]),
        ("no-preference", "heckmeck?stacks=25,none&kept=55", "stop", ["1"]),
        ("reduce", "tasban?held=55&left=0", "fire", []),
    ]:
        visitor.page.emulate_media(reduced_motion=motion)
        visitor.open(f"{site.url}page/{address}").tap(f"play:{move}")
        assert visitor.page.evaluate("moved") == seats
    assert visitor.errors == []


def test_a_sliders_label_follows_the_drag(site, tab):
    visitor = tab().open(f"{site.url}page/strategy-lab")
    box = visitor.page.locator("[type=range]").first.bounding_box()
    visitor.page.mouse.move(box["x"] + box["width"] - 8, box["y"] + box["height"] / 2)
    visitor.page.mouse.down()
    visitor.page.mouse.move(box["x"] + 2, box["y"] + box["height"] / 2)
    visitor.sees("2 alike: reroll with 1+ dice")
    assert "rule=5" in visitor.page.url
