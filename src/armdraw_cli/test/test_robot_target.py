"""``--target robot``, with the simulated plant standing where a lab's driver would."""

import signal

import pytest

ROBOT = ("--target", "robot", "--cell", "taught.yaml")
SQUARE = ("draw", "square", "--size", 10, *ROBOT, "--out", "run")
CRAWLING = ("draw", "circle", "--speed", 5, *ROBOT, "--yes", "--out", "run")


class TestWithADriver:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def driver(cls, shared_armdraw, observer):
        command = shared_armdraw("up", "--arm-only")
        observer.until(lambda: observer.q is not None)
        yield
        command.process.send_signal(signal.SIGINT)
        command.finish(130)

    @pytest.fixture(autouse=True)
    def at_home(self, driver, observer):
        observer.forget()
        observer.pendant(program_running=True)
        observer.jog(observer.cell.arm.home)

    def test_play_does_not_start_a_drawing_that_was_approved_before_it(
        self, armdraw, observer, tmp_path
    ):
        observer.pendant(program_running=False)
        command = armdraw(*SQUARE, "--yes")
        observer.until(lambda: "External Control" in observer.status.message or command.ended)
        observer.pendant(program_running=True)
        output = command.finish(2).output
        for told in ("nominal", "to reach the paper", "was not armed"):
            assert told in output
        assert observer.travel(0.1) < 1e-6
        assert observer.q == pytest.approx(observer.cell.arm.home, abs=1e-5)
        assert not (tmp_path / "run").exists()

    def test_a_typed_yes_arms_it(self, armdraw, observer):
        command = armdraw(*SQUARE, "--air", typed="y\n").finish()
        assert command.trace()["pen_z_m"].min() == pytest.approx(0.02, abs=1e-4)
        assert command.summary()["air_error_mm"]["max"] < 0.1
        assert command.summary()["J_tau"] is None
        assert not observer.active_controllers()

    @pytest.mark.parametrize(
        ("module", "cause"),
        [
            ("armdraw_schemes.nodes.scheme", "The ik_scheme node hangs"),
            ("armdraw_trajectories.server_node", "The drawing_server node hangs"),
        ],
    )
    def test_a_node_that_hangs_is_named_and_the_arm_stops(self, armdraw, observer, module, cause):
        command = armdraw(*CRAWLING)
        observer.until_drawing(0.01)
        assert observer.active_controllers()
        command.signal(module, signal.SIGSTOP)
        summary = command.finish(1).summary()
        assert (summary["status"], cause in summary["reason"]) == ("aborted", True)
        assert not observer.active_controllers()
        assert observer.travel(0.2) < 1e-5
        assert observer.height < 5e-4  # So it did not get to the drawing's end.
