"""The teacher's page for saving a backup and restoring one. Files pass in pieces, both ways."""

import asyncio
import contextlib
import shutil
import tempfile
from datetime import date
from functools import partial
from pathlib import Path
from typing import IO
from urllib.parse import quote

from tornado.http1connection import HTTP1Connection
from tornado.iostream import StreamClosedError
from tornado.web import HTTPError, stream_request_body

from tasban.app.backup import checking, restoring, saving
from tasban.app.classroom import durable
from tasban.app.classroom.database import UnreadableRoomsError
from tasban.app.publishing.assets import OURS
from tasban.app.publishing.web import TeacherHandler
from tasban.notebooks import my_lessons
from tasban.text import InputError, _
from tasban.text.dates import date_and_time
from tasban.ui.assets import joined
from tasban.ui.markup import Child, Raw, el

_TITLE = _("Backup")
_PIECE_BYTES = 256 * 1024
_SECONDS_FOR_AN_UPLOAD = 3600


class _ForTheTeacher(TeacherHandler):
    @property
    def folders(self) -> saving.Folders:
        """The folders that a backup is made from: the server's data, and the teacher's lessons."""
        return saving.Folders(self.site.options.data_folder, self.site.shelf.own or my_lessons())

    def set_aside_backup(self, name: str) -> Path | None:
        """Return the backup of that name which an earlier restore set aside, if there is one."""
        backups = restoring.set_aside_backups(self.folders)
        return next((path for path in backups if path.name == name), None)


class BackupPage(_ForTheTeacher):
    def _saving(self) -> Child:
        """Draw the card that downloads a backup."""
        download = el("a.tb-link.tb-primary", _("Save a backup"), href=self.link("backup/file"))
        return el(
            "section.tb-card",
            el("h2", _("Save a backup")),
            el(
                "p",
                _(
                    "One file holds your rooms, your markbook and your own lessons. It has pupils' "
                    "names and marks, so keep it somewhere private, away from this computer."
                ),
            ),
            el("div", download),
            el("p.tb-small", _("With many rooms, the download takes a while to start.")),
        )

    def _restoring(self) -> Child:
        """Draw the card that uploads a backup. static/backup.js reads its data attributes."""
        picker = el("input", type="file", name="file", style="max-width:100%")
        return el(
            "form.tb-card",
            el("h2", _("Restore a backup")),
            el("p", _("Tasban checks the file, and shows what it holds before anything changes.")),
            el("label.tb-column", el("span", _("The backup's file")), picker),
            el("div.tb-column", role="status"),
            id="restore",
            data_check=self.link("api/backup/check"),
            data_restore=self.link("api/backup/restore"),
            data_checking=_("Checking the file…"),
            data_restoring=_("Restoring…"),
            data_lost=_("Tasban did not answer. Check that it is still running, and try again."),
        )

    def _set_aside(self) -> Child:
        """Draw the list of backups that restores have set aside, each to save or delete."""

        def row(path: Path) -> Child:
            address = f"{self.link('backup/file')}&name={quote(path.name)}"
            return el(
                "form.tb-row",
                el("span", date_and_time(path.stat().st_mtime, self.lang)),
                el("a.tb-link", _("Save this backup"), href=address),
                el("button", _("Delete this backup"), name="delete", value=path.name),
                method="post",
                data_confirm=_("This backup cannot be brought back. Go on?"),
            )

        backups = restoring.set_aside_backups(self.folders)
        explanation = _(
            "Each of these is a backup of what a restore replaced. To go back, save it and restore "
            "it. It keeps its names and marks until you delete it here."
        )
        return bool(backups) and el(
            "section.tb-card", el("h2", _("Set aside")), el("p", explanation), map(row, backups)
        )

    def get(self) -> None:
        restored = _("The backup is restored. What it replaced is set aside below.")
        body = [
            self.header(_TITLE, "backup"),
            "restored" in self.request.arguments and el("p.tb-verdict", restored, role="status"),
            el("div.tb-pair", self._saving(), self._restoring()),
            self._set_aside(),
            el("script", Raw(joined(OURS / "backup.js"))),
        ]
        self.show(_TITLE, body)

    def post(self) -> None:
        """Delete the set-aside backup that the form names."""
        if path := self.set_aside_backup(self.get_body_argument("delete", "")):
            with durable.explaining_failure(path):
                durable.delete(path)
        self.redirect(self.link("backup"), status=303)


class DownloadHandler(_ForTheTeacher):
    async def get(self) -> None:
        """Send the set-aside backup that the address names, or else make a new one and send it."""
        if name := self.get_query_argument("name", ""):
            if not (path := self.set_aside_backup(name)):
                raise HTTPError(404)
            with path.open("rb") as file:
                await self._send(file, name)
            return
        try:
            # Made whole before it is sent, so that a failure is a message and not half a file.
            with tempfile.TemporaryFile(dir=self.folders.data) as file:
                await self.services.markbook.in_turn(partial(saving.save, self.folders, file))
                await self._send(file, f"backup-{date.today()}{saving.ENDING}")
        except UnreadableRoomsError as error:
            folder = el("bdi", f" ({self.folders.data})")
            raise InputError(el("span", error.words, folder)) from error
        except OSError as error:
            words = _(
                "The backup could not be made: {reason} ({name}).",
                reason=str(error.strerror),
                name=str(error.filename or self.folders.data),
            )
            raise InputError(words) from error

    async def _send(self, file: IO[bytes], name: str) -> None:
        """Send an open file as a download, in pieces, so that it is never all in memory."""
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Content-Disposition", f"attachment; filename*=UTF-8''{quote(name)}")
        self.set_header("Content-Length", file.seek(0, 2))
        file.seek(0)
        with contextlib.suppress(StreamClosedError):  # The teacher has cancelled the download.
            while piece := await asyncio.to_thread(file.read, _PIECE_BYTES):
                self.write(piece)
                await self.flush()


def _question(backup: checking.Backup, lang: str) -> Child:
    """Say what a backup holds and what restoring it would do, and ask."""
    contents: list[Child] = [_("Rooms: {n}", n=backup.room_count)]
    if backup.is_only_rooms:
        effect = _("It takes the place of your rooms. Your markbook and lessons stay as they are.")
    else:
        contents += [
            _("Classes in the markbook: {n}", n=len(backup.classes)),
            _("Files of your own lessons: {n}", n=len(backup.lessons)),
        ]
        effect = _(
            "It takes the place of your rooms, your markbook, and lessons of the same name. Your "
            "other lessons stay."
        )
    if backup.made:
        contents.insert(0, [_("Saved:"), " ", date_and_time(backup.made.timestamp(), lang)])
    return [
        el("p.tb-verdict", _("This backup is whole.")),
        el("ul", (el("li", line) for line in contents)),
        el("p", effect),
        el("p", _("What you have now is set aside, and not erased. That includes an open room.")),
        el("div", el("button.tb-primary", _("Restore this backup"))),
    ]


@stream_request_body
class UploadHandler(_ForTheTeacher):
    """The page sends a file once to check it and again to restore it, so none waits on the disk."""

    def initialize(self) -> None:
        self._cleanup = contextlib.ExitStack()
        self._failure: OSError | None = None
        self._is_received = False

    def prepare(self) -> None:
        """Lift the limits on a request's size and time, and make a scratch file for the upload."""
        super().prepare()
        connection = self.request.connection
        assert isinstance(connection, HTTP1Connection)
        connection.set_max_body_size(shutil.disk_usage(self.folders.data).total)
        connection.set_body_timeout(_SECONDS_FOR_AN_UPLOAD)
        try:
            self._scratch = self._cleanup.enter_context(durable.scratch_folder(self.folders.data))
            self._upload = self._scratch / "upload"
            self._upload.touch()
        except OSError as error:
            self._failure = error

    def data_received(self, chunk: bytes) -> None:
        """Append a piece of the upload to the scratch file, or remember why that failed."""
        if self._failure:
            return  # A browser listens to the reason only once it has sent everything.
        try:
            with self._upload.open("ab") as file:
                file.write(chunk)
        except OSError as error:
            self._failure = error

    def on_connection_close(self) -> None:
        super().on_connection_close()
        if not self._is_received:  # After that, `post` goes on to its end, and clears up.
            self._cleanup.close()

    def on_finish(self) -> None:
        self._cleanup.close()

    async def post(self, action: str) -> None:
        """Check the uploaded backup. Restore it if `action` is "restore", and else describe it."""
        self._is_received = True
        try:
            with durable.explaining_failure(self.folders.data):
                if self._failure:
                    raise self._failure
                backup = await asyncio.to_thread(checking.check, self._upload, self._scratch)
                if action == "restore":
                    await self._restore(backup)
                    reply = {"onward": f"{self.link('backup')}&restored"}
                else:
                    question = el("div.tb-column", _question(backup, self.lang))
                    reply = {"html": question.html(self.lang)}
        except InputError as error:
            reply = {"html": el("p.tb-notice", error.words).html(self.lang)}
        await asyncio.to_thread(self._cleanup.close)
        self.finish(reply)

    async def _restore(self, backup: checking.Backup) -> None:
        """Replace the server's data, while the class and the markbook stand still."""
        async with self.services.changing:  # No class starts meanwhile, and no other restore.
            await self.site.stop()
            try:
                await self.services.markbook.in_turn(
                    partial(restoring.restore, backup, self.folders)
                )
            finally:
                await self.site.start()
