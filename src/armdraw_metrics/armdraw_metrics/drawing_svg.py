"""drawing.svg: the sheet at its true size, with the strokes and the ink or the pen-up moves."""

import html
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from armdraw_metrics.files import write_text
from armdraw_metrics.lines import NO_LINES, Lines
from armdraw_metrics.settings_table import played_a_part
from armdraw_metrics.summary import Summary, pens_of

TOLERANCE = 2e-6
"""Points that change a line by less than this are left out, m."""

MOST_POINTS = 200_000
MOST_PENS = 12
"""Pens after so many share the last one's colour and its entry in the key."""

_PALETTE = ("#0b3a75", "#c2185b", "#1a8f5f", "#8b4fb3", "#b08000", "#2aa5c4", "#7a5238", "#607000")
_OWN_COLOUR = re.compile(
    r"(?:^|, )(#(?!(?:[ef].){3})[0-9a-f]{6}"
    r"|black|gray|red|green|lime|blue|orange|purple|magenta|cyan|brown|pink)$"
)
"""A pen that is named after a colour is shown in it, unless that would vanish on white."""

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


def write_drawing(path: Path, summary: Summary, strokes: Lines, ink: Lines | None = None) -> None:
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
    write_text(path, "\n".join(parts))


def _margin(summary: Summary) -> Iterator[_Layer]:
    margin = summary.get("margin")
    if played_a_part("margin", summary) and margin:
        corner = (np.array(summary["paper_size_mm"]) / 2 - margin) / 1e3
        frame = corner * [[1, 1], [-1, 1], [-1, -1], [1, -1], [1, 1]]
        yield _Layer("margin", Lines.from_strokes([frame]), _MARGIN, f"margin, {margin:g} mm")


def _pen_layers(summary: Summary, strokes: Lines, ink: Lines | None) -> Iterator[_Layer]:
    """Give each pen a colour, and a layer of strokes and one of ink."""
    pens = pens_of(summary, int(strokes.starts.sum()))
    numbers = {pen: min(n, MOST_PENS - 1) for n, pen in enumerate(dict.fromkeys(pens))}
    names = [*numbers][:MOST_PENS] or [""]
    if len(numbers) > MOST_PENS:
        names[-1] = f"{len(numbers) - MOST_PENS + 1} more pens"
    asked = _by_pen(strokes, np.array([numbers[pen] for pen in pens]), len(names))
    inks = None if ink is None else _by_pen(ink, _nearest_pens(ink, asked), len(names))
    for number, (name, colour) in enumerate(zip(names, pen_colours(names), strict=True)):
        suffix, pen = f"-{number + 1}" * (number > 0), f"{name}: " * (len(names) > 1)
        style = _DRAWN if inks is None else _ASKED_FOR
        label = f"{pen}{'strokes' if inks is None else 'asked for'}"
        yield _Layer(f"strokes{suffix}", asked[number], style.format(colour), label)
        if inks is not None:
            yield _Layer(f"ink{suffix}", inks[number], _DRAWN.format(colour), f"{pen}measured ink")


def pen_colours(pens: list[str]) -> list[str]:
    """Give each pen a CSS colour: the one that it is named after, or else one of a palette."""
    spare = itertools.cycle(_PALETTE)
    colours: list[str] = []
    for own in map(_OWN_COLOUR.search, pens):
        colours.append(own[1] if own and own[1] not in colours else next(spare))
    return colours


def _by_pen(lines: Lines, pens: np.ndarray, count: int) -> list[Lines]:
    """Sort lines by the number of each one's pen."""
    of_point = pens[np.cumsum(lines.starts) - 1]
    return [Lines(lines.points[of_point == n], lines.starts[of_point == n]) for n in range(count)]


def _nearest_pens(ink: Lines, strokes: list[Lines]) -> np.ndarray:
    """The trace does not name pens, so each line of ink goes to the pen that it lies nearest to."""
    firsts, lasts = np.flatnonzero(ink.starts), np.flatnonzero(ink.ends)
    if len(strokes) == 1 or not len(ink):
        return np.zeros(len(firsts), dtype=int)
    from armdraw_metrics.path_error import Distances

    samples = ink.points[np.linspace(firsts, lasts, 5).astype(int).ravel()]
    distances = [np.hypot(*Distances(own).offsets(samples).T).reshape(5, -1) for own in strokes]
    return np.sum(distances, axis=1).argmin(axis=0)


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
