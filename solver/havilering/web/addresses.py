"""Where the server listens, and the addresses by which it may be asked. Nothing here contacts another machine."""

import ipaddress
import os
import re
import socket
import sys
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil

from havilering.base.wording import wording
from havilering.errors import UsageError

# With SO_REUSEADDR, BSD and macOS let one program bind a port on every address while another has it on one.
_REUSE_HIDES_OVERLAPS = sys.platform not in ("linux", "win32")
LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = "0.0.0.0"
_VIRTUAL = re.compile(
    r"^(?:br-|veth|virbr|u?tun|tap|wg|zt|cni|bridge)|docker|podman|vbox|virtualbox|vmnet|vmware|vethernet|hyper-v|wsl"
    r"|lx[cd]|incus|tailscale|zerotier",
    re.IGNORECASE,
)
# Windows gives some virtual adapters names like any other's, but their hardware addresses show their makers.
_VIRTUAL_HARDWARE = re.compile(r"0a.00.27|00.50.56.c0", re.IGNORECASE)
Address = ipaddress.IPv4Address | ipaddress.IPv6Address


class Addresses(NamedTuple):
    """Each is an origin, such as `http://127.0.0.1:8121`."""

    own: str  # for this machine's browser
    for_guests: str
    by_host: Mapping[str, str]  # all of them, by their `Host` header
    others: tuple[str, ...] = ()  # at which guests might also reach this machine
    is_proxied: bool = False

    def admit(self, host: str, origin: str | None) -> bool:
        """A proxy may put our own address in `Host`, and leave the guests' in `Origin`."""
        return host in self.by_host and origin in (None, self.by_host[host], self.for_guests)


def address_in(text: str) -> Address:
    try:
        return ipaddress.ip_address(LOOPBACK if text == "localhost" else text.strip("[]"))
    except ValueError:
        raise UsageError(f"{wording().name('listen')} takes an IP address of this machine, not {text!r}") from None


def _overlapping(address: Address) -> list[Address]:
    return _interface_addresses(address.version) if address.is_unspecified else [type(address)(0)]


def listening_socket(address: Address, port: int) -> socket.socket:
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    try:
        for other in _overlapping(address) if port and _REUSE_HIDES_OVERLAPS else ():
            socket.create_server((str(other), port), family=family).close()
        listener = socket.create_server((str(address), port), family=family)
        # Accepted sockets inherit this. Without it, each reply on a kept-alive connection waits for a delayed ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    except OSError as error:
        cause, option = os.strerror(error.errno or 0), wording().name("port")
        raise UsageError(f"cannot listen on port {port} of {address}: {cause}; {option} chooses another port") from None


def _interface_addresses(version: int) -> list[Address]:
    """The likeliest to reach a home network first, and loopback last."""
    is_up = {name: stats.isup for name, stats in psutil.net_if_stats().items()}
    interfaces = psutil.net_if_addrs()
    found = [
        (name, ipaddress.ip_address(each.address.partition("%")[0]))
        for name, addresses in interfaces.items()
        for each in addresses
        if each.family in (socket.AF_INET, socket.AF_INET6) and is_up.get(name, True)
    ]

    def unlikeliness(named: tuple[str, Address]) -> tuple[bool, ...]:
        name, address = named
        is_usual = str(address).startswith("192.168.")
        is_virtual = _VIRTUAL.search(name) or any(_VIRTUAL_HARDWARE.match(each.address) for each in interfaces[name])
        return address.is_loopback, bool(is_virtual), not address.is_private, not is_usual

    return [each for _, each in sorted(found, key=unlikeliness) if each.version == version and not each.is_link_local]


def _origin(scheme: str, name: str, port: int | None) -> str:
    """As a browser writes it."""
    usual = port in (None, {"http": 80, "https": 443}[scheme])
    return f"{scheme}://{f'[{name}]' if ':' in name else name}{'' if usual else f':{port}'}"


def origin_of(url: str) -> str:
    fault = UsageError(f"{wording().name('url')} must be like https://cards.example.org, with no path, not {url!r}")
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/") or any(parts[3:]):
            raise fault
        return _origin(parts.scheme, parts.hostname.encode("idna").decode(), parts.port)
    except ValueError:
        raise fault from None


def addresses_of(listening: Address, port: int, guests_origin: str | None = None) -> Addresses:
    reached = _interface_addresses(listening.version) if listening.is_unspecified else [listening]
    local = [str(each) for each in reached if each.is_loopback]
    origins = [_origin("http", name, port) for name in (*map(str, reached), *["localhost"] * bool(local))]
    own = _origin("http", local[0], port) if local else origins[0]
    by_host = {urlsplit(origin).netloc: origin for origin in (*origins, guests_origin or own)}
    others = (
        () if guests_origin else tuple(_origin("http", str(each), port) for each in reached[1:] if not each.is_loopback)
    )
    return Addresses(own, guests_origin or origins[0], by_host, others, guests_origin is not None)
