"""From a picture of a sheet to its ink beside the strokes, or to a refusal with advice.

The sheet's edges alone place the ink. The strokes only tell which outline is the sheet, which way
up it lies, and where to expect shading.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops
from scipy import ndimage

from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal
from armdraw_inspection.comparison import Comparison, compare
from armdraw_inspection.ink import FAINTEST, Layer, darkness, noise_of, trace_ink
from armdraw_inspection.outline import find_outlines, stretch
from armdraw_inspection.sheet import CORNERS, Sheet, fit_sheet
from armdraw_inspection.strokes import Move, Strokes, search
from armdraw_metrics.measuring.lines import Indices

Size = tuple[float, float]

# Lengths on the sheet, m.
FINEST_PIXEL = 1e-4
COARSEST_PIXEL = 4e-4
SEARCH_PIXEL = 1e-3
MOST_BLUR = 5e-4
MOST_MISFIT = 7e-4
CUT = 5e-4  # How far a sheet's sides are taken to be from their stated lengths.
BULGE = 1e-4  # How far a sheet that does not lie quite flat moves its ink in a photograph.

REACH = 2.5e-3
"""Ink further than this from a stroke, after the move of the whole, has not drawn it, m."""

MOST_PIXELS = 9e6
"""Of the flattened picture."""

DENSE = 500.0
"""Where there is more line than this in a unit of area, 1/m, bare paper may not show."""

WHOLE_SHEET = (
    "Photograph the whole sheet, flat on a darker table, with some table on all four sides. "
    "Or scan it with dark card behind it."
)


@dataclass(frozen=True)
class Measurement:
    """What a picture shows.

    Attributes:
        flat: The sheet from straight above, upright.
        doubts: How far each cause may move the ink, m, by its name.
        either_way: Whether the drawing fits as well with the sheet turned.
        turn: How far the sheet is turned anticlockwise in the picture, rad.
    """

    comparison: Comparison
    flat: Image.Image
    doubts: dict[str, float]
    either_way: bool
    turn: float

    @property
    def uncertainty(self) -> float:
        """The root of the sum of the squares of ``doubts``, m."""
        return float(np.linalg.norm(list(self.doubts.values())))


def measure(
    picture: Image.Image,
    size: Size,
    strokes: Sequence[Array],
    pens: Sequence[str] = (),
    traced: Sequence[Array] = (),
    reach: float = REACH,
) -> Measurement:
    """Measure the ink in an RGB picture of a whole sheet.

    Args:
        size: The sheet's width and height, m.
        strokes: What was asked for, each (n, 2) in the ``paper`` frame, m.
        pens: The name of each stroke's pen, if there are several.
        traced: The ink by the joints. It helps to recognise a drawing that went badly.
        reach: As ``REACH``.
    """
    asked = Strokes(strokes)
    drawn = [asked, Strokes(traced)] if len(traced) else [asked]
    pen_numbers = np.unique(pens, return_inverse=True)[1] if pens else np.zeros(len(strokes), int)
    found = []
    for sheet, move in _placings(picture, size, drawn):
        _require_measurable(sheet, picture, size)
        pixel = max(_pixel(sheet, size), FINEST_PIXEL, np.sqrt(np.prod(size) / MOST_PIXELS))
        flat = sheet.flattened(picture, _counts(size, pixel))
        comparison = _compared(flat, size, asked, pen_numbers, move, reach)
        found.append((_misfit(comparison, drawn[-1]), sheet, flat, comparison))
    least = min(each[0] for each in found)
    alike = [each[1:] for each in found if each[0] < 1.05 * least + 2e-5]
    sheet, flat, comparison = min(alike, key=lambda each: abs(np.angle(each[0].sides[0])))
    _require_same_drawing(comparison, drawn, reach)
    doubts = _doubts(sheet, size, comparison, picture.info.get("dpi", (0,))[0])
    return Measurement(comparison, flat, doubts, len(alike) > 1, -float(np.angle(sheet.sides[0])))


def _counts(size: Size, pixel: float) -> tuple[int, int]:
    return round(size[0] / pixel), round(size[1] / pixel)


def _pixel(sheet: Sheet, size: Size) -> float:
    """Return the mean size of the picture's pixels on the sheet, m."""
    return 2 * sum(size) / float(np.abs(sheet.sides).sum())


def _placings(picture: Image.Image, size: Size, drawn: list[Strokes]) -> list[tuple[Sheet, Move]]:
    """Find the sheet. Return it each way up that the drawing may be, with the drawing's move."""
    red, green, blue = picture.split()
    grey = Image.blend(green, ImageChops.darker(red, blue), 0.5)  # Paper is bright, and no colour.
    aspect = max(size) / min(size)
    outlines = find_outlines(grey, aspect) if min(grey.size) > 50 else []
    if not outlines:
        raise Refusal(f"No whole sheet of {_named(size)} shows in it. {WHOLE_SHEET}")
    coarse = _counts(size, max(SEARCH_PIXEL, max(size) / 450))
    values, ways = np.asarray(grey), []
    for outline in outlines:
        fitted, tried = fit_sheet(values, outline), []
        for sheet in map(fitted.turned, range(4)):
            lengths = np.abs(sheet.sides)
            if abs(np.log(lengths[::2].sum() / lengths[1::2].sum() * size[1] / size[0])) < 0.55:
                flat = sheet.flattened(picture, (2 * coarse[0], 2 * coarse[1]))
                tried.append((*search(_coarse_ink(flat, size), drawn), sheet))
        ways.append(sorted(tried, key=lambda each: -each[0]))
        if tried and ways[-1][0][0] > 0.8:
            break
    best = max((tried[0][0] for tried in ways if tried), default=0)
    for tried in ways:
        if tried and tried[0][0] >= 0.8 * best:
            return [(sheet, move) for score, move, sheet in tried if score >= 0.9 * tried[0][0]]
    raise Refusal(f"No whole sheet of {_named(size)} shows in it. {WHOLE_SHEET}")


def _coarse_ink(flat: Image.Image, size: Size) -> Layer:
    """Return the darkness at half the resolution, with wide patches of ink and without noise."""
    dark = darkness(flat, size).values
    grey = np.asarray(flat, np.float32).min(axis=2)
    wide = 1 - grey / max(np.quantile(grey[::3, ::3], 0.9), 1)
    dark[4:-4, 4:-4] = np.maximum(dark, wide * (wide > 0.7))[4:-4, 4:-4]
    dark = np.maximum(dark - 0.03, 0)
    return Layer(
        np.sqrt(dark[::2, ::2] + dark[1::2, ::2] + dark[::2, 1::2] + dark[1::2, 1::2]), size
    )


def _compared(
    flat: Image.Image, size: Size, asked: Strokes, pens: Indices, move: Move, reach: float
) -> Comparison:
    grid = Layer(np.empty(_counts(size, SEARCH_PIXEL)[::-1]), size)
    dense = asked.density(move, grid, 1.2e-3) > DENSE
    shaded = ndimage.binary_dilation(ndimage.binary_erosion(dense), iterations=5)
    dark = darkness(flat, size, Layer(shaded.astype(np.uint8), size))
    # Each pen's darkness is the most that lies across its strokes. The faintest sets the level.
    chosen = np.linspace(0, len(asked.points) - 1, 3000).astype(int)
    across = np.exp(1j * np.angle(1j * asked.steps[chosen]))[:, None]
    beside = move(asked.points[chosen, None] + across * np.arange(-2e-3, 2e-3, dark.pixel))
    peaks, pen = dark.at(beside).max(axis=1), pens[asked.stroke[chosen]]
    floor = max(FAINTEST, 5 * noise_of(dark))
    clear = peaks > 1.5 * floor
    usual = [np.median(peaks[clear & (pen == number)]) for number in np.unique(pen[clear])]
    level = float(np.clip(0.45 * min(usual, default=0), floor, max(0.35, floor)))
    comparison = compare(trace_ink(dark, level), asked, pens, move, reach)
    if comparison is None:
        raise Refusal(
            "No ink shows on the sheet. Take the drawn side, sharp and in good light. If the pen "
            "left nothing, check its nib and its press depth."
        )
    return comparison


def _misfit(comparison: Comparison, traced: Strokes) -> float:
    """Tell how badly the sheet fits this way up, m."""
    middles = comparison.middles[:: 1 + len(comparison.middles) // 5000]
    return comparison.rms + float(np.sqrt(np.mean(np.abs(traced.nearest(middles)[0]) ** 2)))


def _named(size: Size) -> str:
    return f"{1e3 * size[0]:.0f} × {1e3 * size[1]:.0f} mm"


def _require_measurable(sheet: Sheet, picture: Image.Image, size: Size) -> None:
    pixel = _pixel(sheet, size)
    corners = sheet.camera.to_picture(CORNERS) - sheet.camera.centre
    beyond = max(
        np.abs(corners.real).max() - picture.width / 2,
        np.abs(corners.imag).max() - picture.height / 2,
    )
    if beyond * pixel > 0.015:
        raise Refusal(f"A corner of the sheet lies outside it. {WHOLE_SHEET}")
    if pixel > COARSEST_PIXEL:
        raise Refusal(
            f"Its pixels are {1e3 * pixel:.2f} mm wide on the sheet, and {1e3 * COARSEST_PIXEL:g} "
            "is the most. Fill the picture with the sheet and give the original file, or scan at "
            "300 dpi."
        )
    if sheet.blur * pixel > MOST_BLUR:
        raise Refusal("It is blurred. Focus on the sheet, add light, and hold the camera still.")
    if sheet.misfit * pixel > MOST_MISFIT:
        raise Refusal(
            f"The sheet's edges are {1e3 * sheet.misfit * pixel:.1f} mm from straight, so they "
            "cannot place the ink. Lay the sheet flat, or scan it."
        )
    if sheet.is_scan and stretch(sheet.sides, max(size) / min(size)) > 0.03:
        raise Refusal(
            f"The sheet in it does not have the proportions of the run's, {_named(size)}. Give a "
            "picture of the whole sheet, and draw with the --paper that lies on the table."
        )


def _require_same_drawing(comparison: Comparison, drawn: list[Strokes], reach: float) -> None:
    """Most ink must run along the drawing, or else most of the drawing must be there."""
    every = 1 + len(comparison.middles) // 5000
    middles, across = comparison.middles[::every], comparison.across[::every]
    along = np.zeros(len(middles), dtype=bool)
    for lines in drawn:
        offsets, index = lines.nearest(comparison.move.undone(middles))
        step = lines.steps[index] + lines.steps[index - 1]
        parallel = np.abs(np.real(step * across.conj())) <= 0.35 * np.abs(step)
        along |= (np.abs(offsets) < reach) & parallel
    share = along[across != 0].mean() if (across != 0).mean() > 0.2 else along.mean()
    if abs(comparison.move.factor - 1) > 0.2:  # Any ink fits a drawing that is free to shrink.
        share = 0.0
    exact = (comparison.left < 5e-4).mean()
    if share < 0.7 and not (comparison.inked_share > 0.8 and share > 0.3 and exact > 0.8 * share):
        raise Refusal(
            f"It shows another drawing: only {share:.0%} of its ink runs along this run's strokes. "
            "Give the picture of this run's sheet, not mirrored, with nothing else drawn on it."
        )


def _doubts(sheet: Sheet, size: Size, comparison: Comparison, dpi: float) -> dict[str, float]:
    pixel, lengths = _pixel(sheet, size), np.abs(sheet.sides)
    cut = np.full(2, CUT)
    if sheet.is_scan and dpi:  # A scan that states its resolution also tells the sheet's size.
        misses = np.abs((lengths[:2] + lengths[2:]) / 2 * 0.0254 / float(dpi) - size)
        cut = np.maximum(cut, misses) if (misses < 0.015 * np.array(size)).all() else cut
    middles = comparison.middles
    reach = np.hypot(middles.real * cut[0] / size[0], middles.imag * cut[1] / size[1]).max()
    return {
        "paper": float(reach + (cut.max() / 2 if sheet.cropped else 0)),
        "edges": 2 * sheet.misfit * pixel,
        "lens": 0.0
        if sheet.is_scan and sheet.lens_shift() < 1
        else BULGE + 0.1 * sheet.lens_shift() * pixel,
        "pixels": float(np.hypot(0.5, 0.5 * sheet.blur)) * pixel,
    }
