"""The C++ loop that guards a law, on the MuJoCo UR5e: every fault ends in braking and holding."""

import numpy as np
import pytest

from armdraw_controllers.hardware_law import HardwareLaw
from armdraw_model import load_cell
from armdraw_plant.physics import STEP, Physics
from armdraw_plant.plant_settings import PlantSettings

CELL = load_cell(robot="ur5e")
HOME, JOINTS = CELL.arm.home, CELL.arm.joint_names
PERIOD = 2 * STEP
CRUISE = np.array([0.5, -0.3, 0.3, -0.5, 0.5, 0.5])
"""The joints' speeds, rad/s, after a ramp of ``RAMP`` s."""
RAMP = 0.2


@pytest.fixture(scope="module")
def laws():
    return {name: HardwareLaw(CELL, name) for name in ("computed-torque", "adaptive")}


@pytest.fixture(scope="module")
def physics():
    return Physics(CELL, PlantSettings())


@pytest.fixture
def make_rig(native, native_dynamics, laws, physics):
    def make(name="computed-torque", **changes):
        law = laws[name]
        settings = dict(law.limits) | {"reference_timeout_s": 0.02, "hold_bandwidth": 25}
        settings |= {"robot_adds_gravity": True, "robot_holds_itself": True, **changes}
        gains = dict(law.fresh().gains)
        loop = native.EffortLoop(native_dynamics(CELL), name, gains, PERIOD, settings)
        return Rig(native, loop, physics, law.dynamics, settings)

    return make


class Rig:
    """The loop on an arm without friction, whose torque acts a cycle late."""

    def __init__(self, native, loop, physics, dynamics, settings):
        self.native, self.loop, self.physics, self.dynamics = native, loop, physics, dynamics
        self.settings = settings
        self.time, self.command = 0.0, None
        self.q, self.v = HOME, np.zeros(6)
        physics.place(HOME)

    @property
    def status(self):
        return self.loop.status(JOINTS)

    def reference(self, offset=0.0):
        ramping = min(self.time, RAMP)
        q = HOME + CRUISE * (ramping**2 / (2 * RAMP) + self.time - ramping) + offset
        return self.native.Reference(q, CRUISE * ramping / RAMP, CRUISE * (self.time < RAMP) / RAMP)

    def update(self, reference, scaling=1.0, running=True):
        state = self.native.RobotState(self.q, self.v, scaling, running)
        return self.loop.update(PERIOD, state, reference)

    def run(self, seconds, reference=lambda: None, push=0.0):
        for _ in range(round(seconds / PERIOD)):
            late, self.command = self.command, self.update(reference())
            weight = self.dynamics.gravity(self.q)
            added = weight if self.settings["robot_adds_gravity"] else 0
            assert (abs(self.command + added - weight) <= self.settings["torque_nm"] + 1e-9).all()
            for _ in range(2):
                self.physics.step((self.command if late is None else late) + added + push)
            self.q, self.v = (values.copy() for values in self.physics.measure())
            self.time += PERIOD

    def assert_holds(self, cause):
        """The arm stops near where it was, and comes back after a push."""
        start = self.q
        self.run(0.5)
        held = self.q
        assert self.status.startswith("holding: ") and cause in self.status
        assert np.abs(held - start).max() < 0.05 and np.abs(self.v).max() < 1e-3
        self.run(0.1, push=1.0)
        assert np.abs(self.q - held).max() > 1e-3
        self.run(0.4, self.reference)  # No later reference counts.
        assert np.abs(self.q - held).max() < 1e-4


@pytest.mark.parametrize("robot_adds_gravity", [True, False])
def test_it_holds_the_measured_position_until_a_reference_comes(make_rig, robot_adds_gravity):
    rig = make_rig(robot_adds_gravity=robot_adds_gravity)
    rig.run(0.2)
    assert rig.status == "waiting"
    assert np.abs(rig.q - HOME).max() < 1e-9


@pytest.mark.parametrize("name", ["computed-torque", "adaptive"])
@pytest.mark.parametrize("robot_adds_gravity", [True, False])
def test_a_lost_reference(make_rig, name, robot_adds_gravity):
    rig = make_rig(name, robot_adds_gravity=robot_adds_gravity)
    rig.run(0.3, rig.reference)
    rig.run(0.01)
    assert rig.status == "tracking" and np.abs(rig.v).max() > 0.3
    rig.assert_holds("stopped coming")


@pytest.mark.parametrize(
    ("offset", "cause"),
    [
        (np.nan, "finite"),
        (np.inf, "finite"),
        (1e308, "off its reference"),
        (np.eye(6)[2] * 0.03, "elbow_joint is 0.03"),
    ],
)
def test_a_bad_reference(make_rig, offset, cause):
    rig = make_rig()
    rig.run(0.3, rig.reference)
    rig.run(PERIOD, lambda: rig.reference(offset))
    rig.assert_holds(cause)


def test_a_reference_that_makes_the_torque_overflow(make_rig, native):
    rig = make_rig("adaptive")
    rig.run(PERIOD, lambda: native.Reference(HOME, np.full(6, 1e308), np.zeros(6)))
    rig.assert_holds("torque is not finite")


@pytest.mark.parametrize("name", ["computed-torque", "adaptive"])
def test_stalls_do_not_bend_the_path(make_rig, native, name):
    """The robot keeps the last torque for 20 ms, and then waits while the reference runs on."""
    rig, line, worst = make_rig(name), np.array([0.1, -0.06, 0.08, -0.05, 0.02, 0.1]), 0.0

    def reference():
        cosine, sine = np.cos(2 * rig.time), np.sin(2 * rig.time)
        return native.Reference(HOME + line * (1 - cosine), 2 * line * sine, 4 * line * cosine)

    for cycle in range(1, 600):
        if cycle % 150 == 0:
            for _ in range(20):
                rig.physics.step(rig.command + rig.dynamics.gravity(rig.q))
            rig.q, rig.v = (values.copy() for values in rig.physics.measure())
            rig.time += 0.08
        rig.run(PERIOD, reference)
        moved = rig.q - HOME
        worst = max(worst, np.abs(moved - line * (moved @ line) / (line @ line)).max())
    assert rig.status == "tracking"
    assert worst < 5e-5
    assert np.abs(rig.q - HOME - line * (1 - np.cos(2 * rig.time))).max() < 2e-4  # It caught up.


def test_a_speed_past_its_limit(make_rig):
    rig = make_rig(speed_rad_s=[1, 1, 0.2, 1, 1, 1])
    rig.run(0.16, rig.reference)
    rig.assert_holds("elbow_joint turns at 0.2")


def test_a_torque_that_stays_past_its_limit(make_rig):
    rig = make_rig(torque_nm=np.array([4.0, 60, 45, 10, 10, 10]), error_rad=[1.0])
    rig.run(0.09, rig.reference)
    assert rig.status == "tracking"
    rig.run(0.03, rig.reference)
    rig.assert_holds("shoulder_pan_joint keeps asking")


def test_a_state_that_is_not_finite_gives_only_the_weight_and_then_holding(make_rig):
    rig = make_rig(robot_adds_gravity=False, robot_holds_itself=False)
    rig.run(0.05, rig.reference)
    q, rig.q = rig.q, np.full(6, np.nan)
    assert rig.update(rig.reference()) == pytest.approx(rig.dynamics.gravity(q), abs=0.05)
    rig.q = q
    rig.assert_holds("state is not finite")


def test_a_stopped_program_releases_the_arm_for_good(make_rig):
    rig = make_rig()
    rig.run(0.05, rig.reference)
    rig.update(rig.reference(), running=False)
    rig.update(rig.reference())
    assert rig.status == "released: The robot's program is not running."


@pytest.mark.parametrize(("jog", "status"), [(1e-4, "tracking"), (0.002, "released: The arm was")])
def test_a_pause_teaches_nothing_and_a_jog_in_it_releases_the_arm(make_rig, jog, status):
    rig = make_rig("adaptive")
    rig.update(rig.reference(0.005))
    learnt = rig.loop.law().estimates()
    for rig.q in (HOME, HOME, HOME + jog):
        rig.update(rig.reference(0.005), scaling=0.0)
    assert rig.status.startswith(status)
    assert (rig.loop.law().estimates() == learnt).all()


def test_an_arm_that_is_being_jogged_as_the_loop_starts_is_not_pulled_back(make_rig):
    rig = make_rig()
    rig.v = np.full(6, 0.2)
    for rig.q in (HOME, HOME + 0.03):
        rig.update(None, scaling=0.0)
    assert rig.status.startswith("released: The arm was moved")


@pytest.mark.parametrize("robot_adds_gravity", [True, False])
def test_the_last_command_only_carries_the_weight(make_rig, robot_adds_gravity):
    rig = make_rig(robot_adds_gravity=robot_adds_gravity)
    assert np.abs(rig.update(rig.reference(0.01))).max() > 5
    weight = 0 * HOME if robot_adds_gravity else rig.dynamics.gravity(HOME)
    assert rig.loop.release() == pytest.approx(weight)
