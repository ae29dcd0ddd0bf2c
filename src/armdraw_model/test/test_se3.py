import numpy as np
import pinocchio as pin
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from armdraw_model import se3


def twists(angle):
    random = np.random.default_rng(1).normal(size=(20, 6))
    random[:, 3:] *= angle / np.linalg.norm(random[:, 3:], axis=1, keepdims=True)
    return random


@pytest.mark.parametrize("angle", [0, 1e-12, 1e-6, 0.0099, 0.0101, 1, 2.8, np.pi - 1e-7])
def test_exp_matches_pinocchio_and_log_undoes_it(angle):
    given = twists(angle)
    poses = se3.exp(given)
    assert_allclose(poses, [pin.exp6(twist).homogeneous for twist in given], atol=1e-9)
    assert_allclose(se3.log(poses), given, atol=1e-12)
    assert_allclose(se3.log(poses[0]), given[0], atol=1e-12)


def test_log_of_a_half_turn():
    poses = np.concatenate([se3.exp(twists(np.pi)), [np.diag([1.0, -1, -1, 1])]])
    assert_allclose(se3.exp(se3.log(poses)), poses, atol=1e-12)


def test_adjoint_and_inverse_match_pinocchio():
    poses = se3.exp(twists(1.3))
    assert_allclose(se3.adjoint(poses), [pin.SE3(pose).action for pose in poses], atol=1e-14)
    assert_allclose(se3.inverse(poses), np.linalg.inv(poses), atol=1e-14)


@pytest.mark.parametrize("pitch", [0.4, np.pi / 2, -np.pi / 2, np.pi])
def test_roll_pitch_yaw_is_about_fixed_axes_and_survives_gimbal_lock(pitch):
    rotation = se3.from_rpy((0.3, pitch, -1.1))
    assert_allclose(
        rotation, Rotation.from_euler("xyz", (0.3, pitch, -1.1)).as_matrix(), atol=1e-14
    )
    assert_allclose(se3.from_rpy(se3.to_rpy(rotation)), rotation, atol=1e-14)


def test_left_jacobian_gives_angular_velocity():
    vector, rate = np.array([0.3, -1.0, 0.6]), np.array([0.5, 0.2, -0.4])
    change = (se3.so3_exp(vector + 1e-6 * rate) - se3.so3_exp(vector - 1e-6 * rate)) / 2e-6
    velocity = se3.vee(change @ se3.so3_exp(vector).T)
    assert_allclose(se3.so3_left_jacobian(vector) @ rate, velocity, atol=1e-9)
