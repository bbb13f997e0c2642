"""What an address tells: its origin and host, and whether it is a tracker or a sign-in page.

The page runtime uses the same patterns, so they must mean the same in Python and JavaScript.
"""

import re
from urllib.parse import urlsplit

from otto_dsl.core.hosts import is_in_domains

_TRACKER_HOSTS = """
    google-analytics.com analytics.google.com googletagmanager.com doubleclick.net googlesyndication.com
    googleadservices.com connect.facebook.net bat.bing.com clarity.ms ads.linkedin.com ads-twitter.com
    analytics.tiktok.com amazon-adsystem.com adnxs.com criteo.com taboola.com outbrain.com
    scorecardresearch.com quantserve.com chartbeat.net demdex.net omtrdc.net segment.io cdn.segment.com
    mixpanel.com amplitude.com
    heapanalytics.com posthog.com plausible.io hotjar.com hotjar.io fullstory.com pendo.io mc.yandex.ru
    hm.baidu.com sentry.io bugsnag.com nr-data.net browser-intake-datadoghq.com cloudflareinsights.com
    events.launchdarkly.com logx.optimizely.com events.data.microsoft.com applicationinsights.azure.com
"""
# Paths that no application would use to save a user's data.
_REPORT_PATH = (
    r"/(analytics|telemetry|beacon|pixel|rum|gen_204|csp-?reports?|web-vitals)(/(events?|batch|collect))?"
)
_END_OF_PATH = r"/?(\?|$)"

_TRACKER_HOST = "|".join(map(re.escape, _TRACKER_HOSTS.split()))

# Only on another site than the page's own.
TRACKER = rf"^https?://([^/]+\.)?({_TRACKER_HOST})[:/]|^[^?]*({_REPORT_PATH}|/collect|/track){_END_OF_PATH}"
SIGN_IN = r"[/.#_-](log|sign)[_-]?[io]n(\W|$)|/(sso|saml2?|authorize|auth|authwall|sessions?/new)(/|$)"
_SIGN_OUT = r"(log|sign)[_-]?(out|off)"


def is_tracker(url: str, page_url: str) -> bool:
    return _site_of(url) != _site_of(page_url) and bool(re.search(TRACKER, url, re.IGNORECASE))


def is_usage_report(url: str) -> bool:
    """A site's own tracker."""
    return bool(re.search(f"^[^?]*{_REPORT_PATH}{_END_OF_PATH}", url, re.IGNORECASE))


def is_sign_in(url: str) -> bool:
    return bool(re.search(SIGN_IN, without_query(url), re.IGNORECASE))


def leads_to_sign_in(url: str) -> bool:
    """Whether whoever asks for this address means to get a sign-in page."""
    return is_sign_in(url) or bool(re.search(_SIGN_OUT, url, re.IGNORECASE))


def without_query(url: str) -> str:
    """For messages too, since a query may hold a secret."""
    return url.partition("#")[0].partition("?")[0]


def _site_of(url: str) -> list[str]:
    return (urlsplit(url).hostname or "").split(".")[-2:]


def origin_of(url: str) -> str | None:
    """None for a document that has its parent's origin, or none at all."""
    parts = urlsplit(url.removeprefix("blob:"))
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if parts.netloc else None


def is_on_hosts(url: str, hosts: list[str]) -> bool:
    """Subdomains count too. True for any address if there is no host."""
    return not hosts or is_in_domains(urlsplit(url).hostname, hosts)
