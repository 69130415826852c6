"""The parts of a running server that its request handlers share."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tornado.web import Application, RequestHandler

if TYPE_CHECKING:  # Some of these modules hold handlers, which import this one.
    from tasban.app.publishing.first_screen import FirstScreens
    from tasban.app.publishing.lab_process import LabProcess
    from tasban.app.publishing.listener import Listener
    from tasban.app.publishing.markbook import MarkbookHost
    from tasban.app.publishing.site import Site
    from tasban.app.publishing.voila import Publisher


@dataclass
class Services:
    site: "Site"
    """Who may see what. Another takes its place when a class starts."""
    publisher: "Publisher"
    first_screens: "FirstScreens"
    listener: "Listener"
    markbook: "MarkbookHost"
    lab: "LabProcess | None"
    """The JupyterLab in which lessons are edited, if the teacher has a folder of their own."""
    start_class: Callable[[], Awaitable[None]]
    changing: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held while a class starts, a waiting room is closed or a backup is restored."""


class TasbanApplication(Application):
    services: Services


class WithServices(RequestHandler):
    """The base of our page handlers and our websockets alike."""

    application: TasbanApplication

    @property
    def services(self) -> Services:
        return self.application.services

    @property
    def site(self) -> "Site":
        return self.services.site
