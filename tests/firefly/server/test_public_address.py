from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from django.http import HttpResponse
from django.middleware.security import SecurityMiddleware
from django.test import RequestFactory

from campaigns.http import addresses
from firefly.server import public_address
from firefly.storage.data_directory import StartupError
from tests.servers import HttpClient, Server, build_patched_launcher

URL = "https://ledger.example.org"
# Prints the requested bind address, and binds to loopback instead.
BIND_TO_LOOPBACK = """
import socket
def create_server(address, original=socket.create_server, **options):
    print("Requested bind address", address[0])
    return original(("127.0.0.1", address[1]), **options)
socket.create_server = create_server
"""


def test_public_url_configures_links_hosts_origins_and_secure_cookies(tmp_path):
    with Server(tmp_path / "data", "--public-url", "HTTPS://Ledger.example.org:443/") as server:
        assert f"one-time link: {URL}/link/" in server.output
        client = HttpClient(server)
        page = client.get("/sign-in/", {"Host": "ledger.example.org"})
        # Django deletes the notice cookie with an empty value, which needs no Secure flag.
        cookies = [
            cookie for cookie in page.headers.get_all("Set-Cookie") if "Max-Age=0" not in cookie
        ]
        assert {"Secure" in cookie for cookie in cookies} == {True}
        assert "default-src 'self'" in page.headers["Content-Security-Policy"]
        assert page.headers["Referrer-Policy"] == "strict-origin"
        assert "Garbled wave" in client.get("/sign-in/", {"Host": "other.example.org"}).text
        assert client.get("/", {"X-Forwarded-Proto": "http"}).headers["Location"] == f"{URL}/"
        gm = server.create_host(Origin=URL)
        bridge = gm.create_campaign()
        assert f'value="{URL}{gm.create_invite(bridge)}"' in gm.get(f"{bridge}people/").text
        gm.headers["Origin"] = "https://other.example.org"
        assert "Stale form" in gm.post(f"{bridge}people/invite/").text
        assert server.output.count("/link/") == 1


@pytest.mark.parametrize(
    ("peer", "expected"),
    [
        ("127.0.0.1", ("https", "203.0.113.9")),
        ("192.0.2.7", ("https", "203.0.113.9")),
        ("198.51.100.1", ("http", "198.51.100.1")),
    ],
)
def test_forwarded_headers_apply_only_from_a_trusted_proxy(settings, peer, expected):
    settings.PUBLIC_URL, settings.TRUSTED_PROXIES = (
        URL,
        public_address.parse_trusted_proxies(["192.0.2.0/24"]),
    )
    headers = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "9.9.9.9, 203.0.113.9, 192.0.2.8"}
    request = RequestFactory().get("/", headers=headers, REMOTE_ADDR=peer)
    public_address.apply_proxy_headers(lambda request: HttpResponse())(request)
    assert (request.scheme, request.META["REMOTE_ADDR"]) == expected


def test_forwarded_headers_are_ignored_without_a_public_url(tmp_path):
    with Server(tmp_path / "data") as server:
        gm = server.create_host(
            **{"X-Forwarded-Proto": "https", "X-Forwarded-Host": "other.example.org"}
        )
        bridge = gm.create_campaign()
        assert f'value="{server.url}{gm.create_invite(bridge)}"' in gm.get(f"{bridge}people/").text


@pytest.mark.parametrize("text", ["ledger.example.org", f"{URL}/ledger", "https://", f"{URL}:port"])
def test_invalid_public_url_is_rejected(text):
    with pytest.raises(StartupError, match="--public-url"):
        public_address.parse_public_url(text)


def test_lan_links_use_the_lan_address(settings, monkeypatch):
    ip_addresses = ["127.0.0.1", ("fe80::1", 0, 0), "172.17.0.1", "169.254.3.3", "192.168.1.20"]
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=ip) for ip in ip_addresses])
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [adapter])
    monkeypatch.setattr(addresses, "_get_default_route_address", lambda: "172.17.0.1")
    assert addresses.get_lan_address() == "172.17.0.1"
    monkeypatch.setattr(addresses, "_get_default_route_address", lambda: "")
    settings.LAN = True
    request = RequestFactory().get("/", headers={"host": "localhost:8123"})
    assert addresses.build_shareable_url(request, "/link/") == "http://192.168.1.20:8123/link/"


def test_https_redirect_is_temporary_and_untrusted_proxy_is_reported(settings):
    settings.PUBLIC_URL, settings.SECURE_SSL_REDIRECT = URL, True
    handler = public_address.apply_proxy_headers(SecurityMiddleware(lambda request: HttpResponse()))
    build_request = RequestFactory(REMOTE_ADDR="192.168.65.1", headers={"host": "localhost"}).get
    assert handler(build_request("/")).status_code == 307
    response = handler(build_request("/", headers={"X-Forwarded-Proto": "https"}))
    assert "--trusted-proxy 192.168.65.1" in response.text


@pytest.mark.parametrize("public_url", [None, URL])
def test_invite_created_on_localhost_works_from_a_lan_client(tmp_path, public_url):
    options = ["--lan", *(["--public-url", public_url] if public_url else [])]
    launcher = build_patched_launcher(BIND_TO_LOOPBACK)
    server = Server(
        tmp_path / "data", *options, launcher=launcher, FIREFLY_LAN_ADDRESS="laptop.test"
    )
    with server:
        base_url = public_url or f"http://laptop.test:{server.port}"
        assert "Requested bind address 0.0.0.0" in server.output
        assert f"one-time link: {base_url}/link/" in server.output
        gm = server.create_host(Origin=public_url or server.url)
        bridge = gm.create_campaign()
        link = gm.create_invite(bridge)
        assert f'value="{base_url}{link}"' in gm.get(f"{bridge}people/").text
        lan_client = HttpClient(server)
        lan_client.headers.update(Host=urlsplit(base_url).netloc, Origin=base_url)
        assert "Second Wind" in lan_client.accept_invite(link).get(bridge).text
