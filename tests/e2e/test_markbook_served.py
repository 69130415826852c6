"""The markbook behind a real server: who may open it, and a teacher's drag and drop."""

import contextlib
import json

import pytest
from at_home import homework
from browsing import PHONE, PROJECTOR, serving
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import WebSocketClosedError, websocket_connect
from visiting import Visitor, run_async

from tasban.app.markbook.books import Books
from tasban.text.files import as_xlsx

DROP = """texts => {
  const dataTransfer = new DataTransfer();
  texts.forEach((text, n) => dataTransfer.items.add(new File([text], `${n}.txt`)));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


async def link(visitor, **headers):
    address = f"ws{visitor.url[4:]}api/markbook"
    return await websocket_connect(HTTPRequest(address, headers=visitor._headers(headers)))


async def is_answered(socket):
    with contextlib.suppress(WebSocketClosedError):  # The refusal may have come already.
        await socket.write_message(json.dumps({"kind": "arrive"}))
    said = await socket.read_message()
    return said is not None and "Markbook" in said


async def gets_in(visitor, **headers):
    page = await visitor.fetch("markbook", headers=headers)
    socket = await link(visitor, **headers)
    assert (page.code == 200) == await is_answered(socket)
    socket.close()
    return page.code == 200


@run_async
async def test_only_the_teacher_opens_it_with_or_without_a_class(tmp_path):
    with serving("--data", tmp_path) as server:
        teacher, pupil = Visitor(server.url), Visitor(server.url, stranger=True)
        assert await gets_in(teacher)
        assert not await gets_in(pupil)
        with pytest.raises(HTTPClientError, match="403"):
            await link(teacher, Origin="http://elsewhere.test")
        await teacher.fetch("class", {})
        assert await gets_in(teacher)
        await teacher.open("teacher")
        await teacher.press("start", lesson="lesson-1", mode="paced", lang="en")
        code = teacher.frame.html.split('tb-code">')[1][:7]
        await pupil.join(code)
        assert not await gets_in(pupil)
        assert b"markbook" not in (await pupil.fetch("")).body
        assert "Traceback" not in server.output()


@run_async
async def test_its_socket_answers_pings_and_hangs_up_on_a_flood_of_them(tmp_path):
    with serving("--data", tmp_path) as server:
        teacher = Visitor(server.url)
        await teacher.fetch("markbook")
        socket = await link(teacher)
        replies = []
        while None not in replies and len(replies) < 10_000:
            with contextlib.suppress(WebSocketClosedError):
                for _n in range(40):
                    await socket.write_message("ping")
            for _n in range(40):
                replies.append(await socket.read_message())
                if replies[-1] is None:
                    break
        assert replies[:300] == ["pong"] * 300
        assert socket.close_code == 1008


def test_a_teacher_drops_hand_ins_on_the_page_and_sees_who_needs_help(tab, tmp_path):
    sent = [homework("سارا احمدي", 5, "fa", slips=[0]), homework("علی کریمی", 5, "fa", seed=2)]
    with serving("--data", tmp_path) as server:
        teacher = tab(PHONE)
        teacher.page.goto(f"{server.url}?lang=fa")
        teacher.page.get_by_text("دفتر نمره").click()
        teacher.submit("start", text="نهم ب")
        listing = teacher.page.locator('[data-do^="names:"]').get_attribute("data-do")
        teacher.submit(listing, text="سارا احمدی\nعلی کریمی\nرضا مرادی")
        teacher.tap("preview:add")
        teacher.page.evaluate(DROP, sent)
        teacher.sees("۲ تکلیف به «نهم ب» افزوده شد")
        teacher.sees("تحویل نشده")
        assert teacher.flaws() == []
        teacher.click(teacher.page.locator(".tb-ideas button"))
        teacher.page.reload()
        teacher.sees("نوشته است")
        assert "Traceback" not in server.output()


def drag_in(tab, target, path):
    """Drop a file from the disk through the browser's own input, as a mouse does."""
    target.scroll_into_view_if_needed()
    box, browser = target.bounding_box(), tab.context.new_cdp_session(tab.page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        event = {"type": kind, "x": box["x"] + 20, "y": box["y"] + 20, "data": data}
        browser.send("Input.dispatchDragEvent", event)


@pytest.mark.parametrize(("size", "lang"), [(PHONE, "fa"), (PROJECTOR, "en")])
def test_a_teacher_drops_a_class_list_and_confirms_it(tab, tmp_path, size, lang):
    rows = [["Family", "Given", "Father"], ["Rad", "Mina", "Ali"], ["راد", "امید", "علی"]]
    (path := tmp_path / "9B.xlsx").write_bytes(as_xlsx(rows))
    books = Books(tmp_path / "data" / "markbook")
    name = books.start("9B")
    with serving("--data", tmp_path / "data") as server:
        teacher = tab(size).open(f"{server.url}markbook?lang={lang}")
        drag_in(teacher, teacher.page.locator("[data-takes-drops] textarea"), path)
        teacher.tap("column:2", "column:1")
        assert teacher.flaws() == []
        teacher.tap("first:2")
        assert teacher.flaws() == []
        teacher.page.locator('[data-do="preview:add"]').dblclick()
        teacher.page.locator(".tb-marks").wait_for()
        books.catch_up()
        assert [pupil.name for pupil in books.classes[name].pupils] == ["Mina Rad", "امید راد"]
        assert "Traceback" not in server.output()
