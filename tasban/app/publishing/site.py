"""What one server publishes, and to whom. A live class narrows this down."""

import asyncio
import ipaddress
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import quote, urlsplit

from platformdirs import user_data_path
from tornado.web import RequestHandler

from tasban.app.classroom.state import RoomState
from tasban.app.publishing import left_open
from tasban.app.publishing.pool import Kernel, Limits, Pool
from tasban.app.publishing.secret import load_secret
from tasban.app.publishing.worker import Worker
from tasban.engine.games import GAMES
from tasban.notebooks import Notebook, Shelf
from tasban.text import normalise

_VISITOR_COOKIE = "tasban-visitor"
_TEACHER_COOKIE = "tasban-teacher"
PUPILS_COOKIE, MOST_IN_COOKIE = "tasban-pupils", 8
_PRIVATE_ENDINGS = (".localhost", ".local", ".lan", ".internal", ".home.arpa", ".test")


@dataclass(frozen=True)
class Options:
    """How `tasban serve` was asked to run."""

    mode: Literal["alone", "share", "class"] = "alone"
    folder: Path | None = None
    port: int | None = None
    browser: bool = True
    listen: str | None = None
    public_url: str | None = None
    """Where visitors reach us, if that is through a proxy. Its path is our prefix."""
    hub: bool = False
    data: Path | None = None
    limits: Limits = field(default_factory=Limits)

    @property
    def base(self) -> str:
        """The path that every address of the server begins with. It ends with "/"."""
        return urlsplit(self.public_url or "").path.rstrip("/") + "/"

    @property
    def data_folder(self) -> Path:
        return (self.data or user_data_path("tasban", appauthor=False)).resolve()


class Site:
    """The rules of a server for one computer. Subclasses narrow them for a network.

    Anyone who can reach it may open its pages and sheets. The teacher has a secret.
    """

    pool: Pool
    worker: Worker
    port: int

    def __init__(self, options: Options) -> None:
        self.options = options
        self.shelf = Shelf(options.folder, stale_seconds=1 if options.mode == "class" else 0)
        self.data = options.data_folder
        self.secret = load_secret(self.data)
        self.left_open: left_open.LeftOpen | None = None
        """The room that waits to be resumed. A server that holds a class has none."""

    async def start(self) -> None:
        """Get ready for visitors, once the port is known."""
        self.left_open = await asyncio.to_thread(left_open.find, self.data)

    async def stop(self) -> None:
        """End what `start` began."""

    @property
    def class_in_progress(self) -> RoomState | None:
        """The open room, whether its class runs or waits to be resumed."""
        return self.left_open.room if self.left_open else None

    def tokens(self, handler: RequestHandler) -> list[str]:
        """Return the tokens of all pupils who have joined from this browser, latest first."""
        return (handler.get_cookie(PUPILS_COOKIE) or "").split(".")[:MOST_IN_COOKIE]

    def is_waiting_pupil(self, handler: RequestHandler) -> bool:
        """Return whether a browser has a place in the room that waits to be resumed."""
        return bool(self.left_open and self.left_open.tokens.intersection(self.tokens(handler)))

    def knows_host(self, name: str) -> bool:
        """Return whether a Host header can be ours. Any other name could be DNS rebinding."""
        try:
            ipaddress.ip_address(name.strip("[]"))
        except ValueError:
            public = urlsplit(self.options.public_url or "").hostname
            return name == public or "." not in name or name.endswith(_PRIVATE_ENDINGS)
        return True

    def remember(
        self, handler: RequestHandler, name: str, value: str, days: int | None = 180
    ) -> None:
        """Set a cookie that no script can read. With `days=None` it ends with the browser."""
        secure = handler.request.headers.get("X-Forwarded-Proto", "").startswith("https")
        handler.set_cookie(
            name,
            value,
            path=self.options.base,
            expires_days=days,
            httponly=True,
            samesite="Lax",
            secure=secure,
        )

    def device(self, handler: RequestHandler) -> str:
        """Return the name that `welcome` gave a browser, or "" if it has none."""
        return (handler.get_cookie(_VISITOR_COOKIE) or "")[:40]

    def welcome(self, handler: RequestHandler) -> str:
        """Give a new browser the name that its kernels and its pupils are tied to."""
        if not (name := self.device(handler)):
            self.remember(handler, _VISITOR_COOKIE, name := secrets.token_urlsafe(18))
        return name

    def visitor(self, handler: RequestHandler, notebook: Notebook) -> str | None:
        """Return who is asking, if they may have a kernel for this notebook."""
        return self.device(handler) or None

    def owns(self, handler: RequestHandler, kernel: Kernel) -> bool:
        """Return whether a kernel was claimed by the browser that asks."""
        return kernel.owner == self.device(handler)

    def kernel_of(self, handler: RequestHandler, kernel_id: str) -> Kernel | None:
        """Return the kernel with an id, if it belongs to the browser that asks."""
        claimed = (k for k in self.pool.kernels if k.id == kernel_id and k.owner)
        return next((kernel for kernel in claimed if self.owns(handler, kernel)), None)

    def kernels_for(self, visitor: str) -> int:
        """Return how many kernels a visitor may hold at once."""
        return 4

    def saw(self, handler: RequestHandler) -> None:
        """Note a request that came through."""

    def may_open(self, visitor: str | None, notebook: Notebook) -> bool:
        """Return whether a visitor may have, or keep, a kernel for a notebook."""
        return True

    def may_read(self, handler: RequestHandler, notebook: Notebook) -> bool:
        """Return whether a browser may see a notebook's page, with a kernel or without."""
        return True

    def may_draw_ahead(self, notebook: Notebook) -> bool:
        """Return whether a notebook's view may be drawn for whoever may have its kernel."""
        return True

    def _is_at_this_computer(self, handler: RequestHandler) -> bool:
        """Return whether a request came from this computer itself, and not through a proxy."""
        request = handler.request
        is_forwarded = self.options.public_url or "X-Forwarded-For" in request.headers
        return request.remote_ip in ("127.0.0.1", "::1") and not is_forwarded

    def is_secret(self, typed: str) -> bool:
        """Check a typed secret. It is too long to guess, so wrong tries lock nobody out."""
        given, wanted = (normalise(text).replace("-", "").encode() for text in (typed, self.secret))
        return secrets.compare_digest(given, wanted)

    def sign_in(self, handler: RequestHandler) -> None:
        """Make a browser the teacher's, until it is closed."""
        self.remember(handler, _TEACHER_COOKIE, quote(self.secret), days=None)

    def is_teacher(self, handler: RequestHandler) -> bool:
        """Return whether a browser has signed in. Being on this computer is not enough."""
        cookie = handler.get_cookie(_TEACHER_COOKIE) or ""
        return secrets.compare_digest(cookie.encode(), quote(self.secret).encode())

    def may_edit(self, handler: RequestHandler) -> bool:
        """Return whether a browser is the teacher's, on this computer.

        JupyterLab runs any code, so no host name will do that another computer could answer to.
        """
        is_by_loopback = handler.request.host_name in ("127.0.0.1", "localhost", "[::1]")
        is_here = is_by_loopback and self._is_at_this_computer(handler)
        return bool(self.shelf.own) and is_here and self.is_teacher(handler)

    def may_print(self, handler: RequestHandler, *, answers: bool) -> bool:
        """Return whether a browser may have a lesson's sheet, with or without `answers`."""
        return True

    def environment(self, notebook: Notebook) -> Mapping[str, str]:
        """Return the variables that tell a notebook's kernel about this server."""
        return {}

    async def tend(self) -> None:
        """Drop the kernels that their owners may no longer have, and warm spare ones."""
        for kernel in [k for k in self.pool.kernels if k.owner]:
            if not self.may_open(kernel.owner, kernel.notebook):
                self.pool.drop(kernel)
        await self.pool.tend(self.spares())

    def spares(self) -> Mapping[Notebook, int]:
        """Return how many kernels to keep warm for each notebook."""
        explorers = (self.shelf.find(name, "en") for name in GAMES)
        return {notebook: 1 for notebook in explorers if notebook}
