"""URL origins and proxy selection. Every httpx client is made with these options."""

from contextlib import suppress
from functools import cache
from ipaddress import ip_address, ip_network
from typing import Any
from urllib.parse import urlsplit


def is_same_origin(first_url: str, second_url: str) -> bool:
    """Compare scheme, host and port. Return False if either URL is invalid."""
    try:
        return _parse_origin(first_url) == _parse_origin(second_url)
    except ValueError:
        return False


def _parse_origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url.strip())
    default_port = 443 if parts.scheme == "https" else 80
    return parts.scheme, parts.hostname, default_port if parts.port is None else parts.port


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host == "localhost" or host.endswith(".localhost")


def build_httpx_client_options(url: str) -> dict[str, Any]:
    """Return the httpx client options for `url`.

    urllib reads the proxy variables, because httpx proxies loopback requests, ignores ranges in
    NO_PROXY, and fails on `socks://` and `NO_PROXY=[::1]`.
    """
    is_plain_http = urlsplit(url).scheme == "http"
    return {
        "trust_env": False,
        "proxy": _select_proxy(url),
        "verify": _create_ssl_context(is_plain_http),
    }


def _select_proxy(url: str) -> str | None:
    from urllib.request import getproxies, proxy_bypass

    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or is_loopback(url) or proxy_bypass(parts.netloc):
        return None
    for bypass_range in proxies.get("no", "").split(","):
        with suppress(ValueError):
            if ip_address(parts.hostname or "") in ip_network(
                bypass_range.strip(" []"), strict=False
            ):
                return None
    return proxy.replace("socks://", "socks5://") if "://" in proxy else f"http://{proxy}"


@cache
def _create_ssl_context(is_plain_http: bool) -> object:
    """Load CA certificates only for HTTPS: loading them takes longer than a local request."""
    import ssl

    import httpx

    return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if is_plain_http else httpx.create_ssl_context()
