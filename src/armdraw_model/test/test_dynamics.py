"""Pinocchio's model against a closed form, MuJoCo and finite differences."""

import mujoco
import numpy as np
import pytest
from numpy.testing import assert_allclose

from armdraw_model import load_cell
from armdraw_model.dynamics import Dynamics

ROBOTS = ["ur5", "ur5e", "planar2", "pendulum"]


def states(dof, vectors):
    return np.random.default_rng(1).uniform(-2, 2, (5, vectors, dof))


@pytest.mark.parametrize(("options", "g"), [({}, 9.81), ({"gravity": False}, 0), ({"g": 2}, 2)])
def test_two_links_match_the_textbook(options, g):
    dynamics = Dynamics(load_cell(robot="planar2"), **options)
    for q, v, a in states(2, 3):
        cosine, sine = np.cos(q[1]) / 2, np.sin(q[1]) / 2
        mass = np.array([[1.7 + 2 * cosine, 0.35 + cosine], [0.35 + cosine, 0.35]])
        coriolis = sine * np.array([[-v[1], -v[0] - v[1]], [v[0], 0]])
        weight = g * (0.5 * np.cos(q.sum()) + np.array([1.5 * np.cos(q[0]), 0]))
        torque = mass @ a + coriolis @ v + weight
        assert_allclose(dynamics.mass_matrix(q), mass, atol=1e-12)
        assert_allclose(dynamics.coriolis_matrix(q, v), coriolis, atol=1e-12)
        assert_allclose(dynamics.gravity(q), weight, atol=1e-12)
        assert_allclose(dynamics.inverse_dynamics(q, v, a), torque, atol=1e-12)


@pytest.mark.parametrize("robot", ["ur5", "ur5e"])
def test_inverse_dynamics_matches_mujoco(robot):
    cell = load_cell(robot=robot)
    dynamics, model = Dynamics(cell), mujoco.MjModel.from_xml_string(cell.urdf())
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONSTRAINT)
    model.dof_armature[:] = cell.arm.rotor_inertia
    data = mujoco.MjData(model)
    for q, v, a in states(6, 3):
        data.qpos[:], data.qvel[:], data.qacc[:] = q, v, a
        mujoco.mj_inverse(model, data)
        assert_allclose(dynamics.inverse_dynamics(q, v, a), data.qfrc_inverse, atol=1e-7)


@pytest.mark.parametrize("robot", ROBOTS)
def test_the_regressor_gives_slotine_and_lis_torque(robot):
    dynamics = Dynamics(load_cell(robot=robot))
    for q, v, v_r, a_r in states(dynamics.dof, 4):
        coriolis = dynamics.coriolis_matrix(q, v)
        wanted = dynamics.mass_matrix(q) @ a_r + coriolis @ v_r + dynamics.gravity(q)
        links = dynamics.regressor(q, v, v_r, a_r) @ dynamics.link_parameters.ravel()
        assert_allclose(links + dynamics.rotor_inertia * a_r, wanted, atol=1e-11)
        change = (dynamics.mass_matrix(q + 1e-6 * v) - dynamics.mass_matrix(q - 1e-6 * v)) / 2e-6
        assert_allclose(change, coriolis + coriolis.T, atol=1e-7)


def test_a_result_outlives_the_next_call():
    dynamics, (first, second, *_) = Dynamics(load_cell()), states(6, 3)
    results = dynamics.inverse_dynamics(*first), dynamics.gravity(first[0])
    kept = np.array(results)
    dynamics.inverse_dynamics(*second), dynamics.gravity(second[0])
    assert_allclose(results, kept, rtol=0, atol=0)


@pytest.mark.parametrize("robot", ROBOTS)
def test_the_pens_state_matches_differences_of_its_pose(robot):
    cell, step = load_cell(robot=robot), 1e-6
    dynamics = Dynamics(cell)
    for q, v in states(cell.arm.dof, 2):
        pen, after, before = (dynamics.pen(q + t * v, v) for t in (0, step, -step))
        rate = (after.pose - before.pose) / (2 * step)
        spin = rate[:3, :3] @ pen.pose[:3, :3].T
        assert_allclose(pen.pose, cell.pen_pose(q), atol=1e-9)
        assert_allclose(pen.twist, [*rate[:3, 3], spin[2, 1], spin[0, 2], spin[1, 0]], atol=1e-7)
        assert_allclose(pen.drift, (after.twist - before.twist) / (2 * step), atol=1e-7)
