"""Protection against SSRF: public and private IP addresses are told apart when connecting.

Names, redirects and odd spellings of an address all end in a socket, so that is the one place
where DNS rebinding cannot undo the check.
"""

import asyncio
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

_NAT64 = ip_network("64:ff9b::/96")  # reaches the IPv4 address in its last bits


class AddressMismatchError(OSError):
    """A private address where a public one was asked for, or the reverse."""


def is_public(address: str) -> bool:
    try:
        ip = ip_address(address)
    except ValueError:  # such as 2130706433, which the system would read as 127.0.0.1
        return False
    if isinstance(ip, IPv6Address):
        translated = IPv4Address(int(ip) & 0xFFFF_FFFF) if ip in _NAT64 else None
        if inner := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def is_private_host(host: str) -> bool:
    """Whether a host, with or without its port, is private whatever the DNS says."""
    name = _without_port(host)
    is_literal = ":" in name or name.replace(".", "").isdigit()
    return not is_public(name) if is_literal else f".{name}".endswith(".localhost")


async def resolves_to_private(host: str) -> bool:
    """A name that cannot be resolved here is left to the proxy, as is usual behind one."""
    try:
        found = await asyncio.get_running_loop().getaddrinfo(_without_port(host), None)
    except (OSError, UnicodeError):
        return is_private_host(host)
    return not all(is_public(str(address[0])) for *_, address in found)


def _without_port(host: str) -> str:
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def open_socket(target: tuple[Any, ...], *, public: bool) -> socket.socket:
    """A socket for a row of `getaddrinfo`, if its address is public or private as asked."""
    family, kind, protocol, _, (address, *_) = target
    if is_public(address) != public:
        raise AddressMismatchError("the host changed between a public and a private address")
    return socket.socket(family, kind, protocol)
