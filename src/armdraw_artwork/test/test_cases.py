"""Small files that other tools have got wrong, with their options and their right answers."""

import json
from pathlib import Path

import numpy as np
import pytest

from armdraw_common.errors import Refusal
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.sources import load_drawing

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize(
    "case", json.loads((CASES / "cases.json").read_text()), ids=lambda case: case["file"]
)
def test_case(case):
    expect, arguments = dict(case["expect"]), case.get("args", [])
    names = [flag.removeprefix("--") for flag in arguments[::2]]
    options = DrawingOptions(**dict(zip(names, arguments[1::2], strict=True)))
    if "refuses" in expect:
        with pytest.raises(Refusal, match=expect["refuses"]):
            load_drawing(str(CASES / case["file"]), options, (0.297, 0.21))
        return
    drawing = load_drawing(str(CASES / case["file"]), options, (0.297, 0.21))
    assert expect.pop("warns", "") in " ".join(drawing.notices)
    points = 1000 * np.concatenate(drawing.strokes)
    found = {
        "strokes": len(drawing.strokes),
        "length_mm": 1000 * drawing.pen_down_length,
        "width_mm": np.ptp(points[:, 0]),
        "height_mm": np.ptp(points[:, 1]),
        "centre_mm": list((points.min(axis=0) + points.max(axis=0)) / 2),
    }
    within = expect.pop("within_mm", 0.03)
    for name, value in expect.items():
        assert found[name] == pytest.approx(value, abs=within), name
