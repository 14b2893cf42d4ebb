"""The manual's chart: each filter's lead over its fastest peer, as bars on a logarithmic scale."""

import math
from html import escape

from .report import figure

WIDTH, LABELS, BARS, TOP, ROW = 880, 350, 390, 58, 22


def draw(leads: dict[str, tuple[float, str]]) -> str:
    ratios = [ratio for ratio, _ in leads.values()]
    low, high = math.log10(min(1, *ratios)), math.log10(max(10, *ratios))
    bottom = TOP + ROW * len(leads)

    def place(ratio: float) -> float:
        return LABELS + BARS * (math.log10(ratio) - low) / (high - low)

    def text(x: float, y: float, words: str, style: str = "") -> str:
        return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 12}"'
        ' font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        text(12, 24, "Times as fast as the fastest peer, on one thread", 'font-size="15"'),
    ]
    for tick in (tick for tick in (1, 3, 10, 30, 100, 300, 1000) if math.log10(tick) <= high):
        parts.append(f'<path d="M{place(tick):.0f} {TOP - 4}V{bottom}" stroke="#ddd"/>')
        parts.append(text(place(tick), TOP - 9, f"{tick}x", 'text-anchor="middle" fill="#666"'))
    for row, (name, (ratio, peer)) in enumerate(leads.items()):
        y = TOP + ROW * row
        left, right = sorted((place(1), place(ratio)))
        box = f'x="{left:.0f}" y="{y + 3}" width="{right - left:.0f}" height="{ROW - 6}"'
        parts += [
            text(LABELS - 10, y + 15, name, 'text-anchor="end"'),
            f'<rect {box} fill="{"#2f6f9f" if ratio >= 1 else "#b5432f"}"/>',
            text(right + 6, y + 15, f"{figure(ratio)}x {peer}"),
        ]
    return "\n".join([*parts, "</svg>\n"])
