"""The launch files under the real ros2 launch, as a user types them."""

import importlib.util
import os
import pty
import shutil
import signal

import numpy as np
import pytest

from armdraw_model.resources import data_path

pytestmark = pytest.mark.skipif(
    not (shutil.which("ros2") and importlib.util.find_spec("ros2launch")),
    reason="ros2 launch comes with ROS 2 Jazzy, which is not sourced.",
)

SLOW = ("draw", "what:=circle", "speed:=20")


@pytest.fixture
def launch(armdraw):
    def start(name, *arguments, **options):
        file = data_path(f"launch/{name}.launch.py")
        given = ("rviz:=false", "out:=run") if "draw" in name else ()
        return armdraw(file, *given, *arguments, program=("ros2", "launch"), **options)

    return start


@pytest.mark.parametrize(
    ("name", "arguments", "recorded"),
    [
        ("draw", ["what:=text:a:=b 'c' \"$d\"", "size:=60"], {"what": "text:a:=b 'c' \"$d\""}),
        (
            "draw_square",
            ["robot:=planar2", "controller:=computed-torque", "timing:=quintic"],
            {"what": "square", "robot": "planar2", "controller": "computed-torque"},
        ),
        (
            "place_and_draw",
            ["target_pose:=60,-40,0,15,45", "namespace:=left"],
            {"target_pose": "60,-40,0,15,45"},
        ),
    ],
)
def test_arguments_are_the_commands_options(launch, name, arguments, recorded):
    command = launch(name, *arguments, "fast:=true").finish()
    assert recorded.items() <= command.summary().items()
    assert command.summary()["path_error_mm"]["max"] < 0.2
    assert "ERROR" not in command.output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["draw_batman", "sped:=10"], "Did you mean speed"),
        (["draw_batman", "rviz:=maybe"], "rviz"),
        (["draw_batman", "target:=robot"], "teach"),
        (["draw", "what:=absent.svg"], "absent.svg"),
        (["draw"], "missing required argument 'what'"),
        (["compare_controllers", "controllers:=pd,pid"], "No controller plugin is called 'pid'"),
    ],
)
def test_a_mistake_is_refused_before_any_node_starts(launch, arguments, cause):
    output = launch(*arguments).finish(1).output
    assert cause in output
    assert "mm of line" not in output and "Running" not in output


def test_an_including_launch_may_have_arguments_of_its_own(armdraw, tmp_path):
    included = data_path("launch/draw_square.launch.py")
    (tmp_path / "lab.launch.xml").write_text(f'<launch><include file="{included}"/></launch>')
    arguments = ("camera:=true", "rviz:=false", "fast:=true", "size:=10", "out:=run")
    command = armdraw("lab.launch.xml", *arguments, program=("ros2", "launch")).finish()
    assert command.summary()["size"] == 10


def test_a_plan_that_fails_its_check_fails_the_launch(launch, tmp_path):
    assert "Refused" in launch("draw_square", "paper:=3000x3000", "size:=2000").finish(1).output
    assert not (tmp_path / "run").exists()


def test_a_robot_waits_for_the_arming_service(armdraw, launch, observer):
    armdraw("up", "--arm-only")
    observer.until(lambda: observer.node.count_publishers("/joint_states"))
    command = launch("draw_square", "size:=10", "target:=robot", "cell:=taught.yaml")
    observer.until(lambda: "ros2 service call /arm std_srvs/srv/Trigger" in command.output)
    assert observer.travel(1.0) < 1e-6
    assert observer.call("/arm").success
    assert command.finish().summary()["path_error_mm"]["max"] < 0.1


@pytest.mark.parametrize("send", [os.killpg, os.kill], ids=["group", "alone"])
def test_ctrl_c_lifts_the_pen_and_the_plant_stops_last(launch, observer, send):
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard), os.fdopen(terminal) as stdin:
        command = launch("draw", "what:=circle", stdin=stdin)
        observer.until(lambda: "drawing [##" in command.output)
        send(command.process.pid, signal.SIGINT)
        summary, trace = command.finish().summary(), command.trace()
    assert summary["status"] == "cancelled"
    assert summary["peak_accel_mm_s2"] < 550
    assert trace["pen_z_m"][-1] > 0.015
    ink = trace[trace["pen_down"] > 0]
    assert np.ptp(np.hypot(ink["pen_x_m"], ink["pen_y_m"])) < 1.5e-4
    assert "ERROR" not in command.output


def test_ctrl_z_suspends_the_launch_and_its_nodes_stop_the_arm(launch, observer):
    command = launch(*SLOW)
    observer.until(lambda: "drawing [#" in command.output)
    os.killpg(command.process.pid, signal.SIGTSTP)
    command.process.send_signal(signal.SIGSTOP)  # The kernel spares a group that has no terminal.
    observer.until(lambda: command.summary()["status"] == "cancelled")
    assert command.trace()["pen_z_m"][-1] > 0.015
    command.process.send_signal(signal.SIGCONT)
    assert "Cancelled." in command.finish().output


def test_a_node_that_hangs_is_named_and_killed(launch, observer):
    command = launch(*SLOW)
    observer.until(lambda: "drawing [#" in command.output)
    command.signal("armdraw_schemes.nodes.watchdog", signal.SIGSTOP)
    assert "The watchdog node hangs" in command.finish(1).summary()["reason"]
    assert command.summary()["path_error_mm"]["max"] > 1, "It drew on to the end."


def test_ctrl_c_while_the_nodes_start_ends_them_quietly(launch, observer):
    command = launch(*SLOW)
    observer.until(lambda: len(command.processes()) >= 7)
    os.killpg(command.process.pid, signal.SIGINT)
    assert "Cancelled." in command.finish().output


@pytest.mark.parametrize(
    ("name", "module"),
    [
        ("plant", "armdraw_plant.plant_node"),
        ("drawing_server", "armdraw_trajectories.server_node"),
        ("ik_scheme", "armdraw_schemes.nodes.scheme"),
        ("metrics_logger", "armdraw_metrics.logger_node"),
    ],
)
def test_a_killed_node_aborts_the_run(launch, observer, name, module):
    command = launch(*SLOW)
    observer.until(lambda: "drawing [##" in command.output)
    command.signal(module, signal.SIGKILL)
    summary = command.finish(1).summary()
    assert summary["status"] == "aborted"
    assert f"The {name} node was ended by SIGKILL" in summary["reason"]
    assert (command.folder / "run/report.html").exists()


def test_compare_controllers_prints_each_laws_costs(launch):
    arguments = ("controllers:=pd,computed-torque", "gravity:=false", "fast:=true", "out:=run")
    command = launch("compare_controllers", *arguments).finish()
    results = command.summary()["results"]
    assert results["pd"]["J_e"] == pytest.approx(0.02899, rel=0.04)
    assert results["computed-torque"]["J_e"] == pytest.approx(0.03277, rel=0.04)
    assert f"{results['pd']['J_tau']:.4g}" in command.output
