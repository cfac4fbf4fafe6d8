"""This computer's names and addresses, found without sending anything."""

import socket
from collections.abc import Iterable
from ipaddress import ip_address

import ifaddr

VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "virtual",
    "vmware",
    "tun",
    "tap",
    "wg",
    "utun",
    "tailscale",
)


def lan_addresses() -> list[str]:
    """The likeliest to be the home network first: real adapters, then the ranges that home routers hand out."""
    found = [
        (any(word in adapter.nice_name.lower() for word in VIRTUAL), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not (ip_address(ip.ip).is_loopback or ip_address(ip.ip).is_link_local)
    ]
    return [address for *_, address in sorted(found)]


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class OwnNames:
    """A page that reaches us under any other name has had its own name pointed here, and must not be answered."""

    def __init__(self, extra: Iterable[str]) -> None:
        name = socket.gethostname().lower()
        self._names = {name, f"{name.split('.')[0]}.local", *map(str.lower, extra)}

    def __contains__(self, host: str) -> bool:
        if host not in self._names and not is_loopback(host):
            # The laptop may have joined another network since it started.
            ips = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
            self._names |= {ip if isinstance(ip, str) else ip[0] for ip in ips}
        return host in self._names or is_loopback(host)
