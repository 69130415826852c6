"""Which messages may pass between a visitor and their kernel."""

import json
from typing import Any

from jupyter_server.services.kernels.connection.base import (
    deserialize_msg_from_ws_v1,
    serialize_msg_to_ws_v1,
)

from tasban.app.publishing import troubles
from tasban.notebooks import Notebook

PROTOCOL = "v1.kernel.websocket.jupyter.org"
MOST_BYTES = 5_300_000
"""The longest message, which is just above the largest upload."""
MOST_TEXT_BYTES = 1_200_000

_INWARD = ("kernel_info_request", "comm_info_request", "comm_open", "comm_msg")
_OUTWARD = ("kernel_info_reply", "comm_info_reply", "status", "comm_open", "comm_msg", "comm_close")
_OUTPUTS = ("stream", "display_data", "execute_result", "error", "clear_output")


def admitted(raw: str | bytes) -> bytes | None:
    """Return a visitor's message as its kernel may have it, or None if it is for no widget."""
    # The first number counts the parts, and the library's reader would believe any.
    if not isinstance(raw, bytes) or not 6 <= int.from_bytes(raw[:8], "little") <= 40:
        return None
    try:
        channel, (header, _parent, _metadata, content, *buffers) = deserialize_msg_from_ws_v1(raw)
        if len(header) + len(content) > MOST_TEXT_BYTES:
            return None
        head, body = json.loads(header), json.loads(content)
        kind = head["msg_type"]
        if channel != "shell" or kind not in _INWARD:
            return None
        if kind == "comm_open" and body["target_name"] != "jupyter.widget.control":
            return None
        head = {key: str(head[key]) for key in ("msg_id", "msg_type", "session", "version")}
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    metadata = {"version": "1.0.0"}
    parts = [json.dumps(part).encode() for part in (head, {}, metadata)]
    return bytes(serialize_msg_to_ws_v1([*parts, content, *buffers], channel))


class Outward:
    """Passes a kernel's widget messages, and what it prints or displays into an Output widget."""

    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook
        self._capturing: dict[str, object] = {}
        """For each Output widget that is open, the request whose outputs it takes."""

    def passed(self, raw: bytes) -> bytes | None:
        """Return a kernel's message as its visitor may have it, or None if they may not."""
        channel, (header, parent, metadata, content, *_buffers) = deserialize_msg_from_ws_v1(raw)
        head = json.loads(header)
        kind = head["msg_type"]
        if kind == "comm_msg" and b'"msg_id"' in content:
            self._note_capture(json.loads(content))
        if kind not in _OUTPUTS:
            return raw if kind in _OUTWARD else None
        is_captured = json.loads(parent).get("msg_id") in self._capturing.values()
        if not is_captured and kind != "error":
            return None
        shown = troubles.for_visitors(self._notebook, kind, json.loads(content))
        if not shown or not is_captured:
            return None
        shown_kind, shown_content = shown
        header = json.dumps(head | {"msg_type": shown_kind}).encode()
        content = json.dumps(shown_content).encode()
        return bytes(serialize_msg_to_ws_v1([header, parent, metadata, content], channel))

    def _note_capture(self, content: dict[str, Any]) -> None:
        """Note that an Output widget starts or stops taking a request's outputs."""
        match content:
            case {"comm_id": widget, "data": {"method": "update", "state": {"msg_id": request}}}:
                if request:
                    self._capturing[widget] = request
                else:
                    self._capturing.pop(widget, None)
