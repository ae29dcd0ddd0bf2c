"""Loading the C++ plugins into a controller manager, and hearing of a law's faults."""

from types import SimpleNamespace

import pytest

from armdraw_common.errors import Refusal, RunFailure
from armdraw_core.robot_status import RobotStatus
from armdraw_model import load_cell
from armdraw_schemes.commanding.native_sender import CHAIN, NativeSender
from armdraw_schemes.driver.controllers import Controllers
from armdraw_schemes.driver.driver_port import Listed
from armdraw_schemes.driver.plugin_loading import position_controller
from armdraw_schemes.parameters import SchemeParameters

CELL = load_cell(robot="ur5e")


class Manager:
    """Takes controllers through their life cycle, except for the step that ``fails``."""

    def __init__(self, fails="", states=()):
        self.fails, self.states, self.defined, self.loaded = fails, dict(states), {}, {}

    async def define(self, name, plugin, parameters):
        self.defined[name] = plugin, parameters
        return True

    async def controllers(self):
        return {name: Listed(state, True) for name, state in self.states.items()}

    async def change(self, step, name):
        if step == self.fails or (step == "load") == (name in self.states):
            return False
        if step == "load":
            self.states[name], self.loaded[name] = "unconfigured", self.defined[name]
        elif step == "configure":
            self.states[name] = "inactive"
        else:
            del self.states[name]
        return True


def finish(coroutine):
    with pytest.raises(StopIteration) as end:
        coroutine.send(None)
    return end.value.value


def prepared(manager):
    controllers = Controllers(manager, None, RobotStatus())
    robot = SimpleNamespace(
        cell=CELL,
        parameters=SchemeParameters(controller="adaptive"),
        port=manager,
        controllers=controllers,
        description=CELL.urdf(),
    )
    sender = NativeSender(robot, None)
    finish(controllers.look())
    finish(sender.prepare())
    return sender


def streams_to(manager, address):
    hardware = "ur_robot_driver/URPositionHardwareInterface</plugin>"
    hardware += f'<param name="robot_ip">{address}</param>'
    urdf = CELL.urdf().replace("mock_components/GenericSystem</plugin>", hardware, bool(address))
    controllers = Controllers(manager, None, RobotStatus())
    robot = SimpleNamespace(cell=CELL, description=urdf, port=manager, controllers=controllers)
    return finish(position_controller(robot))


def test_a_physical_robot_is_streamed_to_only_through_the_guard():
    assert streams_to(manager := Manager(), "robot.invalid") == ("guarded_position_controller", ())
    assert manager.states == {"guarded_position_controller": "inactive"}
    with pytest.raises(Refusal, match="pull a jogged arm back"):
        streams_to(Manager("load"), "robot.invalid")
    controller, [notice] = streams_to(Manager("load"), "127.0.0.1")
    assert controller == "forward_position_controller" and "would refuse" in notice
    assert streams_to(Manager(), "") == ("forward_position_controller", ())


@pytest.mark.parametrize("left", [{}, dict.fromkeys(CHAIN, "inactive")])
def test_the_chain_is_loaded_with_this_runs_law_and_stays_inactive(left):
    manager = Manager(states=left)
    assert prepared(manager).controllers() == CHAIN
    assert manager.states == dict.fromkeys(CHAIN, "inactive")
    plugin, parameters = manager.loaded["torque_law"]
    assert plugin.endswith("/AdaptiveController") and parameters["gains.slope"] == [15.0] * 6


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("unload", "Restart the driver"),
        ("load", "Build armdraw_ros2_controllers"),
        ("configure", "could not be configured"),
    ],
)
def test_a_step_that_fails_is_refused_with_its_fix(step, cause):
    with pytest.raises(Refusal, match=cause):
        prepared(Manager(step, dict.fromkeys(CHAIN, "inactive")))


def test_the_plugins_fault_ends_the_motion_with_its_cause():
    sender = prepared(Manager())
    sender.robot.port.law_status = "holding: elbow_joint turns at 1.6 rad/s, past its limit."
    with pytest.raises(RunFailure, match="adaptive stopped the arm: elbow_joint turns"):
        sender.on_state(0.002)
