"""drawing.svg: the sheet at its true size, with the strokes and the ink or the pen-up moves."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from armdraw_metrics.measuring.lines import NO_LINES, Lines
from armdraw_metrics.reports.pens import Pens
from armdraw_metrics.reports.settings_table import played_a_part
from armdraw_metrics.storage.summary import Summary, pens_of

TOLERANCE = 2e-6
"""Points that change a line by less than this are left out, m."""

MOST_POINTS = 200_000

_MARGIN = 'stroke="#9aa3ad" stroke-width="0.2" stroke-dasharray="3 2"'
_PEN_UP = 'stroke="#d9541e" stroke-width="0.2" stroke-dasharray="1 1"'
_ASKED_FOR = 'stroke="{}" stroke-width="0.9" stroke-opacity="0.25"'
_DRAWN = 'stroke="{}" stroke-width="0.35"'


class _Layer(NamedTuple):
    """A path's id, its lines, its SVG attributes, and its words in the key."""

    name: str
    lines: Lines
    style: str
    label: str


def drawing_svg(summary: Summary, strokes: Lines, ink: Lines | None = None) -> str:
    """Draw ``ink`` over the strokes; with None, preview the strokes and the moves between them.

    The key stands under the sheet, so it never covers the drawing.
    """
    width, height = summary["paper_size_mm"]
    layers = [*_margin(summary), *_pen_layers(summary, strokes, ink)]
    if ink is None:
        layers.insert(0, _Layer("pen-up", _pen_up_moves(strokes), _PEN_UP, "pen-up moves"))
    sizes = f"Sheet {width:g} × {height:g} mm."
    if len(strokes):
        sizes += " Drawing {:.1f} × {:.1f} mm.".format(*1e3 * np.ptp(strokes.points, axis=0))
    key, bottom = _key(sizes, [layer for layer in layers if len(layer.lines)], width, height)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}mm" height="{bottom:g}mm" '
        f'viewBox="0 0 {width:g} {bottom:g}" stroke-linecap="round" stroke-linejoin="round">',
        f"<title>{_text(summary.get('what') or 'Drawing')}</title>",
        f'<rect width="{width:g}" height="{bottom:g}" fill="#eef1f4"/>',
        f'<rect id="sheet" x="0.15" y="0.15" width="{width - 0.3:g}" height="{height - 0.3:g}" '
        'fill="white" stroke="#566070" stroke-width="0.3"/>',
        *(
            f'<path id="{name}" fill="none" {style} d="{_data(lines, width, height)}"/>'
            for name, lines, style, _ in layers
        ),
        *key,
        "</svg>\n",
    ]
    return "\n".join(parts)


def _margin(summary: Summary) -> Iterator[_Layer]:
    margin = summary.get("margin")
    if played_a_part("margin", summary) and margin:
        corner = (np.array(summary["paper_size_mm"]) / 2 - margin) / 1e3
        frame = corner * [[1, 1], [-1, 1], [-1, -1], [1, -1], [1, 1]]
        yield _Layer("margin", Lines.from_strokes([frame]), _MARGIN, f"margin, {margin:g} mm")


def _pen_layers(summary: Summary, strokes: Lines, ink: Lines | None) -> Iterator[_Layer]:
    """Give each pen a colour, and a layer of strokes and one of ink."""
    pens = Pens(strokes, pens_of(summary, int(strokes.starts.sum())), summary.get("pen_colors"))
    inks = [] if ink is None else [*pens.sort(ink, pens.of_lines(ink))]
    for number, (name, colour, asked) in enumerate(pens.sort(strokes, pens.of_strokes)):
        suffix, pen = f"-{number + 1}" * (number > 0), f"{name}: " * (len(pens.names) > 1)
        style, label = (_ASKED_FOR, "asked for") if inks else (_DRAWN, "strokes")
        yield _Layer(f"strokes{suffix}", asked, style.format(colour), pen + label)
        if inks:
            drawn = inks[number][2]
            yield _Layer(f"ink{suffix}", drawn, _DRAWN.format(colour), f"{pen}measured ink")


def _key(sizes: str, layers: list[_Layer], width: float, top: float) -> tuple[list[str], float]:
    """Lay out the key under the sheet, and return its elements and its lower edge, mm."""
    font = min(3.5, width / 36)
    x, y = font, top + 1.8 * font
    parts = [
        f'<g id="key" font-family="sans-serif" font-size="{font:g}" fill="#1c2430">',
        f'<text x="{x:g}" y="{y:g}">{sizes}</text>',
    ]
    x = width
    for layer in layers:
        label = layer.label if len(layer.label) <= 48 else f"{layer.label[:24]}…{layer.label[-23:]}"
        room = font * (4.5 + 0.58 * len(label))
        if x + room > width:
            x, y = font, y + 1.6 * font
        parts.append(f'<path {layer.style} d="M{x:g} {y - 0.3 * font:g}h{2.4 * font:g}"/>')
        parts.append(f'<text x="{x + 3 * font:g}" y="{y:g}">{_text(label)}</text>')
        x += room
    return [*parts, "</g>"], round(y + font, 1)


def _text(words: object) -> str:
    return html.escape(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", str(words)))


def _pen_up_moves(strokes: Lines) -> Lines:
    if not len(strokes):
        return NO_LINES
    ends = np.stack([strokes.points[strokes.ends][:-1], strokes.points[strokes.starts][1:]], axis=1)
    return Lines.from_strokes(list(ends))


def _data(lines: Lines, width: float, height: float) -> str:
    lines = lines.simplified(TOLERANCE, MOST_POINTS)
    on_page = lines.points * (1e3, -1e3) + (width / 2, height / 2)
    return "".join(
        f"{'M' if starts else 'L'}{x:.3f} {y:.3f}"
        for starts, (x, y) in zip(lines.starts.tolist(), on_page.tolist(), strict=True)
    )
