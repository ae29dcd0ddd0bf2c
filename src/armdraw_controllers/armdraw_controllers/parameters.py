"""The options that choose a torque law, and where it runs."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from armdraw_common.options import option
from armdraw_controllers.gains import read_gains
from armdraw_core.parameters import CellOptions

PLUGIN_PACKAGE = "armdraw_ros2_controllers"

PLUGIN_TYPES = {
    "pd": f"{PLUGIN_PACKAGE}/PdController",
    "pd-gravity": f"{PLUGIN_PACKAGE}/PdGravityController",
    "computed-torque": f"{PLUGIN_PACKAGE}/ComputedTorqueController",
    "adaptive": f"{PLUGIN_PACKAGE}/AdaptiveController",
}
"""Each shipped law's name, and what the controller manager calls its C++ twin."""


class ControllerOptions(CellOptions):
    """A node gets only the gains of the law that it runs."""

    controller: str = option(
        "servo",
        "servo (the robot's own position loop), or a torque plugin: pd, pd-gravity, "
        "computed-torque, adaptive, impedance, or your own, as file.py:Class.",
        with_reference=True,
    )
    gains: Annotated[dict[str, Any], BeforeValidator(read_gains)] = option(
        {}, "For the controller and the scheme: kp=900,kd=60, or a YAML file.", with_reference=True
    )


class TorqueOptions(ControllerOptions):
    """Where a torque law runs."""

    hardware_torque: bool = option(
        False,
        "Opt in to running the torque plugin through the driver's effort controller. e-Series "
        "only. With --target sim, rehearse that.",
        inherited_by=[],
    )

    @property
    def law_in_driver(self) -> bool:
        """Whether the law runs as C++ in the driver's loop, which holds the arm if we die."""
        return self.hardware_torque and self.real and self.controller in PLUGIN_TYPES


class TorqueParameters(TorqueOptions):
    """The torque node's. ``wrench`` is the topic of an outside force sensor, if there is one."""

    wrench: str = ""
