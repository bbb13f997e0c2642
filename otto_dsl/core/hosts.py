"""Whether a host belongs to a domain."""

from collections.abc import Iterable


def is_in_domains(host: str | None, domains: Iterable[str]) -> bool:
    """Subdomains count, so a domain may also be written as *.shop.example."""
    endings = tuple(f".{domain.lower().lstrip('*.')}" for domain in domains)
    return bool(host) and f".{host}".lower().rstrip(".").endswith(endings)
