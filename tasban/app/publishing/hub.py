"""Under JupyterHub, the Hub's login stands in for the teacher's secret."""

import os
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from jupyterhub.services.auth import HubOAuthCallbackHandler, HubOAuthenticated
from tornado.web import authenticated

from tasban.app.publishing.site import Options
from tasban.app.publishing.teacher import SignInHandler
from tasban.text import InputError, _


def under_hub(options: Options) -> Options:
    """Return the options with the address and prefix that the Hub chose for this teacher."""
    if "JUPYTERHUB_SERVICE_URL" not in os.environ or not options.public_url:
        raise InputError(_("--hub is for a server that JupyterHub starts, and needs --public-url."))
    given, public = urlsplit(os.environ["JUPYTERHUB_SERVICE_URL"]), urlsplit(options.public_url)
    url = f"{public.scheme}://{public.netloc}{os.environ['JUPYTERHUB_SERVICE_PREFIX']}"
    return replace(options, listen=given.hostname, port=given.port, public_url=url, browser=False)


class HubSignInHandler(HubOAuthenticated, SignInHandler):  # type: ignore[misc]
    """Signs in as the teacher whoever JupyterHub has let through to this server."""

    @authenticated
    def get(self, trouble: object = None) -> None:  # type: ignore[override]
        self.site.sign_in(self)
        self.onward()


ROUTES: list[tuple[Any, ...]] = [
    ("teacher", HubSignInHandler),
    ("oauth_callback", HubOAuthCallbackHandler),
]
