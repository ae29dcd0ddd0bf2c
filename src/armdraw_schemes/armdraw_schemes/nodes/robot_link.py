"""What a scheme knows of the robot: its joints, its speed scaling, and whether it may move."""

import math
import time
from collections.abc import Callable

from armdraw_interfaces.msg import DrawStatus
from rclpy.qos import QoSProfile
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64

from armdraw_model.cell import Cell
from armdraw_model.errors import Refusal
from armdraw_ros import names, qos
from armdraw_ros.cell_source import CellSource
from armdraw_ros.conversions import in_chain_order, seconds
from armdraw_ros.intruders import UNNAMED, find_intruder, state_publishers
from armdraw_ros.lockstep import LockstepReader
from armdraw_ros.node import GraphNode, patience
from armdraw_ros.state_monitor import StateMonitor
from armdraw_schemes.check import require_taught
from armdraw_schemes.nodes.controllers import Controllers
from armdraw_schemes.nodes.robot_status import START_PROGRAM, RobotStatus

NO_DRIVER = (
    "Start ur_robot_driver or give --robot-ip, and check that ROS_DOMAIN_ID is the same for both."
)


class RobotLink:
    """The driver, or the plant in its place.

    Attributes:
        target: ``sim``, ``mock`` or ``robot``. Unless told, the node takes the arm to be real.
        q: The newest joint angles in chain order, rad.
        stamp: Their time on the robot's clock, s.
        scaling: The robot's speed scaling, 0 to 1.
        needs: Controllers that the scheme will switch to. A new driver loads those last.
    """

    def __init__(
        self,
        node: GraphNode,
        state_qos: QoSProfile,
        on_state: Callable[[float], None],
        on_stop: Callable[[str], None],
    ) -> None:
        self._node, self._on_state = node, on_state
        self.target = node.setting("target", "robot")
        if self.target not in ("sim", "mock", "robot"):
            raise Refusal(f"The target is {self.target!r}. Give sim, mock or robot.")
        self._source = CellSource(node)
        if self.target == "robot":
            require_taught(self.cell)
        self.q: list[float] = []
        self.needs: list[str] = []
        self.stamp, self.scaling = 0.0, 1.0
        self._patience = patience(node)
        self._wait = node.setting("driver_wait_s", 6.0)
        self.lockstep = LockstepReader(node)
        self._states = StateMonitor(may_stand=self.lockstep.fast)
        self.controllers = Controllers(node)
        self._status = RobotStatus(node, on_stop)
        node.create_subscription(JointState, names.JOINT_STATES, self._hear_state, state_qos)
        node.create_subscription(Float64, names.SPEED_SCALING, self._hear_scaling, qos.NEWEST)

    @property
    def cell(self) -> Cell:
        """The cell, with the geometry that the robot describes."""
        return self._source.cell

    @property
    def stale(self) -> bool:
        """Whether the joint states have stopped."""
        return self._states.silence > self._patience

    @property
    def notices(self) -> list[str]:
        """What the user should know before the arm moves."""
        return self.cell.warnings if self.target == "robot" else []

    async def wait_until_ready(
        self, give_up: Callable[[], bool], tell: Callable[[str, str], None]
    ) -> None:
        """Wait, for at most ``driver_wait_s``, until the arm can be commanded; else refuse."""
        began = time.monotonic()
        while (obstacle := await self._find_obstacle()) and not give_up():
            if time.monotonic() - began > self._wait:
                raise Refusal(obstacle)
            if time.monotonic() - began > 8:
                starting = self.target != "robot" and obstacle != self._status.stop
                advice = "Its simulation is starting." if starting else obstacle
                tell(DrawStatus.PLANNING, f"Waiting for the robot. {advice}")
            await self._node.until(give_up, 0.05)
        if self.target != "robot" and not give_up():
            self._require_simulation()

    async def _find_obstacle(self) -> str:
        if self.stale:
            return f"No joint states of a {self.cell.arm.name} are coming. {NO_DRIVER}"
        if self.target == "sim" and UNNAMED in state_publishers(self._node):
            return "A node with no name publishes joint states. Use another ROS_DOMAIN_ID."
        if not self._source.described:
            return f"Nothing publishes {names.ROBOT_DESCRIPTION}. {NO_DRIVER}"
        if not self.controllers.reachable:
            return f"There is no controller manager. {NO_DRIVER}"
        listeners = self._node.get_subscriptions_info_by_topic(names.HEARTBEAT)
        if not any(listener.node_name == "watchdog" for listener in listeners):
            return "The watchdog is not running. Start the graph with armdraw or its launch files."
        if self._status.stop:
            return self._status.stop
        active = await self.controllers.active()
        if not self.controllers.trajectory:
            return "No trajectory controller is loaded. Name it with --trajectory-controller."
        if not active:
            return f"{self.controllers.trajectory} is not active. {START_PROGRAM}"
        for name in set(self.needs) - self.controllers.usable:
            return f"The driver has not loaded {name}. Load it, or use --scheme ik."
        return ""

    def _require_simulation(self) -> None:
        """Refuse an arm that is not the simulated one, as a simulation needs no arming."""
        if intruder := find_intruder(self._node):
            raise Refusal(intruder)
        if self.target == "mock":
            simulated = "mock_components/GenericSystem" in self._source.description
        else:
            simulated = state_publishers(self._node) == {names.PLANT}
        if not simulated:
            raise Refusal(
                f"The arm in this ROS domain is not the {self.target} one, and may be real. "
                "Set ROS_DOMAIN_ID to another number, or use --target robot."
            )

    def _hear_state(self, state: JointState) -> None:
        q = in_chain_order(state, self.cell.arm.joint_names)
        stamp = seconds(state.header.stamp)
        if q is None or not math.isfinite(sum(q)) or not self._states.hear(stamp):
            return
        elapsed = stamp - self.stamp
        self.q, self.stamp = q, stamp
        self._on_state(elapsed)
        self.lockstep.reached(stamp)

    def _hear_scaling(self, percent: Float64) -> None:
        if percent.data >= 0:  # Mock hardware may give NaN.
            self.scaling = min(percent.data / 100, 1.0)
