"""The comparisons as an SVG chart: a bar from "as fast" to otto's speed."""

from __future__ import annotations

import math
from html import escape

from benchmarks.report import Comparison

_WIDTH, _LEFT, _RIGHT, _TOP, _ROW = 900, 470, 830, 60, 26
_INK, _SOFT, _FASTER, _SLOWER = "#1f2328", "#656d76", "#2c7048", "#d9822b"


def chart(comparisons: list[Comparison]) -> str:
    powers = [math.log2(value) for each in comparisons for value in (1, each.ratio)]
    lowest, highest = math.floor(min(powers)), math.ceil(max(*powers, 1))
    bottom = _TOP + _ROW * len(comparisons)

    def x(ratio: float) -> float:
        return round(_LEFT + (math.log2(ratio) - lowest) / (highest - lowest) * (_RIGHT - _LEFT), 1)

    parts = [
        f'<rect width="{_WIDTH}" height="{bottom + 12}" rx="8" fill="#fff"/>',
        _text(16, 26, "otto's speed, compared with other tools", 'font-size="16" font-weight="bold"'),
    ]
    for power in range(lowest, highest + 1):
        across = x(2**power)
        parts.append(f'<path d="M{across} {_TOP - 4}V{bottom}" stroke="{"#e3e6ea" if power else _SOFT}"/>')
        parts.append(_text(across, _TOP - 10, f"{2**power:g}x", f'fill="{_SOFT}" text-anchor="middle"'))
    for number, each in enumerate(comparisons):
        top = _TOP + number * _ROW
        start, end = sorted((x(1), x(each.ratio)))
        colour = _FASTER if each.ratio >= 1 else _SLOWER
        if not number or comparisons[number - 1].work != each.work:
            parts.append(_text(16, top + 17, each.work))
        parts += [
            _text(_LEFT - 12, top + 17, each.peer, f'fill="{_SOFT}" text-anchor="end"'),
            f'<rect x="{start}" y="{top + 5}" width="{end - start:.1f}" height="16" fill="{colour}"/>',
            _text(_WIDTH - 16, top + 17, f"{each.ratio:.2f}x", 'font-weight="bold" text-anchor="end"'),
        ]
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {bottom + 12}"'
        f' font-family="Helvetica, Arial, sans-serif" font-size="13" fill="{_INK}">'
    )
    return "\n".join([opening, *parts, "</svg>\n"])


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{escape(text)}</text>'
