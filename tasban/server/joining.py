"""Getting in: a pupil's room code, the teacher's secret, and a check of the network."""

import secrets
from functools import partial
from urllib.parse import quote

from tornado.web import HTTPError

from tasban.classroom import addresses
from tasban.classroom.aliases import alias
from tasban.classroom.live import ROOM_CLOSED
from tasban.classroom.state import OWN_CODE_DIGITS, Pupil, RoomState
from tasban.server.access import SharedSite
from tasban.server.class_site import ClassSite
from tasban.server.guessing import TooManyTriesError
from tasban.server.home import HomeHandler
from tasban.server.listener import HEADROOM
from tasban.server.web import Handler
from tasban.text import LANGUAGES, Child, InputError, Raw, Words, _, el, n_, tidy

# The secret comes after "#", which no server sees, and leaves the address at once.
_SIGN_IN_FROM_LINK = """
if (location.hash) {
  const form = document.forms[0];
  form.secret.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
  form.submit();
}"""


class _SharedHandler(Handler):
    @property
    def shared(self) -> SharedSite:
        if not isinstance(self.site, SharedSite):
            raise HTTPError(404)
        return self.site


class SignInHandler(_SharedHandler):
    def onward(self) -> None:
        page = self.link("page/teacher" if isinstance(self.site, ClassSite) else "")
        # A browser carries "#secret" over a redirect, unless it is given another fragment.
        self.redirect(f"{page}#" if self.request.method == "GET" else page, status=303)

    def get(self, trouble: Words | None = None) -> None:
        if self.shared.is_teacher(self):
            self.onward()
            return
        box = el(
            "input", type="password", name="secret", dir="ltr", autocomplete="current-password"
        )
        form = el(
            "form.tb-card",
            trouble and el("p.tb-notice", trouble),
            el("label.tb-row", el("span", _("The secret from the server's window")), box),
            el("div", el("button.tb-primary", _("Sign in"))),
            method="post",
        )
        self.show(
            _("For the teacher"),
            [
                self.header(_("For the teacher"), "teacher"),
                form,
                el("script", Raw(_SIGN_IN_FROM_LINK)),
            ],
        )

    def post(self) -> None:
        if self.shared.is_secret(self.get_body_argument("secret", "")[:100]):
            self.shared.sign_in(self)
            self.onward()
        else:
            self.set_status(403)
            self.get(_("That is not the secret."))


class StartClassHandler(Handler):
    async def post(self) -> None:
        if not self.site.may_start_class(self):
            raise HTTPError(403)
        site: ClassSite = await self.settings["start_class"]()
        site.sign_in(self)
        self.redirect(self.link("page/teacher"), status=303)


def _code_box(label: Words, name: str) -> Child:
    typing = {"inputmode": "numeric", "dir": "ltr", "autocomplete": "off", "required": "required"}
    return el("label.tb-row", el("span", label), el("input", name=name, size=12, **typing))


class JoinHandler(Handler):
    @property
    def school(self) -> ClassSite:
        if not isinstance(self.site, ClassSite):
            raise HTTPError(404)
        return self.site

    async def _look_up(self, typed: str) -> tuple[RoomState, Pupil | None]:
        """A room by its code, or a pupil's place by their own."""
        school, bare = self.school, tidy(typed[:60]).replace("-", "")
        await school.running()

        def found() -> tuple[RoomState, Pupil | None] | None:
            pupil = school.with_code(bare) if len(bare) == OWN_CODE_DIGITS else None
            return (room, pupil) if (room := school.room) and (pupil or bare == room.code) else None

        room = school.room
        if room and secrets.compare_digest(bare.encode(), f"{room.code}{room.key}".encode()):
            return room, None  # From the QR code. Nobody can guess that, so it never waits.
        visitor, may_wait = (
            (school.address_of(self), school.device(self)),
            self.settings["listener"].spare > HEADROOM / 2,
        )
        try:
            if place := await school.guesses.check(*visitor, found, may_wait=may_wait):
                return place
        except TooManyTriesError:
            self.set_status(429)
            raise InputError(
                _("Many wrong codes have come from this network. Scan the QR code, or try again.")
            ) from None
        self.set_status(403)
        raise InputError(_("No open room has that code. Look at the wall again."))

    async def get(self, code: str | None = None) -> None:
        try:
            if code:
                await self._look_up(code)
            self._ask(code or "")
        except InputError as error:
            self._ask("", error.words)

    async def post(self, _code: str | None = None) -> None:
        school, field = self.school, partial(self.get_body_argument, default="")
        known, who, typed = school.in_room(self), field("who"), field("own") or field("code")
        try:
            if known and school.room and not field("own"):
                # Coming again, as by Back or by scanning twice, makes no second pupil.
                room = school.room
                pupil = next((p for p in known if who in ("", str(p.number))), None)
            else:
                room, pupil = await self._look_up(typed)
            pupil = pupil or await school.join(room, field("ticket")[:40], school.welcome(self))
        except InputError as error:
            self._ask("", error.words)
            return
        school.remember_pupil(self, pupil)
        lang = field("lang") or self.lang
        page = self.link(f"page/{quote(room.lesson)}", lang if lang in LANGUAGES else room.lang)
        self.redirect(page, status=303)

    def _known_pupils(self, known: list[Pupil]) -> Child:
        people = (
            el(
                "button.tb-primary",
                _("Go on as {alias}", alias=alias(p.number)),
                name="who",
                value=p.number,
            )
            for p in known
        )
        another = el("button", _("Add another pupil on this device"), name="who", value="new")
        return [
            el("input", type="hidden", name="lang", value=self.lang),
            el("div.tb-options", people, another),
        ]

    def _newcomer(self, code: str) -> Child:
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
        self.school.welcome(self)
        known, sent = self.school.in_room(self), {"method": "post", "action": self.link("join")}
        form = el(
            "form.tb-card",
            trouble and el("p.tb-notice", trouble),
            self._known_pupils(known) if known else self._newcomer(code),
            el("input", type="hidden", name="ticket", value=secrets.token_urlsafe(18)),
            **sent,
        )
        way_back = el(
            "details",
            el("summary", _("Have you joined already, in another browser?")),
            el(
                "form.tb-card",
                el("p", _("Your own code is under “My code” there. Your teacher has it too.")),
                _code_box(_("My code"), "own"),
                el("div", el("button", _("Back to my place"))),
                **sent,
            ),
        )
        teacher = el("div", el("a.tb-link", _("For the teacher"), href=self.link("teacher")))
        header = self.header(_("Join the class"), f"join/{quote(code)}".rstrip("/"), home=False)
        self.show(_("Join the class"), [header, form, way_back, teacher])


class FrontHandler(HomeHandler, JoinHandler):
    """In a class, the short address leads pupils to the room, and only the teacher to the rest."""

    async def get(self, code: str | None = None) -> None:
        if self.site.options.hub and "/hub/" in self.request.headers.get("Referer", ""):
            self.redirect(self.link("teacher"))  # A teacher whom the Hub has just signed in.
        elif isinstance(self.site, ClassSite) and not self.site.is_teacher(self):
            self._ask("", ROOM_CLOSED if "closed" in self.request.arguments else None)
        else:
            await HomeHandler.get(self)

    def teaching(self) -> Child:
        site = self.site
        if isinstance(site, ClassSite):
            return el(
                "div",
                el("a.tb-link", _("Teacher's desk"), href=self.link("page/teacher")),
            )
        start = site.may_start_class(self) and el(
            "form.tb-row",
            el("button", _("Start a class")),
            el(
                "span.tb-small",
                _("Pupils' phones on this network can then join, with a room code."),
            ),
            method="post",
            action=self.link("class"),
        )
        if not isinstance(site, SharedSite):
            return start
        local = not site.options.public_url and el(
            "p", _("This address works on this network only.")
        )
        path, words = (
            ("check", _("Can phones reach this computer?"))
            if site.is_teacher(self)
            else ("teacher", _("For the teacher"))
        )
        link = el("div", el("a.tb-link", words, href=self.link(path)))
        return el(
            "div.tb-row",
            addresses.qr_code(site.urls[0]),
            el("div.tb-column", addresses.short(site.urls[0]), local, link, start),
        )


class CheckHandler(_SharedHandler):
    def get(self) -> None:
        site = self.shared
        if not site.is_teacher(self):
            raise HTTPError(403)
        reached = len(site.reached_by)
        status = (
            el(
                "p.tb-verdict",
                "✓ ",
                n_(
                    "{n} other device has reached this computer.",
                    "{n} other devices have reached this computer.",
                    reached,
                ),
            )
            if reached
            else el("p.tb-notice", _("No other device has reached this computer yet."))
        )
        tips = [
            _("The phone must be on the same Wi-Fi, with mobile data and any VPN switched off."),
            _("On Windows, allow Python through the firewall, and set this network to Private."),
            _(
                "Some school and guest Wi-Fi keeps devices apart. Use a phone's hotspot or a "
                "small router instead; it needs no internet."
            ),
            _(
                "A hotspot may take only about 8 to 10 devices. Let pupils share phones, or use "
                "a router."
            ),
            _("If only another of the addresses above works, pick it on the teacher's desk."),
        ]
        codes = (el("div", addresses.qr_code(url), addresses.short(url)) for url in site.urls)
        title = _("Can phones reach this computer?")
        body = [
            self.header(title, "check"),
            el("p", _("Scan a code with a phone. If a Tasban page opens there, all is well.")),
            el("div.tb-row", codes),
            status,
            el("div", el("a.tb-link", _("Check again"), href=self.link("check"))),
            el("h2", _("If it does not open")),
            el("ul", (el("li", tip) for tip in tips)),
        ]
        self.show(title, body)
