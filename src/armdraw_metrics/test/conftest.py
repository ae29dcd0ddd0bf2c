"""Run folders made from a tip path that a test chooses."""

import numpy as np
import pytest

from armdraw_core.reports import RunStart
from armdraw_metrics.recording.trace_writer import TraceWriter
from armdraw_metrics.storage import run_folder
from armdraw_model import load_cell

SETTINGS = {"what": "test", "scheme": "ik", "controller": "servo", "target": "sim", "speed": 50}


@pytest.fixture(scope="session")
def cell():
    return load_cell()


@pytest.fixture
def make_run(tmp_path, cell):
    """Log an arm whose tip traces ``drawn`` at 50 mm/s and 125 Hz, lifting between lines."""

    def make(strokes, drawn=None, name="run", height=0.0, joint_error=0.0, pens=None, **settings):
        tips, down = [], []
        for line in strokes if drawn is None else drawn:
            along = np.append(0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1)))
            places = np.linspace(0, along[-1], round(along[-1] / 4e-4) + 1)
            xy = np.column_stack([np.interp(places, along, axis) for axis in line.T])
            tips += [(*xy[0], 0.02), *((x, y, height) for x, y in xy), (*xy[-1], 0.02)]
            down += [False, *[True] * len(xy), False]
        folder = tmp_path / name
        pens = pens or [""] * len(strokes)
        run_folder.open_run(folder, RunStart("", SETTINGS | settings, {}, strokes, pens), cell)
        if tips:
            q = cell.joints_for(cell.upright_poses(np.array(tips)), cell.arm.home)
            times = 100 + 0.008 * np.arange(len(q))
            writer = TraceWriter(folder, cell, torque_known=True)
            writer.states += np.column_stack([times, q, np.full(q.shape, 2.0)]).tolist()
            writer.add_references(times, times - 100, q + joint_error, down, np.full(len(q), 1e-4))
            writer.write()
        return folder

    return make
