"""The IK scheme's commander, with a C++ torque law in the driver's own loop."""

from collections.abc import Sequence

from armdraw_common.errors import Refusal, RunFailure
from armdraw_controllers import native
from armdraw_controllers.hardware_law import HardwareLaw
from armdraw_controllers.parameters import PLUGIN_TYPES
from armdraw_core.names import TORQUE_LAW, TORQUE_TRAJECTORY_CONTROLLER
from armdraw_core.stepper import Stepper
from armdraw_schemes.commanding.torque_sender import EffortSender
from armdraw_schemes.driver.plugin_loading import SOURCE_PLUGINS, load_plugin
from armdraw_schemes.driver.robot_view import RobotView

CHAIN = (TORQUE_LAW, TORQUE_TRAJECTORY_CONTROLLER)


class NativeSender(EffortSender):
    """Sends its goals to the stock trajectory controller, which runs in front of the plugin."""

    def __init__(self, robot: RobotView, stepper: Stepper) -> None:
        super().__init__(robot, stepper)
        self._law = law = HardwareLaw(
            robot.cell, robot.parameters.controller, robot.parameters.gains
        )
        self._type, self._loaded = PLUGIN_TYPES[law.name], False
        self.notices = (f"{law.name} runs in the driver's loop, as the C++ plugin {self._type}.",)

    @property
    def follower(self) -> str:
        return TORQUE_TRAJECTORY_CONTROLLER

    def controllers(self) -> Sequence[str]:
        return CHAIN if self._loaded else ()

    async def prepare(self) -> None:
        """Load the chain with this run's gains, in the place of any that an earlier run left."""
        if self._loaded:
            return
        controllers, port, law = self.robot.controllers, self.robot.port, self._law
        if TORQUE_LAW in controllers.active:
            await controllers.release()
        for name in reversed(CHAIN):
            if name in controllers.listed and not await port.change("unload", name):
                raise Refusal(f"An earlier {name} could not be unloaded. Restart the driver.")
        await self._load(TORQUE_LAW, self._type, native.law_parameters(law, self.robot.description))
        await self._load(self.follower, native.TRAJECTORY_TYPE, native.trajectory_parameters(law))
        await controllers.configure(CHAIN)
        for name in CHAIN:
            if controllers.listed[name].state != "inactive":
                raise Refusal(f"{name} could not be configured. The driver's log says why.")
        self._loaded = True

    async def _load(self, name: str, plugin: str, parameters: native.Parameters) -> None:
        if not await load_plugin(self.robot, name, plugin, parameters):
            raise Refusal(f"The driver could not load {plugin}. {SOURCE_PLUGINS}")

    async def take_control(self) -> None:
        self.robot.port.law_status = ""  # A fault of the last motion is over.
        await super().take_control()

    def on_state(self, elapsed: float) -> float:
        # A plugin that has released the arm did so for a stop or a jog, which the scheme sees too.
        mode, _, fault = self.robot.port.law_status.partition(": ")
        if mode in ("braking", "holding"):
            raise RunFailure(
                f"The plugin {self._law.name} stopped the arm: {fault} Check what holds the arm, "
                "the payload on the pendant, and the gains."
            )
        return super().on_state(elapsed)
