"""A wrong sheet or a lying sensor never crushes the pen. The force here is the plant's true one."""

import numpy as np
import pytest

from armdraw_artwork.drawing import Drawing
from armdraw_core.reports import Phase
from armdraw_model import load_cell
from armdraw_model.cell_file import update_cell_file

LINE = Drawing([np.array([[-0.02, 0], [0.02, 0]])], [""])
FORCE = {"scheme": "resolved-rate", "force": 1.5}
TORQUE = {"robot": "ur5e", "scheme": "torque"}


@pytest.fixture
def drawing(bench):
    """Begins a drawing from just above it, and notes the pen's true force in every cycle."""

    def begin(what=LINE, robot="ur5", above=(-0.02, 0, 0.022), **given):
        cell = load_cell(robot=robot)
        start = cell.joints_for(cell.upright_poses([above]), cell.arm.home)[0]
        sensor = {"wrench": "load_cell"} if robot == "ur5" else {}  # A UR5 is quicker to simulate.
        graph = bench(robot=robot, start=",".join(map(str, start)), **sensor, **given)
        graph.pen, graph.forces, cycle = graph.driver.robot.physics.pen, [], graph.cycle
        graph.cycle = lambda: (cycle(), graph.forces.append(np.linalg.norm(graph.pen.force)))
        return graph.send(what)

    return begin


def require_backed_off(graph, cause, most=30):
    result = graph.result()
    assert result.status == "aborted"
    assert cause in result.message
    assert max(graph.forces) < most
    assert (graph.forces[-1], graph.driver.active) == (0, None)


@pytest.mark.parametrize(
    "given", [{}, {"scheme": "jacobian-transpose"}, TORQUE], ids=["ik", "transpose", "torque"]
)
def test_a_high_sheet_stops_every_scheme_whatever_the_sensors_axes(drawing, sheet, given):
    graph = drawing(plant=sheet(9, 9, "force_gain: -1\ntcp_rpy_rad: [1.57, 0, 0]"), **given)
    require_backed_off(graph, "above where the paper should be", most=5)


@pytest.mark.parametrize("given", [{}, {"scheme": "resolved-rate"}], ids=["ik", "streamed"])
def test_a_pen_with_no_spring_lands_slowly_enough_to_stop(drawing, sheet, given):
    graph = drawing(plant=sheet(0.9, 0.9, "pen_travel_m: 0"), **given)
    require_backed_off(graph, "the limit is 10 N")


@pytest.mark.parametrize(("travel", "stall"), [(0.005, 0), (0, 0.07)])
def test_a_robot_that_plays_the_plan_stops_in_time_through_a_stall(drawing, sheet, travel, stall):
    plant = sheet(10, 10, f"pen_travel_m: {travel}")
    graph = drawing(plant=plant, playback="robot")
    graph.run_until(lambda: graph.pen.depth > 0)
    graph.run_for(stall)
    graph.driver.freeze(0.385)
    require_backed_off(graph, "The pen met")


def test_a_far_landing_is_slow_too(drawing, sheet):
    dots = Drawing([np.array([[x, 0.0]]) for x in (-0.02, 0.02)], ["", ""])
    graph = drawing(dots, plant=sheet(-1, 0.9, "pen_travel_m: 0\nforce_rate_hz: 25"))
    require_backed_off(graph, "the limit is 10 N")


def test_the_approach_is_guarded_and_goes_back_the_way_it_came(drawing, sheet):
    graph = drawing(plant=sheet(0, 0), above=(0.02, 0, 0.05))
    graph.run_until(lambda: graph.height < 0.03)
    read = graph.driver.robot.read_wrench
    graph.driver.robot.read_wrench = lambda outside: read(outside) + np.array([12, 0, 0, 0, 0, 0])
    require_backed_off(graph, "the limit is 10 N")
    x, _, z = graph.cell.pen_pose(graph.q)[:3, 3]
    assert z > 0.034
    assert (x + 0.02) / 0.04 == pytest.approx((z - 0.02) / 0.03, abs=0.05)


@pytest.mark.parametrize("given", [{}, FORCE], ids=["ik", "force"])
def test_a_frozen_sensor_stops_the_arm(drawing, sheet, given):
    graph = drawing(plant=sheet(1, 1), fault="frozen-force@0.4", **given)
    require_backed_off(graph, "repeats one reading", most=3)


def test_a_dead_sensor_takes_the_pen_no_further_than_its_travel(drawing, sheet, tmp_path):
    update_cell_file(cell := tmp_path / "cell.yaml", pen={"travel_m": 0.002})
    plant = sheet(0, 0, "force_gain: 0\npen_travel_m: 0.002")
    require_backed_off(drawing(plant=plant, cell=str(cell), **FORCE), "no paper down to 2 mm", 6)


def test_a_set_force_holds_through_spikes_a_turned_tcp_and_the_other_sign(drawing, sheet):
    faults = "force_spike_n: 20\nforce_gain: -1\ntcp_rpy_rad: [1.57, 0, 0.7]"
    graph = drawing(robot="ur5e", plant=sheet(3, 3, faults), **FORCE)
    assert graph.done()["inked_share"] == 1
    trace = graph.run().trace
    assert trace["pen_force_n"][trace["plan_pen_down"] > 0] == pytest.approx(1.5, abs=0.3)


def test_a_long_stroke_is_lifted_for_a_new_zero_and_has_no_gap(drawing, sheet, monkeypatch):
    monkeypatch.setattr(
        "armdraw_schemes.touch.admittance.DRIFT", 0.1
    )  # Eight times a real sensor's.
    graph = drawing(plant=sheet(3, 3, "force_drift_n_s: 0.1"), speed=4, **FORCE)
    summary = graph.done()
    assert summary["inked_share"] == 1
    assert summary["path_error_mm"]["max"] < 0.1
    trace = graph.run().trace
    assert trace["pen_force_n"][trace["plan_pen_down"] > 0] == pytest.approx(1.5, abs=0.75)


def test_a_cancel_stops_a_landing(drawing, sheet):
    graph = drawing(plant=sheet(-3, -3), **FORCE)
    graph.run_until(lambda: graph.height < 0.004)
    graph.job.cancelled, first = True, len(graph.joints)
    assert graph.result().status == "cancelled"
    assert graph.cell.pen_pose(np.array(graph.joints[first:]))[:, 2, 3].min() > 0.0035
    assert graph.height == pytest.approx(0.02, abs=0.001)


def test_a_set_force_goes_on_from_a_low_sheet_and_after_a_pause(drawing, sheet):
    graph = drawing(plant=sheet(-3, -3), above=(-0.02, 0, -0.0045), speed=30, **FORCE)
    graph.run_until(lambda: graph.job.status.stroke or graph.task.done)
    graph.job.paused = True
    graph.until_phase(Phase.PAUSED)
    graph.job.paused = False
    assert graph.done()["inked_share"] == 1
