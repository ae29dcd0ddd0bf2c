"""What a picture of a run's sheet showed, as the run's folder keeps it."""

from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, NonNegativeFloat, NonNegativeInt, ValidationError

from armdraw_common.errors import Refusal
from armdraw_metrics.measuring.remainder import OVERLAP
from armdraw_metrics.storage.run import Run
from armdraw_model.arrays import Array

FIGURES, SHEET, MAP = FILES = ("inspection.json", "inspection.jpg", "inspection.svg")


class PathError(BaseModel):
    max: float
    rms: float


class Gap(BaseModel):
    """A stretch without ink, by its distances along a stroke, and the place of its middle."""

    stroke: NonNegativeInt
    from_mm: NonNegativeFloat
    to_mm: NonNegativeFloat
    at_mm: tuple[float, float]


class Inspection(BaseModel):
    """inspection.json, whose keys docs/inspection.md explains."""

    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    format_version: Literal[1] = 1
    picture: str
    path_error_mm: PathError
    inked_share: float
    uncertainty_mm: float
    uncertainty_parts_mm: dict[str, float]
    shift_mm: tuple[float, float]
    turn_deg: float
    scale: float
    residual_mm: PathError
    line_width_mm: float
    shading_cover: float | None
    ignored_marks: int
    upright: Literal["known", "assumed", "unknown"]
    gaps: list[Gap]


def read_inspection(folder: Path) -> Inspection | None:
    """Read a run's inspection, if it has one."""
    if not (folder / FIGURES).exists():
        return None
    try:
        return Inspection.model_validate_json((folder / FIGURES).read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeDecodeError, ValidationError):
        raise Refusal(
            f"Cannot read {folder / FIGURES}. Run armdraw inspect again, or delete that file."
        ) from None


def part_of(stroke: Array, start: float, end: float) -> Array:
    """Return the part of a stroke (n, 2) between two distances along it, m."""
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(stroke, axis=0), axis=1)))
    places = np.union1d(np.clip([start, end], 0, along[-1]), along[(start < along) & (along < end)])
    return np.column_stack([np.interp(places, along, axis) for axis in stroke.T])


def pictured_gaps(run: Run, inspection: Inspection) -> tuple[list[Array], list[str]]:
    """Return the strokes that fill the gaps, a little into the ink each way, and their pens."""
    gaps = inspection.gaps
    if gaps and inspection.upright == "unknown":
        raise Refusal(
            "The drawing looks the same either way up, and the picture shows the sheet on its "
            "side, so the gaps could be at either end. Turn the picture upright, and inspect it "
            "again."
        )
    if any(gap.stroke >= len(run.strokes) for gap in gaps):
        raise Refusal(f"{run.folder / FIGURES} is another run's. Run armdraw inspect again.")
    strokes = [
        part_of(run.strokes[gap.stroke], gap.from_mm / 1e3 - OVERLAP, gap.to_mm / 1e3 + OVERLAP)
        for gap in gaps
    ]
    return strokes, [run.pens[gap.stroke] for gap in gaps]
