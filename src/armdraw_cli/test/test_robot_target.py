"""``--target robot``, with the simulated plant standing where a lab's driver would."""

import signal

import numpy as np
import pytest
from controller_manager_msgs.srv import SwitchController

TRAJECTORY = "scaled_joint_trajectory_controller"
ROBOT = ("--target", "robot", "--cell", "taught.yaml")
SQUARE = ("draw", "square", "--size", 10, *ROBOT, "--out", "run")


def test_with_no_driver_it_refuses(armdraw):
    assert "No joint states" in armdraw(*SQUARE, "--yes").finish(2).output


class TestWithADriver:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def driver(cls, shared_armdraw, observer):
        shared_armdraw("up", "--arm-only")
        observer.until(lambda: observer.q is not None)

    @pytest.fixture(autouse=True)
    def at_home(self, driver, observer):
        observer.forget()
        observer.jog(observer.cell.arm.home)

    def test_nothing_moves_unless_the_user_says_yes(self, armdraw, observer, tmp_path):
        output = armdraw(*SQUARE, typed="n\n").finish(2).output
        assert "nominal" in output
        assert "does not say where it was taught" in output
        assert "to reach the paper" in output
        assert observer.travel(0.1) < 1e-6
        assert observer.q == pytest.approx(observer.cell.arm.home, abs=1e-5)
        assert not (tmp_path / "run").exists()

        command = armdraw(*SQUARE, "--air", typed="y\n").finish()
        assert command.trace()["pen_z_m"].min() == pytest.approx(0.02, abs=1e-4)
        assert command.summary()["air_error_mm"]["max"] < 0.1
        assert command.summary()["J_tau"] is None

    def test_any_client_must_arm_it_and_a_plan_is_void_once_the_arm_moves(self, armdraw, observer):
        armdraw("up", *ROBOT)
        assert not observer.call("/arm").success
        assert "speed cap" in observer.draw(what="square", speed_mm_s=150.0).message

        goal = observer.send(what="square")
        observer.until(lambda: observer.status.phase == "unarmed")
        assert observer.travel() < 1e-6
        observer.jog(observer.q + np.array([0.1, 0, 0, 0, 0, 0]))
        assert observer.call("/arm").success
        result = observer.outcome(goal)
        assert result.status == "refused"
        assert "moved after its plan was checked" in result.message

        observer.jog(observer.q + np.array([2.5, -0.3, 0, 0, 0, 0]))
        assert "Jog the arm" in observer.draw(what="square").message

    def test_an_inactive_controller_is_not_forced_on(self, armdraw, observer):
        observer.pendant(program_running=False)
        assert "External Control" in armdraw(*SQUARE, "--yes").finish(2).output
        assert not observer.active_controllers()
        observer.pendant(program_running=True)

    @pytest.mark.parametrize("scheme", ["ik", "resolved-rate"])
    def test_the_watchdog_stops_the_arm_when_the_scheme_is_killed(self, armdraw, observer, scheme):
        command = armdraw("draw", "circle", "--speed", 10, "--scheme", scheme, *ROBOT, "--yes")
        observer.until_drawing(0.03)
        command.signal(f"armdraw_schemes.nodes.{scheme.replace('-', '_')}", signal.SIGKILL)
        observer.until(lambda: observer.travel(0.2) < 1e-5)
        assert observer.height < 5e-4  # So it did not get to the drawing's end.
        command.finish(1)
        assert observer.active_controllers() == {TRAJECTORY}

    def test_an_inactive_controller_is_noticed_with_no_word_of_the_program(self, armdraw, observer):
        def switch(**change):
            service = "/controller_manager/switch_controller"
            assert observer.call(service, SwitchController, **change).ok

        switch(deactivate_controllers=[TRAJECTORY])
        assert "External Control" in armdraw(*SQUARE, "--yes").finish(2).output
        assert not observer.active_controllers()
        switch(activate_controllers=[TRAJECTORY])
        assert armdraw(*SQUARE, "--yes").finish().summary()["status"] == "done"

    def test_another_model_of_arm_is_refused(self, armdraw):
        assert "ur5e" in armdraw(*SQUARE, "--robot", "ur5e", "--yes").finish(2).output

    def test_a_simulation_refuses_the_drivers_domain(self, armdraw):
        assert "already has" in armdraw("draw", "square").finish(2).output
