"""Ink by a force sensor that drifts, keeps offsets, spikes, and has turned axes."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from armdraw_core.reports import RunStart
from armdraw_metrics.recording.contact_log import Witnesses
from armdraw_metrics.recording.recorder import OpenRun
from armdraw_metrics.storage.run import load_run

RATE = 125


@pytest.mark.parametrize(("seed", "skip"), [(0, 0.0), (1, 0.05)])
def test_a_long_stroke_s_ink_is_where_the_pen_pressed(tmp_path, cell, seed, skip):
    """The stroke takes 100 s, in which the zero drifts by more than the pen presses."""
    random = np.random.default_rng(seed)
    times = np.arange(0, 104, 1 / RATE)
    x = np.interp(times, [2, 102], [-0.1, 0.1])
    z = np.interp(times, [0, 1, 2, 102, 103, 104], [0.03, 0.02, -0.001, -0.001, 0.02, 0.03])
    planned = (times >= 2) & (times <= 102)
    pressing = 1500 * np.maximum(-z, 0) * ~((times > 90) & (times < 90 + 100 * skip))
    force = Rotation.random(random_state=seed).apply(np.outer(pressing, [0.2, 0, 1]))
    force += [2, -3, 1] + 0.013 * times[:, None] * [1, -1, 1] + random.normal(0, 0.2, force.shape)
    force[times > 102] += 0.15  # An offset that the contact leaves.
    force[[200, 201, 12820, 12821]] += 8
    q = cell.joints_for(cell.upright_poses(np.column_stack([x, 0 * x, z])), cell.arm.home)

    settings = {"target": "robot", "force": 1.5}
    start = RunStart(str(tmp_path), settings, {}, [np.array([[-0.1, 0], [0.1, 0]])], [""])
    run = OpenRun(start, cell, False, Witnesses(sensor=True), {})
    for rows in np.array_split(np.arange(len(times)), 150):
        run.trace.states += np.column_stack([times, q])[rows].tolist()
        run.trace.contact.sensor.rows += map(tuple, np.column_stack([times, force])[rows])
        run.trace.add_references(times[rows], times[rows], q[rows], planned[rows], 0 * times[rows])
        run.write(np.inf)
    summary = run.finish("done", "", report=False)

    assert summary["inked_share"] == pytest.approx(1 - skip, abs=0.002)
    assert summary["status"] == ("flawed" if skip else "done")
    ink = load_run(tmp_path).flags("pen_down")
    assert (ink != (pressing > 0)).sum() < 0.1 * RATE
