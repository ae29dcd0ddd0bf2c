"""The TCP's pose comes as a quaternion."""

import pytest
from scipy.spatial.transform import Rotation

conversions = pytest.importorskip("armdraw_schemes.nodes.conversions", reason="ROS is absent")


def test_a_quaternion_gives_scipys_rotation():
    for turn in Rotation.random(5, 0):
        assert conversions.from_quaternion(turn.as_quat()) == pytest.approx(turn.as_matrix())
