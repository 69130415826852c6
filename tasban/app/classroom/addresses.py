"""Where phones can find this computer, and the QR code that takes them there."""

import ipaddress
import re
import socket
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import psutil
import segno

from tasban.text import _
from tasban.ui.markup import Element, Raw, el

_VIRTUAL_NAME = re.compile(
    "docker|veth|virbr|br-|bridge|vmnet|vmware|vbox|virtual|vnic|wsl|tun|tap|vpn|wg|ppp|ipsec"
    "|tailscale|zerotier|^zt|hamachi|warp|bluetooth",
    re.IGNORECASE,
)
_WIFI_NAME = re.compile("wi-?fi|wlan|wireless|^wl|^en0$", re.IGNORECASE)
# Windows calls VirtualBox's adapter "Ethernet 2", so its maker and its usual range must tell.
_VIRTUAL_MAKERS = ("0a0027", "005056", "00155d", "001c42", "0242", "00ff")
_VIRTUAL_RANGES = tuple(
    map(ipaddress.ip_network, ("192.168.56.0/24", "100.64.0.0/10", "25.0.0.0/8", "26.0.0.0/8"))
)


def _has_real_hardware(entries: Sequence[Any]) -> bool:
    """Return whether an interface's entries from psutil hold a MAC address that is not virtual."""
    for entry in entries:
        if entry.family == psutil.AF_LINK:
            digits = re.sub("[:-]", "", entry.address).lower()
            if digits.strip("0") and not digits.startswith(_VIRTUAL_MAKERS):
                return True
    return False


def own_addresses() -> dict[str, str]:
    """Return this computer's addresses with their interfaces' names, the likeliest first."""
    running = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    ranked = []
    for name, entries in psutil.net_if_addrs().items():
        for entry in entries:
            if entry.family != socket.AF_INET or name not in running:
                continue
            address = ipaddress.ip_address(entry.address)
            if address.is_loopback or address.is_link_local:
                continue
            seems_virtual = (
                bool(_VIRTUAL_NAME.search(name))
                or not _has_real_hardware(entries)
                or entry.netmask == "255.255.255.255"
                or any(address in network for network in _VIRTUAL_RANGES)
            )
            # The gravest doubt comes first, and False sorts before True.
            doubts = (
                seems_virtual,
                not _WIFI_NAME.search(name),
                not entry.address.startswith("192.168."),
            )
            ranked.append((doubts, entry.address, name))
    return {address: name for _doubts, address, name in sorted(ranked)}


def urls(port: int, listen: str | None, public_url: str | None) -> dict[str, str]:
    """Return the addresses that phones may open, each with its interface's name if it has one."""
    if public_url:
        return {public_url.rstrip("/") + "/": ""}
    hosts = own_addresses() if listen in (None, "0.0.0.0") else {str(listen): ""}
    return {f"http://{host}:{port}/": name for host, name in (hosts or {"127.0.0.1": ""}).items()}


def short(url: str) -> Element:
    """Draw an address without the parts that nobody need type."""
    return el(
        "bdi.tb-address",
        url.removeprefix("http://").removeprefix("https://").rstrip("/"),
        dir="ltr",
    )


@lru_cache(maxsize=16)
def qr_code(url: str) -> Element:
    drawn = segno.make(url, micro=False).svg_inline(omitsize=True, light="#fff", border=3)
    return el("div.tb-qr", Raw(drawn), role="img", aria_label=_("QR code"))
