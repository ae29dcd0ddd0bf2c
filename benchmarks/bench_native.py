"""One update of each ros2_control plugin on a UR5e, beside one cycle of the Python loop."""

import os
import re
import subprocess
import time
from pathlib import Path

import numpy as np
from rows import Row

from armdraw_controllers.effort_loop import EffortLoop
from armdraw_controllers.following import Follower
from armdraw_controllers.hardware_law import HardwareLaw
from armdraw_controllers.parameters import PLUGIN_PACKAGE, PLUGIN_TYPES
from armdraw_model import load_cell
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell

CYCLES = 20_000
TARGET_US = 100


def plugin_times(prefix: Path, cell: Cell, name: str) -> Array:
    """Return how long each update took in a controller manager, µs."""
    urdf = re.sub(r"<ros2_control.*</ros2_control>", "", cell.urdf(), flags=re.DOTALL)
    config = prefix / "share" / PLUGIN_PACKAGE / "config"
    gains = Path(__file__).with_name("pd.yaml") if name == "pd" else config / f"{name}.yaml"
    command = [
        prefix / "lib" / PLUGIN_PACKAGE / "time_update",
        PLUGIN_TYPES[name].removeprefix(f"{PLUGIN_PACKAGE}/"),
        urdf,
        config / "ur5e.yaml",
        gains,
        *cell.arm.joint_names,
    ]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise AssertionError(f"time_update failed for {name}:\n{result.stderr[-2000:]}")
    return np.array(result.stdout.split(), dtype=float)


def python_times(cell: Cell, name: str) -> Array:
    """Return how long each cycle of the Python node's loop took, without its messages, µs."""
    law = HardwareLaw(cell, name)
    loop = EffortLoop(law, Follower(cell.arm.joint_names, law.period), needed_rate=None)
    noise = np.random.default_rng(0).normal(0, 1e-4, (CYCLES, 2, cell.arm.dof))
    times = []
    for cycle, (offset, v) in enumerate(noise):
        q = cell.arm.home + offset / 100
        start = time.perf_counter()
        loop.command(cycle * law.period, q, v)
        times.append(time.perf_counter() - start)
    if loop.fault:
        raise AssertionError(loop.fault)
    return 1e6 * np.array(times)


def measure() -> list[Row]:
    """Time each law both ways, on the wall clock."""
    prefixes = map(Path, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    prefix = next(
        (p for p in prefixes if (p / "lib" / PLUGIN_PACKAGE / "time_update").exists()), None
    )
    target = f"under {TARGET_US} µs"
    if prefix is None:
        return [
            Row(
                "A plugin's update", f"not run: build and source {PLUGIN_PACKAGE}", "", target, None
            )
        ]
    cell, rows = load_cell(robot="ur5e"), []
    for name in PLUGIN_TYPES:
        ours = np.percentile(plugin_times(prefix, cell, name), 99)
        peer = "the Python node refuses it"
        if name != "pd":
            peer = f"the Python loop: {np.percentile(python_times(cell, name), 99):.0f} µs"
        what = f"`{name}`, 99th percentile of an update"
        rows.append(Row(what, f"{ours:.1f} µs", peer, target, bool(ours < TARGET_US)))
    return rows
