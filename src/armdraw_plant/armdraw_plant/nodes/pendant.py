"""Parameters that stand for a person at the robot. Each acts whenever it is set."""

from typing import Any

from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.node import Node
from rclpy.parameter import Parameter

from armdraw_common.errors import Refusal
from armdraw_plant.driver import SimulatedDriver
from armdraw_plant.nodes.broadcasters import JointStates
from armdraw_plant.rehearsal import parse_start

PARAMETERS: dict[str, tuple[str | float | bool, str]] = {
    "joint_order": ("sorted", "Of /joint_states: sorted, chain, shuffled or with-gripper."),
    "speed_slider": (1.0, "From 0 to 1. Unlike the service, it takes 0."),
    "protective_stop": (False, "Raise a protective stop, or clear it."),
    "paused": (False, "Pause the robot's program, or let it go on."),
    "cable_pulled": (False, "Pull the robot's cable, or plug it in again."),
    "stopper_delay_s": (0.0, "How long each request of the controller stopper takes."),
    "states_lost": (False, "Publish no joint states."),
    "stop_aborts_goal": (True, "If false, stopping the program leaves a goal without a result."),
    "program_running": (True, "Stop or start the robot's program."),
    "jog": ("", "Put the arm at Q1,Q2,..., rad."),
}


class Pendant:
    """Declares ``PARAMETERS`` on ``node`` and acts them out."""

    def __init__(self, node: Node, driver: SimulatedDriver, joint_states: JointStates) -> None:
        self._driver, self._joint_states = driver, joint_states
        self._stop_aborts_goal = True
        for name, (default, text) in PARAMETERS.items():
            default = driver.program_running if name == "program_running" else default
            parameter = node.declare_parameter(name, default, ParameterDescriptor(description=text))
            self._act(name, parameter.value)
        node.add_on_set_parameters_callback(self._set)

    def _set(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            for parameter in parameters:
                self._act(parameter.name, parameter.value)
        except Refusal as refusal:
            return SetParametersResult(successful=False, reason=str(refusal))
        return SetParametersResult(successful=True)

    def _act(self, name: str, value: Any) -> None:
        driver = self._driver
        match name:
            case "joint_order":
                self._joint_states.arrange(value)
            case "speed_slider":
                if not 0 <= value <= 1:
                    raise Refusal(f"The speed slider goes from 0 to 1, not to {value}.")
                driver.slider = value
            case "protective_stop":
                driver.protective_stop = value
            case "paused":
                driver.paused = value
            case "cable_pulled" if value:
                driver.pull_cable()
            case "cable_pulled":
                driver.plug_cable()
            case "stopper_delay_s":
                driver.stopper.delay = round(value / driver.period)
            case "states_lost":
                driver.states_lost = value
            case "stop_aborts_goal":
                self._stop_aborts_goal = value
            case "program_running" if value:
                driver.start_program()
            case "program_running":
                driver.stop_program(self._stop_aborts_goal)
            case "jog" if value:
                driver.jog(parse_start(value, driver.arm))
