"""Who may see what, once the server listens beyond this computer."""

import contextlib
import secrets
from collections.abc import Mapping
from pathlib import Path

from platformdirs import user_data_path
from tornado.web import RequestHandler

from tasban.classroom import addresses
from tasban.classroom.school import PAGES, School, open_store
from tasban.classroom.store import Pupil, RoomState
from tasban.games import GAMES
from tasban.notebooks import Notebook, Shelf
from tasban.server.rate_limit import RateLimit
from tasban.server.site import Options, Site
from tasban.text import InputError, _

TEACHER = "teacher"
_TEACHER_COOKIE, _PUPILS_COOKIE = "tasban-teacher", "tasban-pupils"
_MOST_ON_ONE_DEVICE, _MOST_REMEMBERED = 8, 5000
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
        self.data = options.data or user_data_path("tasban", appauthor=False)
        self.data.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.secret = _read_secret(self.data / "teacher-secret")
        self.reached_by: set[str] = set()
        """Other devices that have made a request."""
        self._guesses: dict[str, RateLimit] = {}

    @property
    def urls(self) -> list[str]:
        return addresses.urls(self.port, self.options.listen, self.options.public_url)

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

    def guess(self, handler: RequestHandler, typed: str, wanted: str) -> bool:
        """Whether a code or a secret is right. Many wrong ones make an address wait."""
        if len(self._guesses) > _MOST_REMEMBERED:
            self._guesses = {key: a for key, a in self._guesses.items() if a.left < a.burst}
        # A whole class can share one address, and some of them will mistype.
        limit = self._guesses.setdefault(
            self.address_of(handler), RateLimit(burst=20, per_second=0.2)
        )
        if limit.left < 1:
            handler.set_status(429)
            raise InputError(_("Too many wrong tries. Wait a few seconds, and try again."))
        right = bool(wanted) and secrets.compare_digest(typed.encode(), wanted.encode())
        return right or not limit.spend()

    def sign_in(self, handler: RequestHandler) -> None:
        self.remember(handler, _TEACHER_COOKIE, self.secret, days=None)

    def is_teacher(self, handler: RequestHandler) -> bool:
        return secrets.compare_digest(
            (handler.get_cookie(_TEACHER_COOKIE) or "").encode(), self.secret.encode()
        )

    def may_print(self, handler: RequestHandler, *, answers: bool) -> bool:
        return not answers or self.is_teacher(handler)


class ClassSite(SharedSite):
    """A kernel goes only to the teacher, or to a pupil of the open room."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.shelf = Shelf(options.folder, PAGES)
        self.store = open_store(self.data / "rooms.sqlite", self.shelf)
        self._joined_by: dict[tuple[int, str], str] = {}

    def join(self, room: RoomState, ticket: str) -> Pupil:
        """A form that is sent twice, as by a double tap, has one ticket and makes one pupil."""
        token = self._joined_by.get((room.id, ticket)) if ticket else None
        pupil = (token and self.store.pupil(token)) or self.store.join(room.id)
        self._joined_by[room.id, ticket] = str(pupil.token)
        return pupil

    def on_device(self, handler: RequestHandler) -> list[Pupil]:
        """The pupils of any room who have joined from this browser, the present one first."""
        tokens = (handler.get_cookie(_PUPILS_COOKIE) or "").split(".")[:_MOST_ON_ONE_DEVICE]
        return [pupil for token in tokens if (pupil := self.store.pupil(token))]

    def in_room(self, handler: RequestHandler) -> list[Pupil]:
        room = self.store.open_room()
        return [pupil for pupil in self.on_device(handler) if room and pupil.room == room.id]

    def remember_pupil(self, handler: RequestHandler, pupil: Pupil) -> None:
        tokens = dict.fromkeys(str(p.token) for p in [pupil, *self.on_device(handler)])
        self.remember(handler, _PUPILS_COOKIE, ".".join([*tokens][:_MOST_ON_ONE_DEVICE]))

    def visitor(self, handler: RequestHandler, notebook: Notebook) -> str | None:
        names = [str(pupil.id) for pupil in self.in_room(handler)[:1]]
        if self.is_teacher(handler):
            names.append(TEACHER)
        return next((name for name in names if self.may_open(name, notebook)), None)

    def may_open(self, visitor: str | None, notebook: Notebook) -> bool:
        if visitor in (None, TEACHER):
            return visitor == TEACHER and super().may_open(visitor, notebook)
        room, pupil = self.store.open_room(), self.store.pupil(int(visitor or 0))
        if not room or not pupil or pupil.room != room.id:
            return False
        return notebook.name == room.lesson or (
            room.explorers and notebook.name.removesuffix("-rules") in GAMES
        )

    def may_print(self, handler: RequestHandler, *, answers: bool) -> bool:
        return self.is_teacher(handler)  # A worksheet's later questions give earlier answers away.

    def kernels_for(self, visitor: str) -> int:
        return 8 if visitor == TEACHER else 2

    def credentials(self, visitor: str) -> Mapping[str, str]:
        return {TEACHER: "yes"} if visitor == TEACHER else {"pupil": visitor}

    def environment(self) -> Mapping[str, str]:
        address = self.port, self.options.listen, self.options.public_url
        return School(self.store, self.shelf, *address).as_environment()

    def spares(self) -> Mapping[Notebook, int]:
        room = self.store.open_room()
        notebook = room and self.shelf.find(room.lesson, room.lang)
        if not room or not notebook:
            return {}
        served = len({k.owner for k in self.pool.kernels if k.owner not in (None, TEACHER)})
        self._report(room, served + sum(bool(kernel.id) for kernel in self.pool.spare(notebook)))
        return {notebook: max(1, room.size - served)}

    def _report(self, room: RoomState, ready: int) -> None:
        is_full = len(self.pool.kernels) >= self.options.limits.kernels and all(
            k.id for k in self.pool.kernels
        )
        ready = room.size if is_full else min(ready, room.size)
        if ready != room.ready:
            with contextlib.suppress(InputError):  # A full disk is told to those who write answers.
                self.store.change(room.id, ready=ready)


def site_for(options: Options) -> Site:
    return {"alone": Site, "share": SharedSite, "class": ClassSite}[options.mode](options)
