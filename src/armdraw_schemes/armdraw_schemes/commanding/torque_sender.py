"""The IK scheme's commander, with the torque node in the place of the trajectory controller."""

from collections.abc import Sequence

from armdraw_common.errors import Refusal
from armdraw_core import names
from armdraw_core.pen_path import PenPath
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.commanding.trajectory_sender import TrajectorySender
from armdraw_schemes.planning.joint_plan import JointPlan

ENGAGING = 60.0
"""How long the torque node may take to start and to measure its rate, s."""

EFFORT = names.FORWARD_EFFORT_CONTROLLER


class EffortSender(TrajectorySender):
    """What holds wherever the torque law runs: the plan must leave it room within its limits."""

    sends_torque = True

    @classmethod
    def checked_plan(cls, cell: Cell, path: PenPath, start: Array, real: bool) -> JointPlan:
        # Pinocchio is slow to import, and only this commander needs it.
        from armdraw_controllers.hardware_law import check_motion, load_limits
        from armdraw_model.dynamics import Dynamics

        plan = super().checked_plan(cell, path, start, real)
        check_motion(Dynamics(cell), load_limits(cell.arm.dof), plan.commands)
        return plan

    def _why_not_activated(self) -> str:
        return (
            f"{self.controllers()[0]} could not be activated. It needs ur_robot_driver 3.5 and "
            "PolyScope 5.23 or 10.11, or later ones. Update them, or use --controller servo."
        )


class TorqueSender(EffortSender):
    """Sends short parts, because the torque loop pauses while it reads a goal."""

    part, reserve = 2.6, 1.0
    notices = (f"The torque law runs in Python, in the node {names.TORQUE_CONTROLLER}.",)

    @property
    def follower(self) -> str:
        return names.TORQUE_CONTROLLER

    def controllers(self) -> Sequence[str]:
        return [EFFORT]

    async def take_control(self) -> None:
        await self.robot.controllers.configure(self.controllers())
        deadline = self._stepper.listened + ENGAGING
        while not (answer := await self.robot.port.engage_torque())[0]:
            if answer[1]:
                raise Refusal(answer[1])
            if self._stepper.listened > deadline:
                raise Refusal(
                    f"The torque node did not get ready. It needs {EFFORT} to be loaded, and "
                    "velocities in the joint states. Run `armdraw doctor --target robot`."
                )
            await self._stepper.sleep(0.05)
        await super().take_control()
