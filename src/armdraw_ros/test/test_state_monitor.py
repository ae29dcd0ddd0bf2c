"""A frozen driver and a waiting simulation both repeat a stamp, and only one has failed."""

import math

import pytest

from armdraw_ros.state_monitor import StateMonitor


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
