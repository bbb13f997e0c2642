"""Where an address belongs."""

from __future__ import annotations

from urllib.parse import urlsplit


def origin_of(url: str) -> str | None:
    """None for a document that has its parent's origin, or none at all."""
    parts = urlsplit(url.removeprefix("blob:"))
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if parts.netloc else None


def is_on_hosts(url: str, hosts: list[str]) -> bool:
    """With their subdomains. With no host, every address is."""
    endings = tuple(f".{host.lower().lstrip('*.')}" for host in hosts)
    return not hosts or f".{urlsplit(url).hostname}".endswith(endings)
