"""From a picture's file to its strokes in the chosen style, at any level of detail."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from armdraw_artwork.artwork import Artwork, PaperSize, Picture
from armdraw_artwork.geometry.plane import Points, as_pairs, length
from armdraw_artwork.layout import placing
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.pictures import scan, shading
from armdraw_artwork.pictures.faces import Face, find_faces
from armdraw_artwork.pictures.framing import Framing
from armdraw_artwork.pictures.inks import Inked, Inks
from armdraw_artwork.pictures.photograph import photograph
from armdraw_artwork.pictures.portrait import FACE_PENS, portrait
from armdraw_artwork.pictures.raster import LONGEST_SIDE, Raster, View
from armdraw_artwork.pictures.sharing import Sharing, running_costs
from armdraw_artwork.pictures.sitting import Sitting
from armdraw_artwork.pictures.skeleton import pixels_along
from armdraw_artwork.readers.omissions import NOTHING_TO_DRAW
from armdraw_common.arrays import Array
from armdraw_common.coordinates import INCH
from armdraw_common.errors import Refusal

USUAL_SIZE = 0.15
"""The longer side of a picture that has no size of its own, m."""

USUAL_MINUTES = 15.0
"""The most time for a photograph, unless ``--minutes`` is given."""

_LEAST_SCANNER_DPI = 100  # Programs write 72 or 96 into a file that has no true size.
_LEAST_PEN_SHARE = 0.02  # of a photograph's line; less is not worth a change of pen


def read_picture(data: bytes, options: ArtworkOptions, paper_size: PaperSize) -> Picture:
    """Read a PNG, JPEG, HEIC or WebP file."""
    raster = Raster(data)
    is_scan = options.style not in ("shade", "portrait") and scan.is_scan(raster.brightness(400))
    dpi = options.dpi or (raster.dpi if is_scan and raster.dpi >= _LEAST_SCANNER_DPI else 0)
    reading = _Reading(raster, options, paper_size, dpi)
    if is_scan:
        return reading.scan()
    faces = find_faces(raster)
    if faces and options.style in ("auto", "portrait"):
        return reading.portrait(faces)
    if options.style == "portrait":
        raise Refusal(
            "No face is found in it, so it cannot be a portrait. Take a photograph that looks at "
            "the camera, or give --style both."
        )
    return reading.photograph(faces)


@dataclass(frozen=True)
class _Reading:
    """A picture and what it is to be drawn with. ``dpi`` is 0 if it has no true size."""

    raster: Raster
    options: ArtworkOptions
    paper_size: PaperSize
    dpi: float

    def scan(self) -> Picture:
        view = self.raster.whole(int(np.clip(self.raster.pixels, 1000, LONGEST_SIDE)))
        lines, solid = scan.trace(self.raster.grey(view) / 255)
        if not lines:
            raise Refusal(f"{NOTHING_TO_DRAW} Scan it with more contrast.")
        size = self._size(self.raster.pixels)
        in_metres = _converter(view, size)
        pen = self._pen(in_metres(np.concatenate(lines)), size) * max(view.size)
        colours = self.raster.colours(view)
        paper = np.quantile(colours[::8, ::8], 0.9, axis=(0, 1)).clip(1)
        lines.sort(key=length, reverse=True)
        inks = Inks(self.options, pixels_along(colours, np.concatenate(lines)) / paper)
        inked = [
            (int(inks.nearest(pixels_along(colours, line).mean(0) / paper)), line) for line in lines
        ]
        if self.options.style != "lines" and solid.any():
            ink_at = np.full(solid.shape, -1)
            ink_at[solid] = inks.nearest(colours[solid] / paper)
            for ink in np.unique(ink_at[solid]).tolist():
                fill = shading.fill(ink_at == ink, shading.LAYERS[0], max(1.5 * pen, 1))
                inked += [(ink, line) for line in fill]
        strokes = [in_metres(line) for _, line in inked]
        spent = running_costs(inked, pen)[1:]

        def at_detail(detail: float) -> Artwork:
            count = int(np.searchsorted(spent, detail * spent[-1], "right"))
            left_out = (
                f"--minutes leaves out {len(inked) - count} of the scan's {len(inked)} lines."
            )
            return self._artwork(strokes, inked[:count], inks, [left_out] * (count < len(inked)))

        return Picture(at_detail, self.options.minutes)

    def photograph(self, faces: list[Face]) -> Picture:
        frame, side, pen = self._frame(self.raster.shape)
        view = self.raster.whole(side)
        style = "both" if self.options.style == "auto" else self.options.style
        seen = [face.seen_in(view) for face in faces]
        colours, is_thorough = self.raster.colours(view) / 255, bool(self.options.minutes)
        inks = Inks(self.options, colours.reshape(-1, 3))
        sharing = photograph(colours, seen, pen, inks, style, is_thorough)
        if sharing.is_blank:
            raise Refusal(
                f"{NOTHING_TO_DRAW} Choose a picture with more contrast, or try --style shade."
            )
        return self._within(frame, view, sharing, inks, [])

    def portrait(self, faces: list[Face]) -> Picture:
        framing = Framing(self.raster, faces)
        frame, side, pen = self._frame(framing.shape)
        view, person = framing.view(side)
        seen = [face.seen_in(view) for face in faces]
        sitting = Sitting(self.raster.colours(view) / 255, person, self.raster.covers(view), seen)
        inks = Inks(self.options, sitting.colours[sitting.shown > 0.5], FACE_PENS)
        sharing = portrait(sitting, pen, inks, bool(self.options.minutes))
        found = "A face is" if len(faces) == 1 else f"{len(faces)} faces are"
        notice = (
            f"{found} found, so it is drawn as a portrait. --style both draws the whole picture."
        )
        return self._within(frame, view, sharing, inks, [notice] * (self.options.style == "auto"))

    def _size(self, pixels: float) -> float:
        """The own size of a longer side that has so many of the file's pixels, m."""
        return INCH * pixels / self.dpi if self.dpi else USUAL_SIZE

    def _pen(self, points: Array, size: float) -> float:
        """The pen's width, as a share of ``size``, m, once the points are scaled for the paper."""
        scale = placing.scale_for(points, self.options, self.paper_size)
        return self.options.pen_width / 1000 / (scale * size)

    def _frame(self, shape: Array) -> tuple[Array, int, float]:
        """Return a frame's corners, m, the pixels to work in the long way, and the pen in those."""
        size = self._size(shape.max())
        frame = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * size * shape / shape.max() / 2
        pen = self._pen(frame, size)
        side = int(np.clip(2 / pen, 100, 900))
        return frame, side, side * pen

    def _within(
        self, frame: Array, view: View, sharing: Sharing, inks: Inks, notices: list[str]
    ) -> Picture:
        in_metres = _converter(view, np.ptp(frame, axis=0).max())

        def at_detail(detail: float) -> Artwork:
            inked = _without_idle_pens(sharing.at_detail(detail))
            # The frame is not drawn. It holds the size and the place, whichever lines are.
            return self._artwork(
                [*(in_metres(line) for _, line in inked), frame], inked, inks, notices
            )

        return Picture(at_detail, self.options.minutes or USUAL_MINUTES)

    def _artwork(
        self, strokes: list[Array], drawn: list[Inked], inks: Inks, notices: list[str]
    ) -> Artwork:
        """The first strokes are ``drawn``, each whole. The picture's centre is the page's."""
        if not self.dpi and not self.options.size:
            size = f"The picture is taken to be {1000 * USUAL_SIZE:g} mm long. See --size."
            notices = [size, *notices]
        by_pen = sorted(range(len(drawn)), key=lambda index: drawn[index][0])
        pens = {index: inks.names[drawn[index][0]] for index in by_pen}
        return Artwork(strokes, pens, notices, (0, 0), frozenset(pens))


def _without_idle_pens(inked: list[Inked]) -> list[Inked]:
    lengths: dict[int, float] = defaultdict(float)
    for ink, line in inked:
        lengths[ink] += length(line)
    least = _LEAST_PEN_SHARE * sum(lengths.values())
    return [(ink, line) for ink, line in inked if lengths[ink] >= least or ink == max(lengths)]


def _converter(view: View, size: float) -> Callable[[Points], Array]:
    """Return the function from a view's pixels to metres from its centre, with y up."""
    centre = (complex(*view.size) - 1 - 1j) / 2
    return lambda line: as_pairs((line - centre).conj()) * size / max(view.size)
