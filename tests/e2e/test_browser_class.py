"""A live class in a real browser, with what goes wrong in one."""

from browsing import PROJECTOR, serving
from notebooks_of_users import LESSON, write_notebook
from teaching import teaching

SLIDER = """
import ipywidgets as w
slider, label = w.IntSlider(3), w.Label("Three")
slider.observe(lambda change: setattr(label, "value", f"Moved to {change.new}"), "value")
w.VBox([slider, label])"""
ASK = "lesson.ask('q', 'How many faces?', 6, solution='The secret is six.')\nlesson"


def joined(phone, room):
    phone.page.goto(f"{room.server.url}join/{room.state.code}-{room.state.key}")
    phone.page.get_by_text("Join in English").click()
    phone.settle()
    return phone


def test_a_dead_room_costs_no_reload_tap_or_typing_and_a_file_gets_through(tab, tmp_path):
    with teaching(tmp_path, lesson="lesson-8", step="ours") as room:
        phone, requests = joined(tab(), room), []
        phone.tap("source:ours:tally")
        phone.page.on("request", lambda request: requests.append(request.url))
        phone.page.fill("[name=count0]", "7")
        (process,) = room.processes()
        process.suspend()
        phone.page.click("form button")
        process.kill()
        phone.page.wait_for_selector("[data-key=tally1]")
        phone.tap("source:ours:file")
        file = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"556123\n111166"}
        phone.page.set_input_files("[type=file]", file)
        phone.sees("Add these 12 dice")
        phone.page.set_input_files("[type=file]", file | {"buffer": b"1" * 6_000_000})
        phone.sees("limit of 5 MB")
        assert [url for url in requests if "plotly" not in url] == []
        assert phone.page.is_hidden("#tasban-status")
        assert phone.flaws() == []


def test_other_widgets_get_a_kernel_within_the_cap_and_it_holds_no_answer(tab, tmp_path):
    write_notebook(tmp_path / "mine.ipynb", LESSON, ASK, SLIDER)
    with teaching(tmp_path, tmp_path, "--max-kernels", 1, lesson="mine", step="q") as room:
        first, frames = tab(), []
        first.page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f))
        )
        joined(first, room).page.locator(".noUi-handle").press("ArrowRight")
        first.sees("Moved to 4")
        lesson, slider = (
            first.page.locator(s).bounding_box() for s in (".tb-lesson", ".noUi-handle")
        )
        assert lesson["y"] < slider["y"]
        second = joined(tab(), room)
        second.sees("when there is space")
        for phone in (first, second):
            phone.submit("answer:q", answer="6")
            phone.sees("Your answer is saved")
        assert "secret" not in str(frames)
        assert str(frames).count("anywidget") == 0
        assert len(room.processes("launch")) == 1


def test_from_the_home_page_to_an_explorer_and_back_to_the_lesson(tab, tmp_path):
    with serving("--data", tmp_path) as server:
        desk, phone = tab(PROJECTOR), tab()
        desk.page.goto(server.url)
        desk.page.get_by_text("Start a class").dblclick()
        desk.submit("start")
        phone.page.goto(server.url)
        phone.page.fill("[name=code]", desk.page.inner_text(".tb-code"))
        phone.page.get_by_text("Join in English").dblclick()
        desk.sees("1 pupil is here")
        desk.tap("fold:vote", "explorers:1", "fold:pupils")
        assert desk.flaws() == []
        phone.page.click("a[href*=heckmeck]")
        phone.tap("play:roll")
        desk.tap("move:guess")
        phone.sees("Lock my prediction")
        assert "Traceback" not in server.output()
