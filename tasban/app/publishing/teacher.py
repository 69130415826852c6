"""The teacher's own ways in: the secret, starting a class, and a check of the network."""

import asyncio

from tornado.web import HTTPError

from tasban.app.classroom import addresses
from tasban.app.publishing import left_open
from tasban.app.publishing.access import SharedSite
from tasban.app.publishing.class_site import ClassSite
from tasban.app.publishing.web import Handler, TeacherHandler
from tasban.text import Words, _, n_
from tasban.ui.markup import Raw, el

# The secret comes after "#", which no server sees, and leaves the address at once.
_SIGN_IN_FROM_LINK = """
if (location.hash) {
  const form = document.forms[0];
  form.secret.value = decodeURIComponent(location.hash.slice(1));
  history.replaceState(null, "", location.pathname + location.search);
  form.submit();
}"""
_WHERE_THE_SECRET_IS = _(
    "The markbook, editing, backups and starting a class need the teacher's secret. It is "
    "written in the black window in which Tasban runs."
)


class SignInHandler(Handler):
    def onward(self) -> None:
        """Send a teacher who has signed in to the desk during a class, and otherwise home."""
        page = self.link("page/teacher" if isinstance(self.site, ClassSite) else "")
        # A browser carries "#secret" over a redirect, unless it is given another fragment.
        self.redirect(f"{page}#" if self.request.method == "GET" else page, status=303)

    def get(self, trouble: Words | None = None) -> None:
        """Ask for the teacher's secret. A link that holds it fills the form in and sends it."""
        if self.site.is_teacher(self):
            self.onward()
            return
        box = el(
            "input", type="password", name="secret", dir="ltr", autocomplete="current-password"
        )
        form = el(
            "form.tb-card",
            trouble and el("p.tb-notice", trouble),
            el("p", _WHERE_THE_SECRET_IS),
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
        if self.site.is_secret(self.get_body_argument("secret", "")[:100]):
            self.site.sign_in(self)
            self.onward()
        else:
            self.set_status(403)
            self.get(_("That is not the secret."))


class StartClassHandler(TeacherHandler):
    async def post(self) -> None:
        await self.services.start_class()
        self.redirect(self.link("page/teacher"), status=303)


class CloseRoomHandler(TeacherHandler):
    """Closes the room that waits to be resumed."""

    async def post(self) -> None:
        async with self.services.changing:
            if self.site.left_open:
                await asyncio.to_thread(left_open.close, self.site.data)
                self.site.left_open = None
        self.redirect(self.link(), status=303)


class CheckHandler(Handler):
    def get(self) -> None:
        """Show QR codes to try from a phone, whether any device got through, and what to check."""
        site = self.site
        if not isinstance(site, SharedSite):
            raise HTTPError(404)
        if not site.is_teacher(self):
            raise HTTPError(403)
        reached = len(site.reached_by)
        if reached:
            good_news = n_(
                "{n} other device has reached this computer.",
                "{n} other devices have reached this computer.",
                reached,
            )
            status = el("p.tb-verdict", "✓ ", good_news)
        else:
            status = el("p.tb-notice", _("No other device has reached this computer yet."))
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
