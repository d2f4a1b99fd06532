"""Running behind a tunnel or reverse proxy."""

from collections.abc import Callable
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

from firefly.storage.data_directory import StartupError

View = Callable[[HttpRequest], HttpResponse]
UNTRUSTED_PROXY_MESSAGE = (
    "This request came through a proxy at {0}, which Firefly Ledger does not trust. If it is "
    "yours, start the server with --trusted-proxy {0}, or set FIREFLY_TRUSTED_PROXIES.\n"
)


def parse_public_url(text: str) -> str:
    """Validate `text` and return it in the normalized form of an Origin header."""
    try:
        url = urlsplit(text.strip().lower())
        host, port = (url.hostname or "").encode("idna").decode(), url.port
    except ValueError as error:
        raise StartupError(f"--public-url {text} is not an address: {error}") from error
    if url.scheme not in ("https", "http") or not host or url.path.strip("/") or url.query:
        raise StartupError(f"--public-url must be like https://ledger.example.org, not {text}")
    origin = f"{url.scheme}://[{host}]" if ":" in host else f"{url.scheme}://{host}"
    return origin if port in (None, 443 if url.scheme == "https" else 80) else f"{origin}:{port}"


def parse_trusted_proxies(networks: list[str]) -> list[IPv4Network | IPv6Network]:
    try:
        return [
            ip_network(network.strip(), strict=False)
            for network in ("127.0.0.0/8", "::1", *networks)
        ]
    except ValueError as error:
        raise StartupError(f"--trusted-proxy: {error}") from error


def _is_trusted_proxy(address: str) -> bool:
    try:
        return any(ip_address(address) in network for network in settings.TRUSTED_PROXIES)
    except ValueError:
        return False


def apply_proxy_headers(get_response: View) -> View:
    if not settings.PUBLIC_URL:
        raise MiddlewareNotUsed
    scheme = urlsplit(settings.PUBLIC_URL).scheme

    def middleware(request: HttpRequest) -> HttpResponse:
        meta = request.META
        if _is_trusted_proxy(meta.get("REMOTE_ADDR", "")):
            # Without X-Forwarded-Proto, assume the scheme of PUBLIC_URL.
            forwarded_scheme = meta.get("HTTP_X_FORWARDED_PROTO", "").split(",")[0].strip()
            meta["wsgi.url_scheme"] = (
                forwarded_scheme if forwarded_scheme in ("http", "https") else scheme
            )
            # Clients can forge the leftmost entries, so use the rightmost untrusted one.
            hops = [hop.strip() for hop in meta.get("HTTP_X_FORWARDED_FOR", "").split(",")]
            with suppress(ValueError, StopIteration):
                client_address = next(hop for hop in reversed(hops) if not _is_trusted_proxy(hop))
                meta["REMOTE_ADDR"] = str(ip_address(client_address))
        response = get_response(request)
        # Django's own redirect to HTTPS.
        if response.status_code == 301 and not request.is_secure():
            if meta.get("HTTP_X_FORWARDED_PROTO") == "https":
                return HttpResponse(
                    UNTRUSTED_PROXY_MESSAGE.format(meta.get("REMOTE_ADDR")), "text/plain", 502
                )
            # Browsers cache a 301, which would outlast a temporary tunnel.
            response.status_code = 307
        return response

    return middleware
