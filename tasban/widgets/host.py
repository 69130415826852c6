"""The one widget behind every page. It carries a session's messages, and does nothing else."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import anywidget
import traitlets

from tasban.text import InputError, check_language
from tasban.views import assets
from tasban.views.protocol import Reply, read_request
from tasban.views.session import Session
from tasban.views.view import View

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Page(anywidget.AnyWidget):
    _esm = assets.script() + assets.joined(Path(__file__).with_name("host.js"))
    _css = assets.style()

    _frame = traitlets.Dict().tag(sync=True)
    """For a browser to show before it is answered. It is changed in place, and so never resent."""
    _id = traitlets.Unicode().tag(sync=True)
    lang = traitlets.Unicode("en")

    def __init__(self, view: View) -> None:
        self.session = Session(view)
        name = uuid4().hex
        super().__init__(
            model_id=name, _id=name, lang=view.lang, _frame=dict(vars(self.session.frame))
        )

    @property
    def figures(self) -> dict[str, "Figure"]:
        """Its charts, as plotly figures."""
        from plotly.graph_objects import Figure

        return {name: Figure(figure) for name, figure in self._figures().items()}

    def _figures(self) -> Mapping[str, Any]:
        return self.session.frame.figures

    @traitlets.validate("lang")
    def _known_language(self, proposal: Mapping[str, str]) -> str:
        return check_language(proposal["value"])

    @traitlets.observe("lang")
    def _language_set(self, change: Mapping[str, str]) -> None:
        if change["new"] != self.session.view.lang:
            self.session.view.lang = change["new"]
            self._redraw()

    def _redraw(self) -> None:
        self._send_reply(Reply("", self.session.redraw()))

    def _send_reply(self, reply: Reply) -> None:
        self._frame.update(vars(self.session.frame))
        self.send(reply.as_plain())

    def _follow_view(self) -> None:
        """Set the traits to what a browser has done."""
        self.lang = self.session.view.lang

    def set_state(self, sync_data: object) -> None:
        """Ignore the browser's attempts to set traits."""

    def _handle_msg(self, msg: Mapping[str, Any]) -> None:
        data = msg["content"]["data"]
        if data.get("method") != "custom":
            super()._handle_msg(msg)
            return
        if data.get("content") == "plotly":
            self.send("plotly", [assets.plotly_script().read_bytes()])
            return
        try:
            request = read_request(data.get("content"))
        except InputError:
            return
        self._send_reply(self.session.reply_to(request, b"".join((msg.get("buffers") or [])[:1])))
        self._follow_view()
