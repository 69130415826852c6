"""Where phones can find this computer, and the QR code that takes them there."""

import ipaddress
import re
import socket
from functools import lru_cache

import psutil
import segno

from tasban.text import Element, Raw, _, el

_VIRTUAL = re.compile("docker|veth|virbr|br-|vmnet|vbox|virtual|wsl|tun|tap|vpn|wg", re.IGNORECASE)


def own_addresses() -> list[str]:
    """From the list of interfaces, likeliest first. Nothing is connected to."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = []
    for name, entries in psutil.net_if_addrs().items():
        for entry in (e for e in entries if e.family == socket.AF_INET and name in up):
            address = ipaddress.ip_address(entry.address)
            if not (address.is_loopback or address.is_link_local):
                found.append(
                    (
                        bool(_VIRTUAL.search(name)),
                        not entry.address.startswith("192.168."),
                        entry.address,
                    )
                )
    return [address for *_rank, address in sorted(found)]


def urls(port: int, listen: str | None, public_url: str | None) -> list[str]:
    if public_url:
        return [public_url.rstrip("/") + "/"]
    hosts = own_addresses() if listen in (None, "0.0.0.0") else [listen]
    return [f"http://{host}:{port}/" for host in hosts or ["127.0.0.1"]]


def short(url: str) -> Element:
    return el(
        "bdi.tb-address",
        url.removeprefix("http://").removeprefix("https://").rstrip("/"),
        dir="ltr",
    )


@lru_cache(maxsize=16)
def qr_code(url: str) -> Element:
    drawn = segno.make(url, micro=False).svg_inline(omitsize=True, light="#fff", border=3)
    return el("div.tb-qr", Raw(drawn), role="img", aria_label=_("QR code"))
