"""Cubic and quintic segments, against SciPy's polynomials with the same end conditions."""

import numpy as np
import pytest
from scipy.interpolate import BPoly

from armdraw_common.errors import Refusal
from armdraw_trajectories.profiles import cubic, quintic


@pytest.mark.parametrize(("make", "orders"), [(cubic, 2), (quintic, 3)])
@pytest.mark.parametrize("shape", [(), (6,)])
def test_general_end_conditions_match_scipy(make, orders, shape):
    conditions = np.random.default_rng(0).normal(size=(orders, 2, *shape))
    segment = make(*conditions[0], 1.7, *conditions[1:].reshape(-1, *shape))
    reference = BPoly.from_derivatives([0, 1.7], conditions.swapaxes(0, 1))
    times = np.linspace(0, 1.7, 6)
    for order, values in enumerate(segment.sample(times)):
        np.testing.assert_allclose(values, reference(times, order), atol=1e-10)


@pytest.mark.parametrize(("make", "speed", "accel"), [(cubic, 1.5, 6), (quintic, 1.875, 5.7735)])
def test_rest_to_rest_has_the_textbook_peaks(make, speed, accel):
    _, velocity, acceleration = make(1, 4, 2).sample(np.linspace(0, 2, 2001))
    assert velocity.max() == pytest.approx(speed * 3 / 2)
    assert acceleration.max() == pytest.approx(accel * 3 / 4, rel=1e-4)


def test_one_time_gives_one_vector_and_the_ends_hold():
    segment = quintic([0, 1], [2, 3], 1.0)
    np.testing.assert_allclose(segment.sample(-1), [[0, 1], [0, 0], [0, 0]], atol=1e-12)
    np.testing.assert_allclose(segment.sample(5), [[2, 3], [0, 0], [0, 0]], atol=1e-12)


@pytest.mark.parametrize("duration", [0, -1, np.nan])
def test_a_duration_must_be_positive(duration):
    with pytest.raises(Refusal, match="positive duration"):
        cubic(0, 1, duration)
