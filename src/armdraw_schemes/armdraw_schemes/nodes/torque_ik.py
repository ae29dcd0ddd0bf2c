"""The IK scheme, with the torque node in the place of the robot's trajectory controller."""

import time

from std_srvs.srv import Trigger

from armdraw_controllers.hardware_law import check_motion, load_limits
from armdraw_controllers.nodes.torque_names import ENGAGE, TORQUE_CONTROLLER
from armdraw_model.dynamics import Dynamics
from armdraw_model.errors import Refusal
from armdraw_model.pen_path import PenPath
from armdraw_model.spline import Spline
from armdraw_ros import names
from armdraw_ros.node import run_node
from armdraw_schemes import parts
from armdraw_schemes.joint_plan import JointPlan
from armdraw_schemes.moves import brake
from armdraw_schemes.nodes.ik import IkNode

PART = 2.6
RESERVE = 1.0
"""As in ``parts``, s, but short: the torque loop stands still while it reads a goal."""

ENGAGING = 60.0
"""How long the torque node may take to start and to measure its rate, s."""

EFFORT = names.FORWARD_EFFORT_CONTROLLER


class TorqueIkNode(IkNode):
    """Takes the effort controller for one motion at a time. Every scheme hands back after one."""

    def __init__(self) -> None:
        super().__init__()
        self._engage = self.create_client(Trigger, ENGAGE)

    @property
    def follower(self) -> str:
        return TORQUE_CONTROLLER

    def next_part(self, commands: Spline) -> tuple[Spline, float]:
        since = max(float(commands.times[0]), min(self.clock, commands.duration) - parts.OVERLAP)
        if since + PART + RESERVE >= commands.duration:
            return commands.between(since, commands.duration), float("inf")
        return brake(commands, since, since + PART), since + PART - RESERVE

    async def _make_plan(self, path: PenPath) -> JointPlan:
        plan, cell = await super()._make_plan(path), self.robot.cell
        limits = load_limits(cell.arm.dof)
        await self.in_thread(lambda: check_motion(Dynamics(cell), limits, plan.commands))
        return plan

    async def take_control(self) -> None:
        await self._engage_torque_node()
        await super().take_control()
        controllers = self.robot.controllers
        if self.cancelled:
            return
        await self.wait(lambda: True)  # Raises if the robot has stopped meanwhile.
        if not await controllers.switch([EFFORT], [controllers.trajectory], strict=True):
            raise Refusal(
                f"{EFFORT} could not be activated. It needs ur_robot_driver 3.5 and PolyScope "
                "5.23 or 10.10, or later ones. Update them, or use --controller servo."
            )

    async def _engage_torque_node(self) -> None:
        deadline = time.monotonic() + ENGAGING
        while not self.cancelled:
            answer = await self.call(self._engage, Trigger.Request(), 1.0)
            if answer and answer.success:
                return
            if answer and answer.message:
                raise Refusal(answer.message)
            if time.monotonic() > deadline:
                raise Refusal(
                    f"The torque node did not get ready. It needs {EFFORT} to be loaded, and "
                    "velocities in the joint states. Run `armdraw doctor --target robot`."
                )
            await self.wait(lambda: self.cancelled, 0.05)


def main() -> None:
    """Run the node."""
    run_node(TorqueIkNode)


if __name__ == "__main__":
    main()
