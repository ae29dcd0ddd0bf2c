"""The fit of a joint's lag, on a virtual robot whose driver stalls."""

import struct

import numpy as np
import pytest

from armdraw_metrics.measuring.lag_fit import fit_lag
from armdraw_model import load_cell
from armdraw_plant.plant_settings import load_plant_settings
from armdraw_virtual.control_box import ControlBox


def trace(stall=0, patience=0.0, held_from=np.inf):
    """Swing the base. Once a second the driver misses ``stall`` cycles, then reads an old state."""
    cell = load_cell()
    home, rows = np.array(cell.arm.home), []
    box = ControlBox(cell, load_plant_settings("realistic"), home, patience, lambda message: None)
    box.play()
    for cycle in range(1, 500):
        time, phase = 0.008 * cycle, (cycle + 80) % 125
        command = home[0] + 0.05 * (1 - np.cos(2.3 * time) * np.cos(1.1 * time))
        if not 0 < phase <= stall + bool(stall) and time < held_from:
            angle = box.motion.plant.q[0]
        if not 0 < phase <= stall:
            whole = [round(1e6 * q) for q in (command, *home[1:])]
            box.program.hear(struct.pack(">8i", 40, *whole, 1))
            rows.append((time, command, angle))
        box.tick(time)
    assert box.program, box.message
    return np.array(rows).T


@pytest.fixture(scope="module")
def quiet():
    return fit_lag(*trace())


@pytest.mark.parametrize(("stall", "patience"), [(3, 0.0), (14, 5.0)])
def test_stalls_do_not_change_the_fit(quiet, stall, patience):
    fit = fit_lag(*trace(stall, patience))
    assert quiet.lag == pytest.approx(0.03, abs=0.001)
    assert (fit.lag, fit.delay) == pytest.approx((quiet.lag, quiet.delay), abs=0.001)
    assert fit.residual < 1e-4


def test_a_joint_that_is_held_for_half_the_time_stays_unexplained():
    assert fit_lag(*trace(held_from=2.0)).residual > 1e-3
