"""The practice site: a small plant shop, served on this computer, to try otto on."""

from otto_dsl.authoring.practice.server import DEFAULT_PORT, PracticeSite, open_site

__all__ = ["DEFAULT_PORT", "PracticeSite", "open_site"]
