"""Reading an SVG for the size at which it will be drawn."""

import math
import re
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np
import shapely

from armdraw_artwork.artwork import Artwork, PaperSize, Point
from armdraw_artwork.geometry.outline import FLATNESS
from armdraw_artwork.geometry.plane import Points, as_pairs
from armdraw_artwork.layout import placing
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.readers import pens, units
from armdraw_artwork.readers.omissions import NOTHING_TO_DRAW
from armdraw_artwork.readers.pens import Trace
from armdraw_artwork.readers.svg.builder import SceneBuilder
from armdraw_artwork.readers.svg.document import INKSCAPE, Document
from armdraw_artwork.readers.svg.scene import Scene
from armdraw_artwork.readers.svg.tracing import Tracer, TraceSettings
from armdraw_common.arrays import Array
from armdraw_common.coordinates import INCH
from armdraw_common.errors import Refusal

_NO_SIZE = (
    "The SVG gives no size in mm or inches, so it is drawn at a browser's 96 px to the inch. "
    "For Illustrator's files give --dpi 72. Or give --units or --size."
)
_OLD_INKSCAPE = re.compile(r"0\.([0-8]\d|9[01])")


def read_svg(data: bytes, options: ArtworkOptions, paper_size: PaperSize) -> Artwork:
    """Read an SVG, with curves and hatching made for the scale that ``layout`` will give it."""
    document = Document(data)
    try:
        with np.errstate(all="ignore"):
            own_unit, on_size = _own_unit(document.root, options)
            scene = SceneBuilder(document).build(own_unit)
            traces, notices = _trace_at_final_scale(scene, options, paper_size)
    except (OverflowError, np.linalg.LinAlgError, shapely.errors.GEOSException) as error:
        raise Refusal(
            f"Its geometry cannot be worked out ({error}). Look for huge coordinates or "
            "transforms, or open it in Inkscape and save it as Plain SVG."
        ) from None
    notices = document.omissions.notices() + notices
    if not traces:
        causes = notices or ["Check in Inkscape that its shapes are visible and on the page."]
        raise Refusal(" ".join([NOTHING_TO_DRAW, *causes]))
    strokes = [_in_metres(trace.points, scene.px) for trace in traces]
    notices += [] if scene.states_size or own_unit or options.size else [_NO_SIZE]
    chosen = pens.choose_pens(traces, options)
    colors = pens.layer_colors(traces, chosen)
    return Artwork(strokes, chosen, notices + on_size, _page_centre(scene), pen_colors=colors)


def _own_unit(root: Element, options: ArtworkOptions) -> tuple[float | None, list[str]]:
    """The unit of the file's numbers, m, where it is not a browser's, and any notice."""
    given = units.given_unit(options)
    is_old = _OLD_INKSCAPE.match(root.get(f"{INKSCAPE}version", ""))
    if given or not is_old or "viewBox" in root.attrib:
        return given, []
    return INCH / 90, ["It is read at the 90 px to the inch of Inkscape before 0.92. See --dpi."]


def _page_centre(scene: Scene) -> Point | None:
    width, height = (side * scene.px for side in scene.page)
    return (width / 2, -height / 2) if math.isfinite(width + height) else None


def _trace_at_final_scale(
    scene: Scene, options: ArtworkOptions, paper_size: PaperSize
) -> tuple[list[Trace], list[str]]:
    """The scale depends on what is visible, so guess it from the page, trace, and correct it."""
    if not scene.shapes:
        return [], []

    def scale_of(points: Points) -> float:
        centre, px = _page_centre(scene), scene.px
        return placing.scale_for(_in_metres(points, px), options, paper_size, centre) * px * 1000

    width, height = scene.canvas[2:]
    mm_per_px = scale_of(np.array([0, width, 1j * height, width + 1j * height]))
    wanted_colors = frozenset(pens.named_colors(options.colors))
    settings = TraceSettings(0, see_through=options.see_through, wanted_colors=wanted_colors)
    extra = []
    for attempt in range(4):
        settings = replace(settings, flatness=FLATNESS * options.tolerance / mm_per_px)
        if options.hatch and attempt:
            # The page's y runs down, so angles on it run the other way.
            direction = math.radians((options.rotate - options.hatch_angle) % 180)
            settings = replace(settings, hatch=(options.hatch / mm_per_px, direction))
        tracer = Tracer(scene, settings)
        if not tracer.traces and not attempt:
            settings = replace(settings, wants_blank_strokes=True)
            tracer = Tracer(scene, settings)
            extra = ["Its lines have the page's own colour. They are drawn all the same."]
        if not tracer.traces:
            return [], tracer.notices
        guess, mm_per_px = mm_per_px, scale_of(np.concatenate([t.points for t in tracer.traces]))
        if settings.hatch and abs(mm_per_px / guess - 1) < 1e-3:
            break
        if not options.hatch and 0.5 < mm_per_px / guess < 1.25:
            break
    return tracer.traces, tracer.notices + extra


def _in_metres(points: Points, px: float) -> Array:
    return as_pairs(points.conj()) * px
