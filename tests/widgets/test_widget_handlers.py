"""Whatever a widget's handler raises, the page gets its reply and the kernel goes on."""

import sys

import pytest
from jupyter_client.manager import start_new_kernel

import tasban
from tasban.labs import todo

BUTTON = """
import ipywidgets, sys
button = ipywidgets.Button()
button.on_click(lambda _button: {call})
print(button.model_id, end="")"""


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("fail", "notice"),
    [
        (lambda: todo("5.1"), "This cell waits for exercise 5.1."),
        (sys.exit, "Something went wrong"),
        (interrupt, "Something went wrong"),
    ],
)
def test_a_page_is_answered(fail, notice):
    page, sent = tasban.strategy_lab("game=heckmeck", lambda _position: fail()), []
    page.send = sent.append
    while page.session.frame.wake == 0:
        request = {"kind": "wake", "id": "asked"}
        page._handle_msg({"content": {"data": {"method": "custom", "content": request}}})
    assert sent[-1]["id"] == "asked"
    assert notice in sent[-1]["frame"]["html"]


@pytest.fixture
def client():
    manager, started = start_new_kernel(startup_timeout=120)
    yield started
    started.stop_channels()
    manager.shutdown_kernel(now=True)


def printed_by(client, code):
    outputs = []
    client.execute_interactive(code, timeout=120, output_hook=outputs.append)
    return "".join(output["content"].get("text", "") for output in outputs)


@pytest.mark.parametrize(
    ("opening", "call", "error"),
    [
        ("from tasban.labs import todo", "todo('6.1')", "NotDone"),
        ("import tasban; tasban.rules()", "sys.exit()", "SystemExit"),
    ],
)
def test_a_kernel_shows_the_error_of_a_users_own_button_and_goes_on(client, opening, call, error):
    printed_by(client, opening)
    button = printed_by(client, BUTTON.format(call=call))
    click = {"comm_id": button, "data": {"method": "custom", "content": {"event": "click"}}}
    client.shell_channel.send(client.session.msg("comm_msg", click))
    shown = []
    while not shown or shown[-1].get("execution_state") != "idle":
        shown.append(client.get_iopub_msg(timeout=120)["content"])
    assert [content["ename"] for content in shown if "ename" in content] == [error]
    assert printed_by(client, "print(6 * 7, end='')") == "42"
