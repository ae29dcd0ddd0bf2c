"""What must hold before a motion is planned, and before its controller is activated."""

from armdraw_common.errors import Refusal
from armdraw_core.stepper import Stepper
from armdraw_core.supervisor import Activity, Role, Supervisor
from armdraw_schemes.commanding.commander import Commander

NO_WATCHDOG = "The watchdog is not running. Start the graph with armdraw or its launch files."

QUIET_WAIT = 8.0
"""After this long, the user is told what a goal waits for, s."""

GUARDING = 5.0
"""How long the watchdog may take to say that it guards a motion, s."""


class Readiness:
    """Waits until the robot, the driver and the watchdog are ready for one motion.

    Attributes:
        advice: What to tell the user of the wait.
        waited: Whether the robot was stopped or paused during it.
    """

    def __init__(self, commander: Commander, supervisor: Supervisor, stepper: Stepper) -> None:
        self._commander, self._supervisor, self._stepper = commander, supervisor, stepper
        self._robot = commander.robot
        self.advice, self.waited = "", False

    async def wait(self, patient: bool) -> None:
        """Wait, for at most ``driver_wait_s``, until the arm can be commanded. Else refuse.

        A ``patient`` wait outlasts any Pause on the pendant.
        """
        robot, began = self._robot, self._stepper.listened
        parameters = robot.parameters
        while obstacle := await self._find_obstacle():
            waiting = self._stepper.listened - began
            if waiting > parameters.driver_wait_s and not (patient and robot.status.paused):
                raise Refusal(obstacle)
            if robot.halted:
                self.waited |= robot.status.has_played or not parameters.plays_itself
                # If the user jogs now, Play would pull the arm back to this controller's target.
                if robot.controllers.active:
                    await robot.controllers.release()
            if self.waited or waiting > QUIET_WAIT:
                starting = not (parameters.target.may_be_physical or self.waited)
                advice = "Its simulation is starting." if starting else obstacle
                self.advice = f"Waiting for the robot. {advice}"
            await self._stepper.sleep(0.05)
        self.advice = ""
        await robot.require_model(self._commander.sends_torque)
        simulated = not parameters.target.may_be_physical
        if simulated and (other := robot.port.find_other_arm(robot.description)):
            raise Refusal(other)
        if parameters.force:
            await robot.find_sensor_axes()
        await self._commander.prepare()

    async def have_guarded(self) -> None:
        """Tell the watchdog that the arm will move, and wait until it says that it guards."""
        supervisor = self._supervisor
        supervisor.tell(Activity.MOVING)
        if not await self._stepper.until(
            lambda: supervisor.activity(Role.WATCHDOG) is Activity.MOVING, GUARDING
        ):
            raise Refusal(NO_WATCHDOG)
        if obstacle := await self._find_obstacle():
            raise Refusal(obstacle)

    async def _find_obstacle(self) -> str:
        obstacle = await self._robot.find_obstacle(self._commander.controllers)
        return obstacle or (NO_WATCHDOG if self._supervisor.gone(Role.WATCHDOG) else "")
