"""Which messages may pass between a visitor and their kernel."""

import json

from jupyter_server.services.kernels.connection.base import (
    deserialize_msg_from_ws_v1,
    serialize_msg_to_ws_v1,
)

PROTOCOL = "v1.kernel.websocket.jupyter.org"
MOST_BYTES = 5_300_000
"""Just above the largest upload."""
MOST_TEXT_BYTES = 1_200_000

_INWARD = ("kernel_info_request", "comm_info_request", "comm_open", "comm_msg")
OUTWARD = frozenset(
    {"kernel_info_reply", "comm_info_reply", "status", "comm_open", "comm_msg", "comm_close"}
    | {"display_data", "update_display_data", "clear_output"}
)


def admitted(raw: str | bytes) -> bytes | None:
    """A visitor's message; None if it is no widget's business."""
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
