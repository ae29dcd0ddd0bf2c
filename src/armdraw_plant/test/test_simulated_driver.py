"""The plant without ROS, on a counted clock."""

import numpy as np
import pytest
from scipy.interpolate import BPoly
from scipy.signal import lsim

from armdraw_common.errors import Refusal
from armdraw_controllers.following import Code, Goal, JointTolerance, resolve_tolerances
from armdraw_controllers.joint_trajectory import JointTrajectory, Waypoint
from armdraw_model import load_arm, load_cell
from armdraw_model.dynamics import Dynamics
from armdraw_plant.controller_manager import EFFORT, POSITION, SCALED
from armdraw_plant.driver import SimulatedDriver
from armdraw_plant.pacing import Readers, RealTime, Stream
from armdraw_plant.physics import Physics
from armdraw_plant.plant_settings import PlantSettings, load_plant_settings
from armdraw_plant.rehearsal import Fault, parse_fault, parse_start

MOVE = np.array([0.04, -0.04, 0.06, 0.04, 0.02, -0.06])
IDEAL = PlantSettings()


def send(driver, move=MOVE, path=0.0):
    """Start a quintic move of 0.5 s. Return the list that gets its outcome, and SciPy's curve."""
    names, q = driver.arm.joint_names, driver.arm.home
    knots = [[q, 0 * q, 0 * q], [q + move[: len(q)], 0 * q, 0 * q]]
    points = [Waypoint(time, *knot) for time, knot in zip((0, 0.5), knots, strict=True)]
    tolerances = resolve_tolerances(names, [JointTolerance(name, path) for name in names])
    outcomes = []
    goal = Goal(JointTrajectory(names, names, points), tolerances, on_end=outcomes.append)
    driver.followers[SCALED].start(goal)
    return outcomes, lambda t: BPoly.from_derivatives([0, 0.5], knots)(np.clip(t, 0, 0.5))


def run(driver, duration):
    return np.array(
        [driver.cycle() or driver.robot.q for _ in range(round(duration / driver.period))]
    )


def pen_gap(cell, q, expected):
    return np.linalg.norm((cell.pen_pose(q) - cell.pen_pose(expected))[:, :3, 3], axis=1).max()


def test_pd_on_planar2_gives_the_reference_cost():
    physics, cost = Physics(load_cell(robot="planar2"), IDEAL, q0=[0, 0]), 0.0
    for _ in range(10_000):
        (q, v), sin, cos = physics.measure(), np.sin(physics.time / 2), np.cos(physics.time / 2)
        error, rate_error = np.array([sin, cos]) / 2 - q, np.array([cos, -sin]) / 4 - v
        cost += error @ error * 0.001
        physics.step([100, 80] * error + [20, 16] * rate_error)
    assert cost == pytest.approx(0.371772472, rel=1e-8)


@pytest.mark.parametrize("gravity", [True, False])
def test_a_chosen_step_and_g_set_the_fall_and_the_clock(gravity):
    cell, q, moon = load_cell(robot="planar2"), np.array([0.3, 0.5]), 1.62
    physics = Physics(cell, IDEAL, gravity, q, step=0.004, g=moon)
    physics.step([0.0, 0.0])
    earth = Dynamics(cell)
    fall = -np.linalg.solve(earth.mass_matrix(q), earth.gravity(q)) * moon / 9.81 * gravity
    assert physics.measure()[1] == pytest.approx(fall * 0.004, abs=1e-12)
    assert physics.time == pytest.approx(0.004)


def test_the_true_arm_is_pinocchios_plus_its_payload():
    cell, q, v = load_cell(), load_arm("ur5").home, 5 * MOVE
    physics = Physics(cell, PlantSettings(payload_kg=2))
    nominal = Physics(cell, IDEAL)
    nominal.place(q, v)
    nominal.step(Dynamics(cell).inverse_dynamics(q, v, MOVE))
    assert nominal.measure()[1] == pytest.approx(v + MOVE * 0.001, abs=1e-9)
    lifts = [(cell.arm.fk(q + d) - cell.arm.fk(q - d))[2, 3] / 2e-6 for d in 1e-6 * np.eye(6)]
    physics.step(Dynamics(cell).gravity(q) + 2 * 9.81 * np.array(lifts))
    assert physics.measure()[1] == pytest.approx(0, abs=1e-8)


def test_sampling_agrees_with_scipy_for_mixed_derivatives():
    knots = np.random.default_rng(0).normal(size=(5, 3, 2))
    times, counts = [0, 0.4, 0.5, 1.3, 2], [3, 3, 2, 3, 1]
    points = [Waypoint(t, *k[:n]) for t, k, n in zip(times, knots, counts, strict=True)]
    trajectory = JointTrajectory("ab", "ab", points)
    for i in range(4):
        curve = BPoly.from_derivatives(times[i : i + 2], knots[i : i + 2, : min(counts[i : i + 2])])
        time = 0.3 * times[i] + 0.7 * times[i + 1]
        assert trajectory.sample(time) == pytest.approx(
            np.array([curve(time, n) for n in range(3)])
        )


@pytest.mark.parametrize("robot", ["ur5", "ur5e", "planar2"])
@pytest.mark.parametrize("scaling", [1.0, 0.3])
def test_the_ideal_arm_is_on_its_trajectory_at_each_stamp(robot, scaling):
    cell = load_cell(robot=robot)
    driver = SimulatedDriver(cell, IDEAL)
    driver.slider = scaling
    outcomes, curve = send(driver)
    q = run(driver, 0.55 / scaling)
    assert pen_gap(cell, q, curve(scaling * driver.period * np.arange(1, len(q) + 1))) < 5e-6
    assert [outcome.code for outcome in outcomes] == [Code.SUCCESSFUL]


def test_the_realistic_arm_is_a_delay_and_a_lag():
    cell = load_cell()
    settings = load_plant_settings("realistic").model_copy(update={"payload_kg": 2.0})
    driver = SimulatedDriver(cell, settings)
    run(driver, 0.3)
    _, curve = send(driver)
    times, home = np.arange(801) * 0.001, cell.arm.home
    lagged = [lsim(([1], [0.03, 1]), u, times)[1] for u in (curve(times - 0.008) - home).T]
    assert pen_gap(cell, run(driver, 0.8), home + np.transpose(lagged)[8::8]) < 2e-5


def test_a_plugins_motion_is_the_same_whenever_it_begins():
    motions = []
    for idle in (0.1, 0.5):
        driver = SimulatedDriver(load_cell(), load_plant_settings("realistic"), "pd")
        run(driver, idle)
        send(driver)
        motions.append(run(driver, 0.4)[-20:])
    assert motions[0] == pytest.approx(motions[1], abs=1e-9)


@pytest.mark.parametrize(("step", "obeyed"), [(0.1, True), (0.17, False)])
def test_a_step_is_obeyed_up_to_20_rad_a_second(step, obeyed):
    driver = SimulatedDriver(load_cell(), IDEAL)
    driver.switch([POSITION], [SCALED], strict=True)
    driver.command(POSITION, driver.arm.home + step)
    assert run(driver, 1)[-1] == pytest.approx(driver.arm.home + step * obeyed, abs=1e-6)


def test_only_the_ur5e_takes_torques_which_come_late_and_without_gravity():
    with pytest.raises(Refusal, match="ur5e"):
        SimulatedDriver(load_cell(), IDEAL).switch([EFFORT], [SCALED], strict=True)
    cell = load_cell(robot="ur5e")
    driver = SimulatedDriver(cell, PlantSettings(effort_delay_cycles=3))
    driver.switch([EFFORT], [SCALED], strict=True)
    driver.command(EFFORT, Dynamics(cell).mass_matrix(cell.arm.home) @ MOVE)
    assert run(driver, 0.006)[-1] == pytest.approx(cell.arm.home, abs=1e-9)
    run(driver, 0.01)
    assert driver.robot.v == pytest.approx(0.01 * MOVE, rel=1e-3)


@pytest.mark.parametrize(
    ("kind", "codes", "scaling"),
    [
        ("protective-stop", [], 0),
        ("speed-slider", [Code.SUCCESSFUL], 0.3),
        ("lost-states", [Code.SUCCESSFUL], 1),
        ("program-stop", [Code.INVALID_GOAL], 0),
        ("stall", [Code.PATH_TOLERANCE_VIOLATED], 1),
    ],
)
def test_a_fault_waits_for_the_motion(kind, codes, scaling):
    driver = SimulatedDriver(load_cell(robot="planar2"), IDEAL, fault=Fault(kind, 0.1))
    run(driver, 0.3)
    outcomes, curve = send(driver, path=0.01)
    assert run(driver, 0.096)[-1] == pytest.approx(curve(0.096), abs=1e-6)
    run(driver, 1.5)
    assert [outcome.code for outcome in outcomes] == codes
    assert (driver.scaling, driver.states_lost) == (scaling, kind == "lost-states")


def test_a_urs_fault_is_timed_from_the_pens_touch():
    cell = load_cell()
    driver = SimulatedDriver(cell, IDEAL, fault=Fault("protective-stop", 0))
    pose = cell.pen_pose(cell.arm.home)
    pose[2, 3] = -0.001
    send(driver, cell.joints_for(pose[None], cell.arm.home)[0] - cell.arm.home)
    assert -0.0005 < cell.pen_pose(run(driver, 0.6)[-1])[2, 3] < 0.0005
    assert driver.protective_stop


def test_origin_errors_are_in_the_description():
    cell = load_cell()
    robot = SimulatedDriver(cell, PlantSettings(origin_error_m=0.003, origin_error_rad=0.003)).robot
    pose = robot.physics.tool_pose()
    assert cell.with_description(robot.urdf).arm.fk(robot.q) == pytest.approx(pose, abs=1e-8)
    assert np.abs(cell.arm.fk(robot.q) - pose).max() > 0.001


def test_real_time_slips_rather_than_catch_up():
    real_time = RealTime(0.008, 0.0)
    real_time.tick(1.0)
    assert [real_time.take() for _ in range(3)] == [True, True, False]


def test_only_the_reader_that_holds_the_plant_up_is_dropped():
    readers = Readers(["silent", "other"], 0.4)
    assert readers.allow(1.0, False, 0.0)
    readers.report("other", 1.0)
    assert [readers.allow(1.1, True, wall) for wall in (0.0, 9.9, 10.1)] == [False, False, True]
    assert not readers.allow(1.5, True, 10.2)


def test_a_stream_is_waited_for_until_patience_ends():
    stream = Stream()
    stream.heard(0.0)
    stream.asked(1.0)
    assert [stream.allows(2.0, wall) for wall in (2.9, 3.1)] == [False, True]
    assert not stream.flowing


@pytest.mark.parametrize("text", ["0.1,-2", " 0.1, -2 ", "[0.1 −2]"])
def test_a_start_is_read_as_it_is_typed(text):
    assert parse_start(text, load_arm("planar2")).tolist() == [0.1, -2]


@pytest.mark.parametrize("text", ["1", "1,2,3", "1,nan", "a,b", "0,90"])
def test_a_bad_start_is_refused(text):
    with pytest.raises(Refusal, match="radians"):
        parse_start(text, load_arm("planar2"))


@pytest.mark.parametrize("text", ["stall", "stall@-1", "stall@nan", "stall@inf", "fire@1"])
def test_a_bad_fault_is_refused(text):
    with pytest.raises(Refusal, match="stall"):
        parse_fault(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plant_file_overrides_the_realistic_plant(tmp_path, encoding):
    (path := tmp_path / "plant.yaml").write_text("payload_kg: 15e-1\r\n", encoding)
    settings = load_plant_settings(path)
    assert (settings.payload_kg, settings.servo_lag_s) == (1.5, 0.03)
    assert load_plant_settings("ideal") == IDEAL


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("payload: 1", "payload_kg"),
        ("servo_lag_s: 30", "0.5"),
        ("payload_kg: 1,5", "number"),
        ("payload_kg: yes", "number"),
        ("payload_kg:2", "lines such as"),
        ("a: [", "YAML"),
        ("payload_kg: 1\npayload_kg: 2", "each key once"),
        ("", "lines such as"),
    ],
)
def test_a_bad_plant_file_is_refused(tmp_path, text, cause):
    (path := tmp_path / "plant.yaml").write_text(text)
    with pytest.raises(Refusal, match=cause):
        load_plant_settings(path)
