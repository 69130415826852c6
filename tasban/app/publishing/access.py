"""Who may see what, once the server listens beyond this computer."""

from tornado.web import RequestHandler

from tasban.app.classroom import addresses
from tasban.app.publishing.site import Options, Site

_MOST_REMEMBERED = 5000


class SharedSite(Site):
    """Anyone may open the pages. Plans and keys need the teacher's secret."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.reached_by: set[str] = set()
        """Other devices that have made a request."""

    @property
    def urls(self) -> list[str]:
        """The addresses at which other devices can open this server."""
        return list(addresses.urls(self.port, self.options.listen, self.options.public_url))

    def address_of(self, handler: RequestHandler) -> str:
        """Return the IP address of the device that made a request, be it through our proxy."""
        peer = str(handler.request.remote_ip)
        forwarded = handler.request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
        # Only a proxy on this computer is believed about whom it forwards.
        is_our_proxy = self.options.public_url and peer in ("127.0.0.1", "::1")
        return forwarded if is_our_proxy and forwarded else peer

    def saw(self, handler: RequestHandler) -> None:
        """Note the device behind a request, so that the teacher can see that phones get through."""
        address = self.address_of(handler)
        is_this_computer = address in ("127.0.0.1", "::1", handler.request.host_name)
        if not is_this_computer and len(self.reached_by) < _MOST_REMEMBERED:
            self.reached_by.add(address)

    def may_print(self, handler: RequestHandler, *, answers: bool) -> bool:
        """Return whether a browser may have a sheet. One with answers is for the teacher."""
        return not answers or self.is_teacher(handler)
