"""An hour's drawing through the graph: every node's memory as it goes, and the report's size."""

import re
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from rows import Row
from runs import armdraw, require_error

TURNS = 590
MOST_GROWTH = 10.0
"""What counts as flat, MB."""


def measure() -> list[Row]:
    """Draw one wavy spiral, a single stroke, with --fast."""
    memory: dict[str, list[float]] = defaultdict(list)

    def note_memory(process: int, line: str) -> None:
        if re.match(r"drawing .* [1-9]\d%", line):
            for child in Path(f"/proc/{process}/task/{process}/children").read_text().split():
                status = Path(f"/proc/{child}/status").read_text()
                memory[child].append(int(status.split("VmRSS:")[1].split()[0]) / 1000)

    angles = np.linspace(0, 2 * np.pi * TURNS, 100 * TURNS)
    radii = np.linspace(10, 87, len(angles)) + np.sin(5.001 * angles)
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        points = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
        np.savetxt(file.name, points, delimiter=",", header="x_mm,y_mm", comments="")
        run = armdraw("draw", file.name, "--fast", on_line=note_memory)
    require_error(run, 0.1)
    growth = max(max(sizes) - sizes[0] for sizes in memory.values())
    largest = max(max(sizes) for sizes in memory.values())
    return [
        Row(
            f"one stroke of {run.summary['draw_time_s'] / 60:.0f} minutes",
            f"no node grows over {growth:.0f} MB from 10% to 90%; a report of "
            f"{run.report_bytes / 1e6:.1f} MB, made in {run.total - run.began['reporting']:.0f} s",
            f"{largest:.0f} MB, the largest node",
            "flat memory",
            growth < MOST_GROWTH,
        )
    ]
