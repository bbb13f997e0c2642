"""A picture of a page, kept within a size."""

import base64
import math
import struct

from otto_dsl.actions.action import Action, Field
from otto_dsl.actions.call import PAGE, Call
from otto_dsl.browser.tabs import capture
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.errors import CommandError

_MIN_QUALITY = 40
_MIN_SCALE = 0.1
_JPEG_FRAME_MARKERS = (0xC0, 0xC1, 0xC2)


def _screenshot(call: Call) -> dict[str, object]:
    with call.page() as tab:
        tab.call("loading.picturesLoaded", call.payload["mode"] == "full_page", deadline=call.deadline)
        image = _within_size(tab, call)
    width, height = _dimensions(image)
    return {
        "contentBase64": base64.b64encode(image).decode(),
        "mimeType": f"image/{call.payload['format']}",
        "width": width,
        "height": height,
        "byteLength": len(image),
    }


def _within_size(tab: Tab, call: Call) -> bytes:
    """A JPEG gives up some quality first; then the picture is made smaller, but never cropped."""
    format, quality, limit = (call.payload[key] for key in ("format", "quality", "maxBytes"))
    full_page, scale = call.payload["mode"] == "full_page", 1.0
    while True:
        image = capture.screenshot(tab, call.deadline, format, quality, full_page=full_page, scale=scale)
        if limit is None or len(image) <= limit:
            break
        if format == "jpeg" and quality > _MIN_QUALITY:
            quality = _MIN_QUALITY
        elif scale > _MIN_SCALE:
            scale = max(_MIN_SCALE, scale * 0.9 * math.sqrt(limit / len(image)))
        else:
            raise CommandError(
                "screenshot_too_large",
                f"At a tenth of its size, the picture still takes {len(image):,} bytes, not {limit:,}.",
                hint="Raise maxBytes, or take the viewport as jpeg.",
            )
    if scale < 1:
        call.caller.warn(f"The picture was scaled to {scale:.0%} to fit in {limit:,} bytes.")
    elif quality != call.payload["quality"]:
        call.caller.warn(f"The picture's quality was lowered to {quality} to fit in {limit:,} bytes.")
    return image


def _dimensions(image: bytes) -> tuple[int, ...]:
    if image.startswith(b"\x89PNG"):
        return struct.unpack_from(">II", image, 16)
    segment = 2
    while image[segment + 1] not in _JPEG_FRAME_MARKERS:
        segment += 2 + int.from_bytes(image[segment + 2 : segment + 4])
    return struct.unpack_from(">HH", image, segment + 5)[::-1]


ACTIONS = [
    Action(
        "primitive.page.screenshot",
        "A picture of a page. Gives `contentBase64`, `mimeType`, `width`, `height` and `byteLength`.",
        _screenshot,
        {
            **PAGE,
            "mode": Field(
                "string", "What the window shows, or all.", "viewport", choices=("viewport", "full_page")
            ),
            "format": Field("string", "The kind of image.", "png", choices=("png", "jpeg")),
            "quality": Field("integer", "Of a jpeg.", 80, minimum=1, maximum=100),
            "maxBytes": Field("integer", "A larger picture is made smaller until it fits.", minimum=1),
        },
        read_only=True,
    )
]
