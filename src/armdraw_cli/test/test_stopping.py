"""However a run is cut short, the arm ends at rest, the cause is told, and no process is left."""

import signal

import numpy as np
import pytest

SLOW = ("draw", "circle", "--speed", 20, "--out", "run")
CRAWLING = ("draw", "circle", "--speed", 2, "--out", "run")
NODES = {
    "plant": "armdraw_plant.plant_node",
    "drawing_server": "armdraw_trajectories.server_node",
    "metrics_logger": "armdraw_metrics.logger_node",
    "watchdog": "armdraw_schemes.nodes.watchdog",
}


@pytest.mark.parametrize(
    ("scheme", "number"),
    [("ik", signal.SIGINT), ("resolved-rate", signal.SIGINT), ("ik", signal.SIGTSTP)],
)
def test_ctrl_c_or_ctrl_z_slows_down_along_the_line_and_lifts(armdraw, observer, scheme, number):
    command = armdraw("draw", "circle", "--scheme", scheme, "--out", "run")
    observer.until_drawing()
    command.process.send_signal(number)
    summary, trace = command.finish(130).summary(), command.trace()
    observer.until(lambda: not observer.node.count_publishers("/joint_states"))
    observer.forget()
    assert summary["status"] == "cancelled"
    assert trace["pen_z_m"][-1] > 0.015
    ink = trace[trace["pen_down"] > 0]
    assert np.ptp(np.hypot(ink["pen_x_m"], ink["pen_y_m"])) < 1.5e-4
    assert summary["peak_accel_mm_s2"] < 550
    assert summary["path_error_mm"]["max"] > 1


def test_a_protective_stop_aborts_and_resume_draws_only_the_rest(armdraw):
    fault = ("--fault", "protective-stop@2", "--fast")
    first = armdraw("draw", "square", *fault, "--hatch", 1, "--out", "run").finish(1)
    assert first.summary()["status"] == "aborted"
    assert "protective stop" in first.summary()["reason"]
    ink = first.trace()[first.trace()["pen_down"] > 0]
    drawn = 1000 * np.hypot(np.diff(ink["pen_x_m"]), np.diff(ink["pen_y_m"])).sum()

    rest = armdraw("resume", "run", "--fast", "--out", "rest").finish().summary("rest")
    assert 0 <= drawn + rest["pen_down_mm"] - first.summary()["pen_down_mm"] < 3
    assert rest["path_error_mm"]["max"] <= 0.1
    assert rest["remainder_of"].endswith("/run")
    assert "--hatch is ignored" in rest["notices"][0]
    assert "nothing to draw" in armdraw("resume", "rest").finish().output


@pytest.mark.parametrize(
    ("fault", "scheme", "cause"),
    [
        ("lost-states", "jacobian-transpose", "joint states stopped"),
        ("stall", "resolved-rate", "holds the arm"),
    ],
)
def test_a_fault_aborts_with_its_cause(armdraw, fault, scheme, cause):
    options = ("--fault", f"{fault}@1", "--scheme", scheme, "--fast", "--out", "run")
    summary = armdraw("draw", "circle", *options).finish(1).summary()
    assert summary["status"] == "aborted"
    assert cause in summary["reason"]
    assert "stroke 1 of 1" in summary["reason"]


def test_the_controllers_own_abort_is_reported_with_its_code(armdraw, tmp_path):
    (tmp_path / "lax.yaml").write_text("format_version: 1\nsafety: {max_path_error_m: 0.05}\n")
    options = ("--fault", "stall@0", "--cell", "lax.yaml", "--speed", 20, "--fast", "--out", "run")
    summary = armdraw("draw", "square", *options).finish(1).summary()
    assert "code -4" in summary["reason"]


def test_ctrl_c_between_the_runs_of_a_comparison_starts_no_other(armdraw, observer):
    command = armdraw("compare", "square", "--size", 10, "--out", "run")
    observer.until(lambda: "reporting" in command.output)
    command.process.send_signal(signal.SIGINT)
    command.finish(130)
    assert [path.name for path in (command.folder / "run").iterdir()] == ["ik"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGUSR1], ids=["SIGTERM", "exception"])
def test_a_streaming_scheme_that_ends_leaves_the_arm_at_rest(
    armdraw, observer, tmp_path, monkeypatch, number
):
    trap = "import signal; signal.signal(signal.SIGUSR1, lambda *_: 1 / 0)"
    (tmp_path / "sitecustomize.py").write_text(trap)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    command = armdraw(*SLOW, "--scheme", "resolved-rate")
    observer.until(lambda: "drawing [#" in command.output or command.ended)
    assert not command.ended, command.output
    command.signal("armdraw_schemes.nodes.resolved_rate", number)
    assert command.process.wait(120) == 1
    assert not command.processes()
    assert command.summary()["status"] != "done"
    assert ("ZeroDivisionError" in command.output) == (number == signal.SIGUSR1)
    last = command.trace()[-3:]
    assert max(np.ptp(last[f"pen_{axis}_m"]) for axis in "xyz") < 1e-5


class TestDeaths:
    @pytest.mark.parametrize("name", NODES)
    def test_a_node_that_dies_ends_the_run_with_its_name(self, armdraw, observer, name):
        command = armdraw(*SLOW)
        observer.until(lambda: "drawing [##" in command.output)
        command.signal(NODES[name], signal.SIGKILL)
        summary = command.finish(1).summary()
        assert summary["status"] == "aborted"
        assert f"The {name} node was ended by SIGKILL" in summary["reason"]
        assert command.trace()["pen_down"].any()
        assert (command.folder / "run/report.html").exists()

    def test_the_nodes_stop_the_arm_and_leave_when_the_command_is_killed(self, armdraw, observer):
        command = armdraw(*SLOW)
        observer.until(lambda: "drawing [##" in command.output)
        command.process.kill()
        observer.until(lambda: not command.processes())
        assert command.summary()["status"] == "cancelled"
        assert command.trace()["pen_z_m"][-1] > 0.015


class TestDeathsUnderUp:
    """With an observer of its own, as a killed node's services linger in another's view."""

    def test_an_outside_client_is_told_which_node_died(self, armdraw, observer):
        command = armdraw("up")
        goal = observer.send(what="circle", speed_mm_s=20.0)
        result = goal.get_result_async()
        observer.until_drawing(0.03)
        command.signal(NODES["watchdog"], signal.SIGKILL)
        told = observer.result_of(result).result
        assert told.status == "aborted"
        assert "The watchdog node was ended by SIGKILL" in told.message
        assert command.finish(1).summary(told.directory)["reason"] == told.message


class TestHangs:
    def test_ctrl_c_stops_the_arm_though_the_server_hangs(self, armdraw, observer):
        command = armdraw(*CRAWLING)
        observer.until_drawing(0.002)
        command.signal(NODES["drawing_server"], signal.SIGSTOP)
        command.process.send_signal(signal.SIGINT)
        self.check_that_it_ends(command, observer, "drawing_server")

    def test_a_watchdog_that_hangs_ends_the_run(self, armdraw, observer):
        command = armdraw(*CRAWLING)
        observer.until(lambda: "drawing [" in command.output)
        command.signal(NODES["watchdog"], signal.SIGSTOP)
        self.check_that_it_ends(command, observer, "watchdog")

    def check_that_it_ends(self, command, observer, name):
        cause = f"The {name} node hangs."
        observer.until(lambda: cause in command.output)
        command.signal(NODES[name], signal.SIGKILL)  # Spares us the wait for its exit.
        summary = command.finish(1).summary()
        assert (summary["status"], summary["reason"]) == ("aborted", cause)
        assert summary["path_error_mm"]["max"] > 1, "It drew on to the end."
