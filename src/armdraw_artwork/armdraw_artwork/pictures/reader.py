"""From a picture's file to its strokes in the chosen style, at any level of detail."""

from collections import defaultdict
from collections.abc import Callable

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
_GROUP_FACE = 0.05  # m
_GREY_OF_A_FACE = 0.001  # of a picture's area
_LEAST_PEN_SHARE = 0.01  # of a photograph's line; less is not worth a change of pen


def read_picture(data: bytes, options: ArtworkOptions, paper_size: PaperSize) -> Picture:
    """Read a PNG, JPEG, HEIC or WebP file."""
    raster, style = Raster(data), options.style
    small = raster.brightness(400)
    is_scan = style not in ("shade", "portrait") and scan.is_scan(small)
    # Somebody who stands far off before a white wall leaves hardly more grey than a scan has.
    may_have_faces = not is_scan or (style == "auto" and not scan.is_scan(small, _GREY_OF_A_FACE))
    faces = find_faces(raster, small_too=style in ("auto", "portrait")) if may_have_faces else []
    if is_scan:
        faces = [face for face in faces if not scan.is_scan(raster.grey(face.close_up()) / 255)]
    if faces and style in ("auto", "portrait"):
        return _portrait(raster, faces, options, paper_size)
    if style == "portrait":
        raise Refusal(
            "No face is found in it, so it cannot be a portrait. Take a photograph that looks at "
            "the camera, or give --style both."
        )
    if is_scan:
        return _scan(raster, options, paper_size)
    return _photograph(raster, faces, options, paper_size)


def _scan(raster: Raster, options: ArtworkOptions, paper_size: PaperSize) -> Picture:
    view = raster.whole(int(np.clip(raster.pixels, 1000, LONGEST_SIDE)))
    lines, solid = scan.trace(raster.grey(view) / 255)
    if not lines:
        raise Refusal(f"{NOTHING_TO_DRAW} Scan it with more contrast.")
    dpi = options.dpi or (raster.dpi if raster.dpi >= _LEAST_SCANNER_DPI else 0)
    size, notices = _own_size(raster.pixels, dpi, options)
    in_metres, points = _converter(view, size), np.concatenate(lines)
    scale = placing.scale_for(in_metres(points), options, paper_size)
    pen = options.pen_width / 1000 / (scale * size / max(view.size))
    colours = raster.colours(view)
    paper = np.quantile(colours[::8, ::8], 0.9, axis=(0, 1)).clip(1)
    inks = Inks(options, pixels_along(colours, points) / paper)
    lines.sort(key=length, reverse=True)
    own = np.array([pixels_along(colours, line).mean(axis=0) for line in lines]) / paper
    inked = list(zip(inks.nearest(own).tolist(), lines, strict=True))
    if options.style != "lines" and solid.any():
        ink_at = np.full(solid.shape, -1)
        ink_at[solid] = inks.nearest(colours[solid] / paper)
        for ink in np.unique(ink_at[solid]).tolist():
            fill = shading.fill(ink_at == ink, shading.LAYERS[0], max(1.5 * pen, 1))
            inked += [(ink, line) for line in fill]
    strokes = [in_metres(line) for _, line in inked]
    spent = running_costs(inked, pen)[1:]

    def at_detail(detail: float) -> Artwork:
        count = int(np.searchsorted(spent, detail * spent[-1], "right"))
        left_out = f"--minutes leaves out {len(inked) - count} of the scan's {len(inked)} lines."
        return _artwork(strokes, inked[:count], inks, notices + [left_out] * (count < len(inked)))

    return Picture(at_detail, options.minutes)


def _photograph(
    raster: Raster, faces: list[Face], options: ArtworkOptions, paper_size: PaperSize
) -> Picture:
    frame = _Frame(raster.shape, options, paper_size)
    view = raster.whole(frame.side)
    colours, seen = raster.colours(view) / 255, [face.seen_in(view) for face in faces]
    inks = Inks(options, colours.reshape(-1, 3))
    style = "both" if options.style == "auto" else options.style
    sharing = photograph(colours, seen, frame.pen, inks, style, bool(options.minutes))
    if sharing.is_blank:
        raise Refusal(
            f"{NOTHING_TO_DRAW} Choose a picture with more contrast, or try --style shade."
        )
    return frame.filled(view, sharing, inks)


def _portrait(
    raster: Raster, faces: list[Face], options: ArtworkOptions, paper_size: PaperSize
) -> Picture:
    framing = Framing(raster, faces)
    # A group grows, as far as the paper lets it, until its faces are large enough to know.
    wanted = _GROUP_FACE * framing.shape.max() / np.mean([abs(face.across) for face in faces])
    room = np.array(paper_size) - 2 * options.margin / 1000
    fitting = (room / framing.shape).min() * framing.shape.max()
    usual = max(USUAL_SIZE, np.floor(100 * min(wanted, fitting)) / 100)
    frame = _Frame(framing.shape, options, paper_size, usual)
    view, person = framing.view(frame.side)
    seen = [face.seen_in(view) for face in faces]
    sitting = Sitting(raster.colours(view) / 255, person, raster.covers(view), seen)
    inks = Inks(options, sitting.colours[sitting.shown > 0.5], FACE_PENS)
    if options.style == "auto":
        found = "A face is" if len(faces) == 1 else f"{len(faces)} faces are"
        frame.notices.append(f"{found} found, so it is a portrait. --style both draws all of it.")
    return frame.filled(view, portrait(sitting, frame.pen, inks, bool(options.minutes)), inks)


class _Frame:
    """The rectangle that a photograph is drawn in. Its ``shape`` is in the file's pixels.

    Attributes:
        side: How many pixels are worth working in, the long way.
        pen: The pen's width in those.
    """

    def __init__(
        self,
        shape: Array,
        options: ArtworkOptions,
        paper_size: PaperSize,
        usual: float = USUAL_SIZE,
    ) -> None:
        self._size, self.notices = _own_size(shape.max(), options.dpi or 0, options, usual)
        self._minutes = options.minutes or USUAL_MINUTES
        halves = self._size * shape / shape.max() / 2
        self._corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * halves
        on_paper = self._size * placing.scale_for(self._corners, options, paper_size)
        in_pen_widths = on_paper / (options.pen_width / 1000)
        self.side = int(np.clip(2 * in_pen_widths, 100, 900))
        self.pen = self.side / in_pen_widths

    def filled(self, view: View, sharing: Sharing, inks: Inks) -> Picture:
        in_metres = _converter(view, self._size)

        def at_detail(detail: float) -> Artwork:
            inked = _without_idle_pens(sharing.at_detail(detail))
            # The frame is not drawn. It holds the size and the place, whichever lines are.
            strokes = [*(in_metres(line) for _, line in inked), self._corners]
            return _artwork(strokes, inked, inks, self.notices)

        return Picture(at_detail, self._minutes)


def _own_size(
    pixels: float, dpi: float, options: ArtworkOptions, usual: float = USUAL_SIZE
) -> tuple[float, list[str]]:
    """Return the length of so many of a file's pixels, m, and a notice if that is assumed."""
    if dpi:
        return INCH * pixels / dpi, []
    notice = f"The picture is taken to be {1000 * usual:g} mm long. See --size."
    return usual, [] if options.size else [notice]


def _artwork(strokes: list[Array], drawn: list[Inked], inks: Inks, notices: list[str]) -> Artwork:
    """The first strokes are ``drawn``, each whole. The picture's centre is the page's."""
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
