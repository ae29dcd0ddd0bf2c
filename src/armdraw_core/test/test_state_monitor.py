"""A frozen driver and a waiting simulation both repeat a stamp, and only one has failed."""

import math

import pytest

from armdraw_core.state_monitor import StateMonitor


@pytest.mark.parametrize(("may_stand", "silence"), [(False, 4.0), (True, 1.0)])
def test_a_repeated_stamp_is_a_sign_of_life_only_from_a_plant_that_may_stand(may_stand, silence):
    times = [10.0]
    states = StateMonitor(may_stand, clock=lambda: times[-1])
    assert states.silence == math.inf
    assert states.hear(0.0)
    times.append(13.0)
    assert not states.hear(0.0)
    times.append(14.0)
    assert states.silence == silence
    assert states.hear(0.008)
    assert states.silence == 0


def test_equal_readings_with_fresh_stamps_are_frozen_and_silent():
    times = [0.0]
    states = StateMonitor(may_stand=False, clock=lambda: times[-1])
    for cycle, current in enumerate([0.1, 0.2, *[0.3] * 30]):
        times.append(cycle * 0.008)
        assert states.hear(times[-1], ([0.0], [0.0], [current]))
        assert states.frozen == (cycle >= 15)
    assert states.silence == pytest.approx(29 * 0.008)


def test_a_driver_that_wakes_from_a_stall_with_its_old_readings_is_not_frozen_at_once():
    states = StateMonitor(may_stand=False)
    for stamp in (0.0, *(0.118 + 0.008 * cycle for cycle in range(60))):
        assert states.hear(stamp, ([0.0], [0.0], [0.3]))
        assert states.frozen == (stamp > 0.418)
