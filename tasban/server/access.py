"""Who may see what, once the server listens beyond this computer."""

import secrets
from pathlib import Path

from tornado.web import RequestHandler

from tasban.classroom import addresses
from tasban.server.site import Options, Site
from tasban.text import tidy

_TEACHER_COOKIE = "tasban-teacher"
_MOST_REMEMBERED = 5000
_SECRET_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def _read_secret(path: Path) -> str:
    """Made once and kept, so that the teacher stays signed in over a restart."""
    if not path.exists() or len(path.read_text().strip()) < 12:
        path.touch(mode=0o600)
        path.write_text(
            "-".join(
                "".join(secrets.choice(_SECRET_LETTERS) for _n in range(4)) for _group in range(4)
            )
        )
    return path.read_text().strip()


class SharedSite(Site):
    """Anyone may open the pages. Plans and keys need the teacher's secret."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.data = options.data_folder
        self.data.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.secret = _read_secret(self.data / "teacher-secret")
        self.reached_by: set[str] = set()
        """Other devices that have made a request."""

    @property
    def urls(self) -> list[str]:
        return list(addresses.urls(self.port, self.options.listen, self.options.public_url))

    def address_of(self, handler: RequestHandler) -> str:
        peer = str(handler.request.remote_ip)
        forwarded = handler.request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
        # Only a proxy on this computer is believed about whom it forwards.
        return (
            forwarded
            if self.options.public_url and peer in ("127.0.0.1", "::1") and forwarded
            else peer
        )

    def saw(self, handler: RequestHandler) -> None:
        address = self.address_of(handler)
        if (
            address not in ("127.0.0.1", "::1", handler.request.host_name)
            and len(self.reached_by) < _MOST_REMEMBERED
        ):
            self.reached_by.add(address)

    def is_secret(self, typed: str) -> bool:
        """It is far too long to guess, so wrong tries are free, and lock nobody out."""
        given, wanted = (tidy(text).replace("-", "").encode() for text in (typed, self.secret))
        return secrets.compare_digest(given, wanted)

    def sign_in(self, handler: RequestHandler) -> None:
        self.remember(handler, _TEACHER_COOKIE, self.secret, days=None)

    def is_teacher(self, handler: RequestHandler) -> bool:
        return secrets.compare_digest(
            (handler.get_cookie(_TEACHER_COOKIE) or "").encode(), self.secret.encode()
        )

    def may_start_class(self, handler: RequestHandler) -> bool:
        return self.is_teacher(handler)

    def may_print(self, handler: RequestHandler, *, answers: bool) -> bool:
        return not answers or self.is_teacher(handler)
