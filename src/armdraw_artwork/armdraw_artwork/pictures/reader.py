"""From a picture's file to its strokes in the chosen style, at any level of detail."""

from collections.abc import Callable

import numpy as np

from armdraw_artwork.artwork import Artwork, PaperSize, Picture
from armdraw_artwork.geometry.plane import Points, as_pairs, length
from armdraw_artwork.layout import placing
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.pictures import scan, shading
from armdraw_artwork.pictures.photograph import Photograph
from armdraw_artwork.pictures.raster import LONGEST_SIDE, Raster
from armdraw_artwork.readers.omissions import NOTHING_TO_DRAW
from armdraw_common.arrays import Array
from armdraw_common.coordinates import INCH
from armdraw_common.errors import Refusal

USUAL_SIZE = 0.15
"""The longer side of a picture that has no size of its own, m."""

USUAL_MINUTES = 15.0
"""The most time for a photograph, unless ``--minutes`` is given."""

_LEAST_SCANNER_DPI = 100  # Programs write 72 or 96 into a file that has no true size.


def read_picture(data: bytes, options: ArtworkOptions, paper_size: PaperSize) -> Picture:
    """Read a PNG or JPEG file."""
    raster = Raster(data)
    is_scan = options.style != "shade" and scan.is_scan(raster.brightness(400))
    dpi = options.dpi or (raster.dpi if is_scan and raster.dpi >= _LEAST_SCANNER_DPI else 0)
    size = INCH * raster.pixels / dpi if dpi else USUAL_SIZE
    notices = []
    if not dpi and not options.size:
        notices.append(f"The picture is taken to be {1000 * size:g} mm long. See --size.")
    return (_scan if is_scan else _photograph)(raster, size, notices, options, paper_size)


def _scan(
    raster: Raster, size: float, notices: list[str], options: ArtworkOptions, paper_size: PaperSize
) -> Picture:
    side = int(np.clip(raster.pixels, 1000, LONGEST_SIDE))
    brightness = raster.brightness(side)
    lines, solid = scan.trace(brightness)
    if not lines:
        raise Refusal(f"{NOTHING_TO_DRAW} Scan it with more contrast.")
    in_metres = _converter(brightness, size)
    scale = placing.scale_for(in_metres(np.concatenate(lines)), options, paper_size)
    pen = options.pen_width / 1000 / (scale * size / side)
    lines.sort(key=length, reverse=True)
    if options.style == "both" and solid.any():
        lines += shading.fill(solid, shading.LAYERS[0], max(1.5 * pen, 1))
    strokes = list(map(in_metres, lines))
    spent = np.cumsum([length(line) + 30 * pen for line in lines])

    def at_detail(detail: float) -> Artwork:
        count = int(np.searchsorted(spent, detail * spent[-1], "right"))
        left_out = f"--minutes leaves out {len(lines) - count} of the scan's {len(lines)} lines."
        return _artwork(strokes, count, notices + [left_out] * (count < len(lines)))

    return Picture(at_detail, options.minutes)


def _photograph(
    raster: Raster, size: float, notices: list[str], options: ArtworkOptions, paper_size: PaperSize
) -> Picture:
    width, height = size * raster.shape / raster.shape.max()
    frame = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (width / 2, height / 2)
    longer_side = size * placing.scale_for(frame, options, paper_size)
    in_pen_widths = longer_side / (options.pen_width / 1000)
    side = int(np.clip(2 * in_pen_widths, 100, 900))
    brightness = raster.brightness(side)
    photograph = Photograph(brightness, side / in_pen_widths, options.style, bool(options.minutes))
    if photograph.is_blank:
        raise Refusal(
            f"{NOTHING_TO_DRAW} Choose a picture with more contrast, or try --style shade."
        )
    in_metres = _converter(brightness, size)

    def at_detail(detail: float) -> Artwork:
        strokes = list(map(in_metres, photograph.lines(detail)))
        # The frame is not drawn. It holds the size and the place, whichever lines are.
        return _artwork([*strokes, frame], len(strokes), notices)

    return Picture(at_detail, options.minutes or USUAL_MINUTES)


def _artwork(strokes: list[Array], count: int, notices: list[str]) -> Artwork:
    """The first ``count`` strokes are drawn, each whole. The picture's centre is the page's."""
    drawn = range(count)
    return Artwork(strokes, dict.fromkeys(drawn, ""), notices, (0, 0), frozenset(drawn))


def _converter(image: Array, size: float) -> Callable[[Points], Array]:
    """Return the function from an image's pixels to metres from its centre, with y up."""
    height, width = image.shape
    centre = complex(width - 1, height - 1) / 2
    return lambda line: as_pairs((line - centre).conj()) * size / max(height, width)
