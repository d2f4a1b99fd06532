"""Absolute URLs that other devices can open."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings
from django.http import HttpRequest

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
# TEST-NET-1 (RFC 5737), which only the default route matches.
UNROUTABLE_ADDRESS = "192.0.2.1"


def _get_default_route_address() -> str:
    """Return the local IP address of the default route, or "" if there is none.

    Connecting a UDP socket selects a route without sending a packet.
    """
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect((UNROUTABLE_ADDRESS, 9))
        return str(probe.getsockname()[0])
    return ""


def get_lan_address() -> str:
    addresses = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    lan_addresses = [
        ip
        for ip in addresses
        if isinstance(ip, str) and not (ip_address(ip).is_loopback or ip_address(ip).is_link_local)
    ]
    if (default_address := _get_default_route_address()) in lan_addresses:
        return default_address
    # Prefer 192.168/16, then 10/8. 172.16/12 is usually a container bridge.
    return min(
        lan_addresses, key=lambda ip: (ip[:8] != "192.168.", ip[:3] != "10."), default="127.0.0.1"
    )


def get_base_url(port: int) -> str:
    host = (settings.LAN_ADDRESS or get_lan_address()) if settings.LAN else "127.0.0.1"
    return settings.PUBLIC_URL or f"http://{host}:{port}"


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in LOOPBACK_HOSTS


def build_shareable_url(request: HttpRequest, path: str) -> str:
    url = request.build_absolute_uri(path)
    if settings.PUBLIC_URL or (settings.LAN and is_loopback(url)):
        return get_base_url(urlsplit(url).port or 80) + path
    return url
