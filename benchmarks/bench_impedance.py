"""Batman across uneven sheets under the impedance law, on a UR5 with no sensor and no map.

Beside it is the servo, pressing 2.5 mm: deep enough to ink every one of the sheets.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from bench_contact import KINDS, write_plant
from rows import Row

import armdraw
from armdraw_model.cell_file import update_cell_file


def measure() -> Iterator[Row]:
    """Measure the shipped sheet, and one seeded sheet of each kind."""
    for seed, kind in enumerate(("warped", *KINDS)):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            plant = write_plant(folder, kind, seed) if kind in KINDS else kind
            update_cell_file(folder / "cell.yaml", pen={"press_depth_m": 0.0025})
            options = {"plant": plant, "size": 260, "speed": 100}
            soft = armdraw.simulate("batman", controller="impedance", **options)
            stiff = armdraw.simulate("batman", cell=folder / "cell.yaml", **options)
            met = soft.status == "done" and soft.summary["inked_share"] == 1
            yield Row(f"{kind}: ink under `impedance`", _ink(soft), _ink(stiff), "100%", met)


def _ink(run: armdraw.Result) -> str:
    force = run.trace["pen_force_n"][run.trace["plan_pen_down"] > 0]
    return (
        f"{run.summary['inked_share']:.1%} at {force.mean():.1f} ± {np.std(force):.2f} N, "
        f"within {run.summary['path_error_mm']['max']:.2f} mm"
    )
