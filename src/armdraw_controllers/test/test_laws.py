"""The four laws against their equations, and the adaptive law's bounds."""

from functools import cache

import numpy as np
import pinocchio
import pytest
from numpy.testing import assert_allclose

from armdraw_controllers.physical import PhysicalLinks, pseudo_inertia
from armdraw_controllers.plugins import load_controller
from armdraw_model import load_cell
from armdraw_model.dynamics import Dynamics

ROBOTS = ["ur5", "ur5e", "planar2", "pendulum"]


@cache
def model(robot):
    return Dynamics(load_cell(robot=robot))


def load(name, robot="ur5", **gains):
    return load_controller(name, model(robot), robot, 0.001, gains)


def states(dof, count):
    return np.random.default_rng(2).uniform(-1, 1, (count, 5, dof))


@pytest.mark.parametrize("robot", ROBOTS)
def test_each_law_is_its_equation(robot):
    dynamics = model(robot)
    state = q, v, q_d, v_d, a_d = states(dynamics.dof, 1)[0]
    mass, coriolis = dynamics.mass_matrix(q), dynamics.coriolis_matrix(q, v)
    weight, kp = dynamics.gravity(q), 10.0 + np.arange(dynamics.dof)
    feedback = kp * (q_d - q) + 3 * (v_d - v)
    expected = {
        "pd": feedback,
        "pd-gravity": feedback + weight,
        "computed-torque": mass @ (a_d + feedback) + coriolis @ v + weight,
    }
    for name, torque in expected.items():
        assert_allclose(load(name, robot, kp=kp, kd=3).torque(*state), torque, atol=1e-10)
    v_r, a_r = v_d + 7 * (q_d - q), a_d + 7 * (v_d - v)
    torque = mass @ a_r + coriolis @ v_r + weight - 3 * (v - v_r)
    assert_allclose(load("adaptive", robot, slope=7, kd=3).torque(*state), torque, atol=1e-10)


def test_the_payload_can_be_learnt_alone():
    controller = load("adaptive", adapt="payload")
    before = controller.estimates.copy()
    for state in states(6, 20):
        controller.torque(*state)
    changed = np.array(controller.estimate_names)[np.abs(controller.estimates - before) > 1e-9]
    assert list(changed) == list(controller.estimate_names[50:60])
    assert changed[0] == "wrist_3_joint/mass"


@pytest.mark.parametrize("bounded", [True, False])
def test_wild_errors_leave_the_estimates_physical_only_if_bounded(bounded):
    controller = load("adaptive", bounded=bounded, max_extra_mass=3, max_friction=4)
    nominal = controller.estimates[:60:10].copy()
    physical = []
    for state in states(6, 50):
        controller.torque(*state)
        links, friction = np.split(controller.estimates, [60])
        bodies = [pinocchio.Inertia.FromDynamicParameters(link) for link in links.reshape(6, 10)]
        moments = np.array(
            [np.linalg.eigvalsh(body.inertia) for body in bodies if body.mass > 1e-6]
        )
        physical.append(
            (moments[:, 0] + moments[:, 1] > moments[:, 2] - 1e-6).all()
            and (links[::10] > -1e-9).all()
            and (links[::10] < 3 * nominal + 4).all()
            and ((friction >= 0) & (friction <= 4)).all()
        )
    assert all(physical) if bounded else not any(physical)


def test_the_pseudo_inertia_of_a_point_mass():
    point = np.array([0.1, -0.2, 0.3])
    parameters = pinocchio.Inertia(2.0, point, np.zeros((3, 3))).toDynamicParameters()
    scaled = np.append(point / 0.5, 1)
    assert_allclose(pseudo_inertia(parameters, 0.5), 2 * np.outer(scaled, scaled), atol=1e-14)


def test_projecting_never_raises_the_lyapunov_function():
    truth = model("ur5").link_parameters
    bodies = PhysicalLinks(truth, size=0.2, margin=1.0)

    def nearest(links):
        bodies.project((links := links.copy()).ravel())
        return links

    assert_allclose(nearest(truth), truth, atol=1e-12)
    assert bodies.rates[0, 0] == pytest.approx(1)

    def misfit(links):
        return np.einsum("ni,ij,nj->n", links - truth, np.linalg.inv(bodies.rates), links - truth)

    for noise in np.random.default_rng(3).normal(size=(50, 6, 10)):
        assert (misfit(nearest(truth + noise)) <= misfit(truth + noise)).all()


def test_links_that_drift_out_of_the_set_in_small_steps_are_all_brought_back():
    links = model("ur5").link_parameters.copy()
    bodies, random, lowest = (
        PhysicalLinks(links, size=0.2, margin=1.0),
        np.random.default_rng(0),
        [],
    )
    for step in random.normal(scale=2e-5, size=(300, 6, 10)):
        bodies.project((links := links + step).ravel())
        lowest.append(np.linalg.eigvalsh(pseudo_inertia(links[-1], 0.2))[0])
    assert min(lowest) == pytest.approx(0, abs=1e-12) and max(lowest) > 1e-3
