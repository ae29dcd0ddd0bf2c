"""Batman on the realistic plant, before and after armdraw tune, which has not seen it."""

import tempfile
from pathlib import Path

from rows import Row
from runs import armdraw

RINGING = "servo_resonance_hz: 7\nservo_damping: 0.35\n"
"""A mode that the lag and the delay which tune fits cannot describe."""


def measure() -> list[Row]:
    """A row for each lag under ``ik``, and for the other schemes at the realistic plant's own."""
    return [
        *_rows(0.01, ["ik"]),
        *_rows(0.03, ["ik", "resolved-rate", "jacobian-transpose"]),
        *_rows(0.06, ["ik"]),
        *_rows(0.03, ["ik"], rings=True),
        *_rows(0.0, ["ik"], rings=True),
    ]


def _rows(lag: float, schemes: list[str], rings: bool = False) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        plant, cell = Path(folder, "plant.yaml"), Path(folder, "cell.yaml")
        plant.write_text(f"servo_lag_s: {lag}\n" + RINGING * rings)
        options = ("--cell", cell, "--plant", plant, "--speed", 100, "--accel", 1000, "--fast")
        armdraw("tune", *options)
        rows = []
        for scheme in schemes:
            before, after = (
                armdraw("draw", "batman", "--scheme", scheme, *options, *more).summary
                for more in (["--untuned"], [])
            )
            error, time = after["path_error_mm"]["max"], after["draw_time_s"]
            held = scheme == "ik" and not rings
            rows.append(
                Row(
                    f"tuned for a lag of {1000 * lag:.0f} ms{', ringing' * rings}, `{scheme}`",
                    f"{error:.3f} mm in {time:.2f} s",
                    f"untuned: {before['path_error_mm']['max']:.3f} mm "
                    f"in {before['draw_time_s']:.2f} s",
                    "0.1 mm, at most 10% longer" if held else "",
                    error <= 0.1 and time <= 1.1 * before["draw_time_s"] if held else None,
                )
            )
        return rows
