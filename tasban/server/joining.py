"""Getting in: a pupil's room code, the teacher's secret, and a check of the network."""

import secrets
from urllib.parse import quote

from tornado.web import HTTPError

from tasban.classroom import addresses
from tasban.classroom.aliases import alias
from tasban.classroom.store import RoomState
from tasban.server.access import ClassSite, SharedSite
from tasban.server.home import HomeHandler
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
        typed = tidy(self.get_body_argument("secret", "")[:100]).replace("-", "")
        try:
            if not self.shared.guess(self, typed, tidy(self.shared.secret).replace("-", "")):
                self.set_status(403)
                raise InputError(_("That is not the secret."))
        except InputError as error:
            self.get(error.words)
            return
        self.shared.sign_in(self)
        self.onward()


class JoinHandler(Handler):
    @property
    def school(self) -> ClassSite:
        if not isinstance(self.site, ClassSite):
            raise HTTPError(404)
        return self.site

    def _room(self, code: str) -> RoomState:
        room = self.school.store.open_room()
        typed = tidy(code[:40]).replace("-", "")
        if not self.school.guess(self, typed, room.code if room else "") or not room:
            self.set_status(403)
            raise InputError(_("No open room has that code. Look at the wall again."))
        return room

    def _enter(self, room: RoomState, lang: str) -> None:
        self.redirect(self.link(f"page/{quote(room.lesson)}", lang), status=303)

    def get(self, code: str | None = None) -> None:
        try:
            self._ask(self._room(code).code if code else "")
        except InputError as error:
            self._ask("", error.words)

    def post(self, _code: str | None = None) -> None:
        school, lang = self.school, self.get_body_argument("lang", self.lang)
        known, who = school.in_room(self), self.get_body_argument("who", "")
        try:
            room = (known and school.store.open_room()) or self._room(
                self.get_body_argument("code", "")
            )
            # Coming again, as by Back or by scanning twice, makes no second pupil.
            same = [pupil for pupil in known if who in ("", str(pupil.number))]
            ticket = self.get_body_argument("ticket", "")[:40]
            school.remember_pupil(self, same[0] if same else school.join(room, ticket))
        except InputError as error:
            self._ask("", error.words)
            return
        self._enter(room, lang if lang in LANGUAGES else room.lang)

    def _ask(self, code: str, trouble: Words | None = None) -> None:
        known = self.school.in_room(self)
        fields: Child
        if known:
            people = [
                el(
                    "button.tb-primary",
                    _("Go on as {alias}", alias=alias(p.number)),
                    name="who",
                    value=p.number,
                )
                for p in known
            ]
            fields = [
                el("input", type="hidden", name="lang", value=self.lang),
                el(
                    "div.tb-options",
                    people,
                    el("button", _("Add another pupil on this device"), name="who", value="new"),
                ),
            ]
        else:
            box = el(
                "input",
                name="code",
                value=code,
                inputmode="numeric",
                dir="ltr",
                autocomplete="off",
                required="required",
                size=9,
            )
            order = sorted(LANGUAGES, key=lambda lang: lang != self.lang)
            buttons = (
                el(
                    "button.tb-primary",
                    _("Join in English").text(lang),
                    name="lang",
                    value=lang,
                    lang=lang,
                )
                for lang in order
            )
            fields = [
                el("label.tb-row", el("span", _("Room code")), box),
                el("div.tb-options", buttons),
            ]
        form = el(
            "form.tb-card",
            trouble and el("p.tb-notice", trouble),
            fields,
            el("input", type="hidden", name="ticket", value=secrets.token_urlsafe(18)),
            method="post",
            action=self.link("join"),
        )
        teacher = el("div", el("a.tb-link", _("For the teacher"), href=self.link("teacher")))
        self.show(
            _("Join the class"),
            [self.header(_("Join the class"), "join", home=False), form, teacher],
        )


class FrontHandler(HomeHandler, JoinHandler):
    """In a class, the short address leads pupils to the room, and only the teacher to the rest."""

    def get(self, code: str | None = None) -> None:
        if self.site.options.hub and "/hub/" in self.request.headers.get("Referer", ""):
            self.redirect(self.link("teacher"))  # A teacher whom the Hub has just signed in.
        elif isinstance(self.site, ClassSite) and not self.site.is_teacher(self):
            self._ask("")
        else:
            HomeHandler.get(self)

    def notice(self) -> Child:
        site = self.site
        if isinstance(site, ClassSite):
            return el(
                "div",
                el("a.tb-link.tb-primary", _("Teacher's desk"), href=self.link("page/teacher")),
            )
        if not isinstance(site, SharedSite):
            return None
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
            el("div.tb-column", addresses.short(site.urls[0]), local, link),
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
            _(
                "If only another of the addresses above works, start the server with --listen and "
                "that address."
            ),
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
