"""Draws the peers' table as an SVG, on a logarithmic scale."""

import math
from html import escape

PANELS = {
    "ms_per_call": "Mean per tool call, over a session",
    "unrelated_ms": "An unrelated shell command",
    "refusal_ms": "A refusal",
}
_WIDTH, _LEFT, _PER_DECADE, _ROW = 800, 230, 170, 22
_OURS, _THEIRS = "#1a7f37", "#8c959f"


def chart(tools):
    marks, top = [], 0
    for key, title in PANELS.items():
        top += _ROW + 8
        marks.append(f'<text x="10" y="{top}" font-weight="bold">{title}</text>')
        for tool in tools:
            top += _ROW
            marks += _bar(tool["tool"], tool[key], top)
    top += _ROW + 8
    marks += [
        f'<text x="{_x(ms)}" y="{top}" text-anchor="middle">{ms:,} ms</text>' for ms in (1, 10, 100, 1000)
    ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{top + 12}" '
            'font-family="sans-serif" font-size="13">',
            '<rect width="100%" height="100%" fill="white"/>',
            *marks,
            "</svg>\n",
        ]
    )


def _bar(name, milliseconds, baseline):
    end, colour = _x(milliseconds), _OURS if name.startswith("gatekit") else _THEIRS
    return [
        f'<text x="{_LEFT - 8}" y="{baseline}" text-anchor="end">{escape(name)}</text>',
        f'<rect x="{_LEFT}" y="{baseline - 13}" width="{end - _LEFT}" height="16" fill="{colour}"/>',
        f'<text x="{end + 6}" y="{baseline}">{milliseconds:.1f}</text>',
    ]


def _x(milliseconds):
    return _LEFT + round(_PER_DECADE * math.log10(max(milliseconds, 1)))
