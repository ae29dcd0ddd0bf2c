"""Unlike drawings on a servo that rings, before and after five trials."""

from pathlib import Path

import numpy as np
from rows import Row

import armdraw

RINGING = {"servo_resonance_hz": 7, "servo_damping": 0.35}
PLANTS = {"no lag or noise": RINGING | {"base": "ideal"}, "realistic": RINGING}
LIMITS = {"speed": 100, "accel": 1000}
LIGHTHOUSE = Path(__file__).resolve().parents[1] / "examples/lighthouse.svg"


def measure() -> list[Row]:
    """The long SVG is drawn only on the harder plant."""
    drawings = {
        "Batman": ("batman", {}),
        "a circle of 10 mm": ("circle", {"size": 10}),
        "small text": ("text:Big 8&S", {"size": 40}),
        "the hardest wave": (_wave(), {}),
    }
    rows = [_row(name, *drawing, plant) for name, drawing in drawings.items() for plant in PLANTS]
    return [*rows, _row("`lighthouse.svg`", LIGHTHOUSE, {"size": 60, "pens": "one"}, "realistic")]


def _wave() -> np.ndarray:
    """At full speed, this line shakes the pen with all of its acceleration, from 8 up to 22 Hz."""
    time = np.linspace(0, 2, 3000)
    hertz, turns = 8 + 7 * time, 8 * time + 3.5 * time**2
    return np.column_stack(
        [0.1 * time, 0.95 * np.sin(2 * np.pi * turns) / (2 * np.pi * hertz) ** 2]
    )


def _row(name: str, what: object, layout: dict[str, object], plant: str) -> Row:
    run = armdraw.simulate(what, learn=5, plant=PLANTS[plant], **LIMITS, **layout)
    assert run.status == "done", run.reason
    error = run.summary["path_error_mm"]["max"]
    trials = ", ".join(f"{each:.3f}" for each in run.learning)
    return Row(
        f"learnt: {name}, {plant}", f"{error:.3f} mm", f"trials: {trials}", "0.08 mm", error <= 0.08
    )
