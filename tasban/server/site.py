"""What one server publishes, and to whom. A live class narrows this down."""

import ipaddress
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from tornado.web import RequestHandler

from tasban.games import GAMES
from tasban.notebooks import Notebook, Shelf
from tasban.server.pool import Limits, Pool

DEFAULT_PORT = 8866
_VISITOR_COOKIE = "tasban-visitor"
_PRIVATE_ENDINGS = (".localhost", ".local", ".lan", ".internal", ".home.arpa", ".test")


@dataclass(frozen=True)
class Options:
    mode: Literal["alone", "share", "class"] = "alone"
    folder: Path | None = None
    port: int | None = None
    browser: bool = True
    listen: str | None = None
    public_url: str | None = None
    """Where visitors reach us, if that is through a proxy. Its path is our prefix."""
    data: Path | None = None
    limits: Limits = field(default_factory=Limits)

    @property
    def base(self) -> str:
        return urlsplit(self.public_url or "").path.rstrip("/") + "/"


class Site:
    pool: Pool
    port: int

    def __init__(self, options: Options) -> None:
        self.options = options
        self.shelf = Shelf(options.folder)

    def knows_host(self, name: str) -> bool:
        """Whether a Host header can be ours. A public name that is not could be DNS rebinding."""
        try:
            ipaddress.ip_address(name.strip("[]"))
        except ValueError:
            public = urlsplit(self.options.public_url or "").hostname
            return name == public or "." not in name or name.endswith(_PRIVATE_ENDINGS)
        return True

    def remember(self, handler: RequestHandler, name: str, value: str) -> None:
        secure = handler.request.headers.get("X-Forwarded-Proto") == "https"
        handler.set_cookie(
            name,
            value,
            path=self.options.base,
            expires_days=180,
            httponly=True,
            samesite="Lax",
            secure=secure,
        )

    def welcome(self, handler: RequestHandler) -> None:
        """Give a new browser the cookie that its kernels are tied to."""
        if not handler.get_cookie(_VISITOR_COOKIE):
            self.remember(handler, _VISITOR_COOKIE, secrets.token_urlsafe(18))

    def visitor(self, handler: RequestHandler) -> str | None:
        """Who is asking, if they may have a kernel."""
        return handler.get_cookie(_VISITOR_COOKIE)

    def may_open(self, visitor: str | None, notebook: Notebook) -> bool:
        return bool(notebook.about.get("published", True))

    def may_print(self, handler: RequestHandler, *, answers: bool) -> bool:
        return True

    def credentials(self, visitor: str) -> Mapping[str, str]:
        """What a visitor's kernel is told about them."""
        return {}

    def preamble(self) -> str:
        """Code that every kernel runs before its notebook."""
        return ""

    def spares(self) -> Mapping[Notebook, int]:
        explorers = (self.shelf.find(name, "en") for name in GAMES)
        return {notebook: 1 for notebook in explorers if notebook}
