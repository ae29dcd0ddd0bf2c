"""The torque node's loop on the plant acting as a UR5e, in one process and on simulated time."""

import numpy as np
import pytest

from armdraw_bringup.graph import describe, scheme_parameters
from armdraw_bringup.run_spec import resolve
from armdraw_bringup.settings import Settings
from armdraw_common.errors import Refusal
from armdraw_controllers.delay_margin import delay_margin
from armdraw_controllers.effort_loop import EffortLoop
from armdraw_controllers.following import Follower, Goal, resolve_tolerances
from armdraw_controllers.hardware_law import HardwareLaw, check_motion
from armdraw_controllers.joint_trajectory import JointTrajectory, Waypoint
from armdraw_controllers.torque_service import TorqueService
from armdraw_core.spline import Spline
from armdraw_core.stepper import Stepper
from armdraw_model import load_cell
from armdraw_plant.controller_manager import EFFORT, SCALED
from armdraw_plant.driver import SimulatedDriver
from armdraw_plant.plant_settings import load_plant_settings
from armdraw_schemes.commanding.native_sender import NativeSender
from armdraw_schemes.factory import commander_type

CELL = load_cell(robot="ur5e")
HOME, JOINTS, REST = CELL.arm.home, CELL.arm.joint_names, np.zeros(6)
SWING = np.array([0.15, -0.1, 0.1, -0.15, 0.15, 0.2])
PLUGINS = ["pd-gravity", "computed-torque", "adaptive"]


class Rig:
    def __init__(self, name="computed-torque", plant="realistic", **changes):
        self.law = HardwareLaw(CELL, name)
        self.rate = self.law.needed_rate(HOME)
        self.driver = SimulatedDriver(CELL, load_plant_settings(plant).model_copy(update=changes))
        self.driver.switch([EFFORT], [SCALED], strict=True)
        self.follower = Follower(JOINTS, self.law.period)
        self.loop = EffortLoop(self.law, self.follower, self.rate)

    def move(self, swing, duration):
        points = [Waypoint(duration, HOME + swing, REST, REST)]
        self.follower.start(
            Goal(JointTrajectory(JOINTS, JOINTS, points), resolve_tolerances(JOINTS))
        )

    def run(self, duration, every=1):
        """Answer one state in ``every``, when the next one that is answered is measured."""
        driver, rows, torque = self.driver, [], REST
        for cycle in range(round(duration / driver.period)):
            if cycle % every == 0:
                late = torque
                torque = self.loop.command(driver.time, driver.robot.q, driver.robot.v)
                driver.command(EFFORT, torque if every == 1 else late)
            driver.cycle()
            rows.append([driver.robot.q, driver.robot.v, torque])
        return np.array(rows).swapaxes(0, 1)


def tip_error(q, wanted):
    return np.linalg.norm(CELL.pen_pose(q)[..., :3, 3] - CELL.pen_pose(wanted)[:3, 3], axis=-1)


@pytest.mark.parametrize("name", PLUGINS)
@pytest.mark.parametrize("friction", [0.0, 1.0])
def test_the_gains_are_stable_with_delay_and_jitter_at_the_lowest_rate(name, friction):
    rig = Rig(
        name,
        coulomb_friction_nm=friction,
        viscous_friction_nms=2 * friction,
        effort_delay_cycles=1,
        effort_jitter_cycles=2,
    )
    rig.move(SWING, 0.8)
    q, v, _ = rig.run(2.0, every=int(CELL.arm.rate_hz / rig.rate))
    assert not rig.loop.fault
    assert np.abs(v[-100:]).max() < 0.005
    assert tip_error(q[-100:], HOME + SWING).max() < 0.001


def test_the_delay_margin_agrees_with_the_closed_form_of_one_joint():
    mass, kp, kd = 2.0, 1800.0, 120.0
    crossover = np.sqrt((kd**2 + np.sqrt(kd**4 + 4 * (mass * kp) ** 2)) / (2 * mass**2))
    expected = np.arctan(kd * crossover / kp) / crossover
    assert delay_margin(*(np.array([[x]]) for x in (mass, kp, kd))) == pytest.approx(expected, 0.02)
    assert delay_margin(np.eye(1), np.eye(1), np.zeros((1, 1))) == 0


@pytest.mark.parametrize(("share", "stable"), [(0.7, True), (1.2, False)])
def test_the_plant_turns_unstable_at_the_delay_margin_and_a_limit_then_trips(share, stable):
    gains = HardwareLaw(CELL, "computed-torque").fresh().gains
    margin = delay_margin(np.eye(6), np.diag(gains.kp), np.diag(gains.kd))
    rig = Rig(plant="ideal", effort_delay_cycles=round(share * margin * CELL.arm.rate_hz))
    rig.move(SWING / 5, 0.4)
    _, v, torque = rig.run(2.5)
    assert bool(rig.loop.fault) != stable
    assert (np.abs(torque) <= rig.law.limits.torque_nm).all()
    assert np.abs(v[-20:]).max() < 0.01


@pytest.mark.parametrize("name", PLUGINS)
def test_the_command_leaves_out_the_gravity_that_the_robot_adds(name):
    q, _, torque = Rig(name, "ideal").run(0.1)
    assert np.abs(torque).max() < 1e-3
    assert np.abs(q - HOME).max() < 1e-6


def test_a_seized_joint_ends_the_goal():
    rig = Rig()
    rig.driver.robot.physics.seize(0)
    rig.move(SWING, 1.0)
    _, _, torque = rig.run(0.7)
    assert "shoulder_pan_joint" in rig.loop.fault
    assert rig.follower.goal is None
    assert (np.abs(torque) <= rig.law.limits.torque_nm).all()


@pytest.mark.parametrize(
    ("offset", "speed", "cause"),
    [(0.021, 0, "off its reference"), (0, 1.6, "turns at"), (0.019, 0, "keeps asking for")],
)
def test_each_limit_drops_the_law(offset, speed, cause):
    loop, joint = Rig().loop, np.eye(6)[1]
    loop.command(1.0, HOME, REST)
    for stamp in 1.002 + 0.002 * np.arange(60):
        torque = loop.command(stamp, HOME + offset * joint, speed * joint)
    assert cause in loop.fault
    assert np.sign(torque[1]) == -np.sign(speed)  # It only brakes.


@pytest.mark.parametrize(("every", "cause"), [(5, "rate is 100 Hz"), (30, "60 ms passed")])
def test_a_slow_loop_is_found_out(every, cause):
    loop = Rig().loop
    for stamp in np.arange(1.0, 1.6, 0.002 * every):
        loop.command(stamp, HOME, REST)
    assert cause in loop.fault


@pytest.mark.parametrize(("turn", "duration", "option"), [(2, 2, "--speed"), (0.1, 0.2, "--accel")])
def test_a_plan_near_the_limits_is_refused(turn, duration, option):
    law, x = HardwareLaw(CELL, "pd-gravity"), np.linspace(0, 1, 20)[:, None]

    def motion(duration):
        values, rates = turn * x**2 * (3 - 2 * x), 6 * turn * x * (1 - x) / duration
        return Spline(x[:, 0] * duration, HOME + values, rates * np.ones(6))

    check_motion(law.dynamics, law.limits, motion(3 * duration))
    with pytest.raises(Refusal, match=option):
        check_motion(law.dynamics, law.limits, motion(duration))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"controller": "pd"}, "sag"),
        ({"controller": "pd", "target": "robot", "hardware_torque": False}, "sag"),
        ({"robot": "ur5"}, "only on a UR5e"),
        ({"robot": "ur5", "target": "robot", "hardware_torque": False}, "only on a UR5e"),
        ({"target": "robot", "hardware_torque": False}, "opt in with --hardware-torque"),
        ({"target": "robot"}, r"armdraw_ros2_controllers|armdraw teach"),
        ({"target": "mock"}, "ignores torque"),
        ({"scheme": "resolved-rate"}, "--scheme ik"),
        ({"controller": "servo"}, "--controller"),
    ],
)
def test_what_cannot_work_is_refused_with_the_reason(given, cause):
    base = {"robot": "ur5e", "controller": "computed-torque", "hardware_torque": True}
    with pytest.raises(Refusal, match=cause):
        resolve(Settings(**base | given))


def test_the_users_gains_set_the_rate_that_is_needed(tmp_path):
    file = tmp_path / "gains.yaml"
    file.write_text("ur5e: {kd: 90}")
    law = HardwareLaw(CELL, "computed-torque", str(file))
    shipped = HardwareLaw(CELL, "computed-torque")
    assert law.fresh().gains.kp == pytest.approx(shipped.fresh().gains.kp)
    assert law.needed_rate(HOME) > 1.3 * shipped.needed_rate(HOME)
    file.write_text("kd: 300")
    with pytest.raises(Refusal, match="unstable"):
        HardwareLaw(CELL, "computed-torque", str(file))


@pytest.mark.parametrize("robot", ["ur3e", "ur10e", "ur8long", "ur20"])
def test_each_size_of_arm_has_gains_and_torque_limits_of_its_own(robot):
    cell = load_cell(robot=robot)
    for name in PLUGINS:
        law = HardwareLaw(cell, name)
        assert law.needed_rate(cell.arm.home) < 200
    assert law.limits.torque_nm[0] == pytest.approx(0.4 * cell.arm.max_torque[0])
    assert (law.limits.torque_nm < 0.5 * cell.arm.max_torque).all()


@pytest.mark.parametrize(
    ("target", "law", "built", "runs_in"),
    [
        ("robot", "adaptive", True, "driver"),
        ("robot", "adaptive", False, None),
        ("robot", "mine.py:Mine", False, "node"),
        ("sim", "adaptive", True, "node"),
    ],
)
def test_on_a_robot_a_shipped_law_runs_in_the_driver_or_not_at_all(
    target, law, built, runs_in, tmp_path, monkeypatch
):
    (tmp_path / "share" / ("armdraw_ros2_controllers" if built else "other")).mkdir(parents=True)
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    mine = "from armdraw_controllers.pd import PDGravity\nclass Mine(PDGravity): pass\n"
    (tmp_path / "mine.py").write_text(mine)
    settings = Settings(robot="ur5e", target=target, controller=law, hardware_torque=True)
    if not runs_in:
        with pytest.raises(Refusal, match="Build armdraw_ros2_controllers"):
            resolve(settings, to_teach=True)
        with pytest.raises(Refusal, match="start no torque node"):
            TorqueService(settings, CELL, None, Stepper(), None, None)
        return
    spec = resolve(settings, to_teach=True)
    assert ("torque_controller" in {node.name for node in describe(spec)}) == (runs_in == "node")
    assert (commander_type(scheme_parameters(spec)) is NativeSender) == (runs_in == "driver")
