"""The C++ guard of streamed positions: Play never finds a target that the arm has left."""

import numpy as np
import pytest

HERE, STILL = np.array([0.1, -0.2]), np.zeros(2)


@pytest.fixture
def guard(native):
    return native.PositionGuard(2)


@pytest.fixture
def update(native, guard):
    def update(q, command=None, v=STILL, scaling=1.0, running=True):
        return guard.update(native.RobotState(q, v, scaling, running), command)

    return update


def test_it_starts_at_the_measured_position_and_then_keeps_the_last_command(guard, update):
    assert (update(HERE) == HERE).all()
    assert (update(HERE, HERE + 0.01) == HERE + 0.01).all()
    assert (update(HERE + 0.005) == HERE + 0.01).all()
    assert guard.fault() is None


def test_a_pause_with_no_jog_changes_nothing(guard, update):
    update(HERE, HERE + 0.01, v=STILL + 0.3)
    update(HERE + 0.008, v=STILL + 0.1, scaling=0.0)
    for noise in (0.0, 1e-4):
        assert (update(HERE + 0.01 + noise, HERE + 1, scaling=0.0) == HERE + 0.01).all()
    assert (update(HERE + 0.01, HERE + 0.011) == HERE + 0.011).all()
    assert guard.fault() is None


@pytest.mark.parametrize(("jog", "speed"), [(0.001, 0.0), (0.087, 0.0), (0.01, 0.2)])
def test_a_jog_in_a_pause_drops_the_target_for_good(guard, update, jog, speed):
    update(HERE, HERE)
    for q in (HERE, HERE + jog):
        update(q, v=STILL + speed, scaling=0.0)
    assert "moved while the robot was paused" in guard.fault()
    assert (update(HERE + jog, HERE) == HERE + jog).all()


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ({"running": False}, "not running"),
        ({"command": HERE * np.nan}, "finite angle"),
        ({"v": STILL * np.nan}, "state is not finite"),
    ],
)
def test_other_faults_drop_it_too(guard, update, trouble, cause):
    update(HERE, HERE + 0.01)
    assert (update(HERE, **trouble) == HERE).all()
    assert cause in guard.fault()
