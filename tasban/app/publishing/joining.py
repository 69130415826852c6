"""How a pupil gets in: by the room's code, or back to their place by their own."""

import secrets
from functools import partial
from urllib.parse import quote

from tornado.web import HTTPError

from tasban.app.classroom.aliases import alias
from tasban.app.classroom.state import OWN_CODE_DIGITS, Pupil, RoomState
from tasban.app.publishing import left_open
from tasban.app.publishing.class_site import ClassSite, tab_name
from tasban.app.publishing.guessing import TooManyTriesError
from tasban.app.publishing.listener import HEADROOM
from tasban.app.publishing.web import Handler
from tasban.text import LANGUAGES, InputError, Words, _, normalise
from tasban.ui.markup import Child, el

_REMOVED = _(
    "The teacher has removed a pupil of this device. Only the teacher can put them back. After "
    "that, reload this page."
)


def _code_box(label: Words, name: str) -> Child:
    """Draw a labelled box for a code, which brings up a phone's number pad."""
    typing = {"inputmode": "numeric", "dir": "ltr", "autocomplete": "off", "required": "required"}
    return el("label.tb-row", el("span", label), el("input", name=name, size=12, **typing))


class JoinHandler(Handler):
    @property
    def school(self) -> ClassSite:
        """The site of the running class. Without a class, the request gets a 404."""
        if not isinstance(self.site, ClassSite):
            raise HTTPError(404)
        return self.site

    @property
    def lang(self) -> str:
        """Pupils meet the language that most of the room reads, until they ask for another."""
        room = self.site.class_in_progress
        is_asked = self.get_query_argument("lang", "") in LANGUAGES
        return room.lang if room and not is_asked else super().lang

    async def _look_up(self, typed: str) -> tuple[RoomState, Pupil | None]:
        """Return the room that a code opens, with a pupil if it is that pupil's own code."""
        school, code = self.school, normalise(typed[:60]).replace("-", "")
        await school.running()

        def find_place() -> tuple[RoomState, Pupil | None] | None:
            room = school.room
            pupil = school.with_code(code) if len(code) == OWN_CODE_DIGITS else None
            if room and (pupil or code == room.code):
                return room, pupil
            return None

        room = school.room
        if room and secrets.compare_digest(code.encode(), f"{room.code}{room.key}".encode()):
            return room, None  # From the QR code. Nobody can guess that, so it never waits.
        address, device = school.address_of(self), school.device(self)
        may_wait = self.services.listener.spare > HEADROOM / 2
        try:
            if place := await school.guesses.check(address, device, find_place, may_wait=may_wait):
                return place
        except TooManyTriesError:
            self.set_status(429)
            raise InputError(
                _("Many wrong codes have come from this network. Scan the QR code, or try again.")
            ) from None
        self.set_status(403)
        raise InputError(_("No open room has that code. Look at the wall again."))

    def _must_wait(self) -> bool:
        """Return whether this visitor is kept out until the teacher resumes the class."""
        return self.site.left_open is not None

    def prepare(self) -> None:
        super().prepare()
        if self._must_wait():
            self.ask_to_wait(left_open.WAIT)

    async def get(self, code: str | None = None) -> None:
        """Show the join form, with the room's code filled in if the address has a right one."""
        try:
            if code:
                await self._look_up(code)
            self._ask(code or "")
        except InputError as error:
            self._ask("", error.words)

    async def post(self, _code: str | None = None) -> None:
        """Join the room, or go back to a pupil's place in it, and redirect to its lesson.

        The form has the room's `code`, a pupil's `own` code, or `who` of this browser's pupils it
        is. Its `ticket` tells whether the same form was sent before.
        """
        school, field = self.school, partial(self.get_body_argument, default="")
        known, ticket = school.in_room(self), field("ticket")[:40]
        try:
            if known and school.room and not field("own"):
                room, pupil = school.room, self._chosen(known, field("who"), ticket)
                if pupil is None and field("who") != "new":
                    # The form is older than this browser's pupils. It may have been sent by one
                    # of them who scanned twice, or by a classmate in another tab.
                    self._ask("")
                    return
            else:
                room, pupil = await self._look_up(field("own") or field("code"))
            if pupil is None and any(each.removed for each in known):
                self.set_status(403)
                self._ask("")
                return
            pupil = pupil or await school.join(room, ticket, school.welcome(self))
        except InputError as error:
            self._ask("", error.words)
            return
        self._go_to_the_lesson(room, pupil)

    def _go_to_the_lesson(self, room: RoomState, pupil: Pupil) -> None:
        """Keep a pupil in the browser's cookie, and redirect this tab to their lesson."""
        self.school.remember_pupil(self, pupil)
        lang = self.get_body_argument("lang", "") or self.lang
        page = self.link(f"page/{quote(room.lesson)}", lang if lang in LANGUAGES else room.lang)
        self.redirect(f"{page}#pupil={tab_name(pupil)}", status=303)

    def _chosen(self, known: list[Pupil], who: str, ticket: str) -> Pupil | None:
        """Return the known pupil whom a form names, or whom it made when it was first sent."""
        if not who and (joined := self.school.by_ticket.get(ticket)):
            who = tab_name(joined)
        return next((pupil for pupil in known if tab_name(pupil) == who), None)

    def _known_pupils(self, known: list[Pupil]) -> Child:
        """Ask which of this browser's pupils is here, or whether it is another one."""
        people = (
            el(
                "button.tb-primary",
                _("Go on as {alias}", alias=alias(pupil.number)),
                name="who",
                value=tab_name(pupil),
            )
            for pupil in known
            if not pupil.removed
        )
        another = el("button", _("Add another pupil on this device"), name="who", value="new")
        is_barred = any(pupil.removed for pupil in known)
        return [
            el("input", type="hidden", name="lang", value=self.lang),
            el("h2", _("Who are you?")),
            el("div.tb-options", people, not is_barred and another),
            is_barred and el("p", _REMOVED),
        ]

    def _newcomer(self, code: str) -> Child:
        """Draw the box for the room's code, unless it is known, and a button for each language."""
        buttons = (
            el(
                "button.tb-primary",
                _("Join in English").text(lang),
                name="lang",
                value=lang,
                lang=lang,
            )
            for lang in sorted(LANGUAGES, key=lambda lang: lang != self.lang)
        )
        box = (
            el("input", type="hidden", name="code", value=code)
            if code
            else _code_box(_("Room code"), "code")
        )
        return [box, el("div.tb-options", buttons)]

    def _ask(self, code: str, trouble: Words | None = None) -> None:
        """Show the join page, with any trouble from the last try."""
        self.school.welcome(self)
        known, posting = self.school.in_room(self), {"method": "post", "action": self.link("join")}
        form = el(
            "form.tb-card",
            trouble and el("p.tb-notice", trouble),
            self._known_pupils(known) if known else self._newcomer(code),
            el("input", type="hidden", name="ticket", value=secrets.token_urlsafe(18)),
            **posting,
        )
        way_back = el(
            "details",
            el("summary", _("Have you joined already, in another browser?")),
            el(
                "form.tb-card",
                el("p", _("Your own code is under “My code” there. Your teacher has it too.")),
                _code_box(_("My code"), "own"),
                el("div", el("button", _("Back to my place"))),
                **posting,
            ),
        )
        header = self.header(_("Join the class"), f"join/{quote(code)}".rstrip("/"), home=False)
        self.show(_("Join the class"), [header, form, way_back, self.link_to_sign_in()])
