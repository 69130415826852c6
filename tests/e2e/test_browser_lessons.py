"""A lesson's picture under a real finger."""

from browsing import PROJECTOR


def test_a_picture_follows_a_drag_and_an_explanation_outlasts_a_reload(site, tab):
    teacher = tab(PROJECTOR).open(f"{site.url}page/lesson-5")
    page = teacher.page
    teacher.tap("projector")
    while not (slider := page.locator("[type=range]")).count():
        teacher.click(page.locator('[data-do^="step:"]').last)
    teacher.tap("projector", "set:rare:given:3")
    box = slider.bounding_box()
    x, y = box["x"] + box["width"] * 19.3 / 49, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], y, steps=8)
    teacher.sees("Ill: 500 of 1,000")  # The button is still down.
    page.mouse.move(x, y, steps=8)
    page.mouse.up()
    teacher.sees("Ill: 200 of 1,000")
    teacher.settle()
    assert slider.input_value() == "19"
    assert teacher.flaws() == []
    teacher.tap("step:why")
    page.fill("textarea", "Most are\nhealthy")
    page.reload()
    teacher.settle()
    assert page.input_value("textarea") == "Most are\nhealthy"
    teacher.submit("explain:why")
    teacher.sees("One good answer")
