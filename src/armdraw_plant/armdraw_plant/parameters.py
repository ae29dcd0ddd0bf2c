"""The plant's parameters, and the simulated driver that they describe."""

from armdraw_core.parameters import CellParameters
from armdraw_plant.controller_manager import SCALED
from armdraw_plant.driver import SimulatedDriver
from armdraw_plant.plant_settings import load_plant_settings
from armdraw_plant.rehearsal import parse_fault, parse_start


class PlantParameters(CellParameters):
    """``plant``, ``controller``, ``gains``, ``start`` and ``fault`` are as the command's options.

    Attributes:
        followers: The nodes that a fast simulation waits for, with commas.
        activate_joint_controller: Start with the trajectory controller active, as the driver does.
        played: If false, the robot's program has yet to be started for the first time.
        contact: The sheet pushes back, even if the plant file has no pen.
        wrench: The topic of an outside force sensor at the flange, if there is to be one.
    """

    plant: str = "ideal"
    controller: str = "servo"
    gains: str = ""
    start: str = ""
    fault: str = ""
    gravity: bool = True
    followers: str = ""
    activate_joint_controller: bool = True
    played: bool = True
    contact: bool = False
    wrench: str = ""

    def make_driver(self) -> SimulatedDriver:
        """Make the arm and its driver."""
        cell = self.load_cell()
        settings = load_plant_settings(self.plant or "ideal")
        return SimulatedDriver(
            cell,
            settings.with_contact() if self.contact else settings,
            self.controller or "servo",
            parse_start(self.start, cell.arm),
            parse_fault(self.fault),
            self.gravity,
            self.gains,
            active=SCALED if self.activate_joint_controller else None,
            played=self.played,
        )
