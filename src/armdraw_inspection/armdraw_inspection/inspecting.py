"""Measure a run's ink in a picture file, and keep what was found in the run's folder."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from armdraw_artwork.pictures.raster import on_paper, opened
from armdraw_common.errors import Refusal
from armdraw_inspection.error_map import error_map
from armdraw_inspection.measuring import REACH, Measurement, measure
from armdraw_metrics.measuring.measures import Measures
from armdraw_metrics.reports.report import write_report
from armdraw_metrics.storage.files import refusing_failure, whole_file, write_text
from armdraw_metrics.storage.inspection import (
    FIGURES,
    MAP,
    SHEET,
    Gap,
    Inspection,
    PathError,
    part_of,
)
from armdraw_metrics.storage.run import Run

FORMATS = ("JPEG", "PNG", "TIFF", "HEIF", "WEBP")
MOST_BYTES = 250_000_000

PATTERN_REACH = 0.015
"""The calibration pattern's marks each move their own way, so they are sought this far off, m."""

SHOWN_SIDE = 1800
"""The folder's flattened picture has at most so many pixels each way."""


def read_picture(path: Path) -> bytes:
    """Read a picture's file."""
    path = path.expanduser()
    try:
        if not path.is_file():
            raise Refusal(f"There is no file {path}. Give a scan or a photograph of the sheet.")
        if path.stat().st_size > MOST_BYTES:
            raise Refusal(f"{path} is over {MOST_BYTES // 10**6} MB. Scan at 300 dpi.")
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from error


def measure_run(run: Run, name: str, data: bytes) -> Measurement:
    """Measure a run's ink in the contents of a picture file."""
    if not run.strokes:
        raise Refusal(f"{run.folder} followed no drawing, so it has no ink to inspect.")
    reach = PATTERN_REACH if run.summary.get("what") == "calibration" else REACH
    try:
        with opened(data, FORMATS) as image:
            picture = on_paper(ImageOps.exif_transpose(image), "RGB")
            picture.info = {"dpi": image.info.get("dpi", (0, 0))}
        traced = run.ink().simplified(2e-5).split()
        return measure(picture, run.paper_size, run.strokes, run.pens, traced, reach)
    except Refusal as refusal:
        whole = run.summary.get("remainder_of")
        hint = f" This run only finished {whole}: give that folder for the whole sheet."
        raise Refusal(f"{name}: {refusal}{hint if whole else ''}") from None


def inspect_run(run: Run, name: str, data: bytes) -> Inspection:
    """Measure a picture, replace any earlier inspection of the run, and rewrite its report."""
    return keep(run, name, measure_run(run, name, data))


def keep(run: Run, name: str, found: Measurement) -> Inspection:
    """Write a measurement into the run's folder and its report."""
    inspection = _figures(run, name, found)
    with refusing_failure(run.folder):
        with whole_file(run.folder / SHEET) as draft:
            scale = min(SHOWN_SIDE / max(found.flat.size), 1)
            ImageOps.scale(found.flat, scale, Image.Resampling.BOX).save(draft, quality=85)
        write_text(run.folder / MAP, error_map(found.comparison).svg().decode())
        write_text(run.folder / FIGURES, inspection.model_dump_json(indent=2) + "\n")
        measures = Measures(run)
        run.summary.update(measures.figures())  # An older or a killed run lacks some.
        write_report(measures)
    return inspection


def _mm(metres: float) -> float:
    return round(1e3 * float(metres), 3) + 0.0


def _figures(run: Run, name: str, found: Measurement) -> Inspection:
    ink = found.comparison
    gaps = []
    for stroke, start, end in ink.gaps():
        x, y = part_of(run.strokes[stroke], (start + end) / 2, end)[0]
        gaps.append(Gap(stroke=stroke, from_mm=_mm(start), to_mm=_mm(end), at_mm=(_mm(x), _mm(y))))
    left_rms = np.sqrt(np.average(ink.left**2, weights=ink.lengths))
    return Inspection(
        picture=name.encode(errors="replace").decode(),
        path_error_mm=PathError(max=_mm(ink.largest), rms=_mm(ink.rms)),
        inked_share=round(ink.inked_share, 4),
        uncertainty_mm=_mm(found.uncertainty),
        uncertainty_parts_mm={cause: _mm(doubt) for cause, doubt in found.doubts.items()},
        shift_mm=(_mm(ink.move.shift.real), _mm(ink.move.shift.imag)),
        turn_deg=round(float(np.degrees(np.angle(ink.move.factor))), 3) + 0.0,
        scale=round(abs(ink.move.factor), 5),
        residual_mm=PathError(max=_mm(ink.left.max()), rms=_mm(left_rms)),
        line_width_mm=_mm(ink.pen_width),
        shading_cover=None if ink.cover is None else round(ink.cover, 4),
        ignored_marks=len(ink.ignored),
        upright="known"
        if not found.either_way
        else "assumed"
        if abs(found.turn) < np.pi / 4
        else "unknown",
        gaps=gaps,
    )
