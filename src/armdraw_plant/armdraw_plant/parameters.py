"""The simulated arm's options, and the simulated driver that they describe."""

from typing import TYPE_CHECKING, Annotated

from pydantic import BeforeValidator

from armdraw_common.options import Need, option
from armdraw_controllers.parameters import ControllerOptions
from armdraw_core.parameters import ON_THE_PLANT, CellOptions, Playback
from armdraw_model.cell import Cell
from armdraw_plant.plant_settings import as_text, load_plant_settings
from armdraw_plant.rehearsal import FAULT_KINDS, parse_fault, parse_start

if TYPE_CHECKING:
    from armdraw_plant.driver import SimulatedDriver

SIMULATED = Need("--target sim or virtual", lambda options, _: options.target.has_plant)


class PlantOptions(CellOptions):
    """How the simulated arm differs from its model, and what it is to act out."""

    plant: Annotated[str, BeforeValidator(as_text)] = option(
        "ideal",
        "ideal, realistic, warped, or changes to realistic: a YAML file, or {payload_kg: 2}.",
        needs=SIMULATED,
        with_reference=True,
    )
    start: str = option(
        "",
        "The simulated arm's first joint angles.",
        unit="rad",
        needs=SIMULATED,
        with_reference=True,
        inherited_by=["rerun"],
    )
    fault: str = option(
        "",
        f"Rehearse KIND@SECONDS after the pen first touches: {', '.join(FAULT_KINDS)}.",
        needs=ON_THE_PLANT,
        inherited_by=["rerun"],
    )


class PlantParameters(PlantOptions, ControllerOptions):
    """The plant's node also takes these.

    Attributes:
        followers: The nodes that a fast simulation waits for, with commas.
        activate_joint_controller: Start with the trajectory controller active, as the driver does.
        played: If false, the robot's program has yet to be started for the first time.
        playback: If it is the robot's, the driver is as armdraw starts it for that.
        contact: The sheet pushes back, even if the plant file has no pen.
        wrench: The topic of an outside force sensor at the flange, if there is to be one.
    """

    gravity: bool = True
    followers: str = ""
    activate_joint_controller: bool = True
    played: bool = True
    playback: Playback | None = None
    contact: bool = False
    wrench: str = ""

    def make_driver(self, cell: Cell | None = None) -> "SimulatedDriver":
        """Make the arm and its driver, in these parameters' cell if it is not loaded yet."""
        # MuJoCo is slow to import, and most who read these options never simulate.
        from armdraw_plant.controller_manager import SCALED
        from armdraw_plant.driver import SimulatedDriver

        cell = cell or self.load_cell()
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
            for_playback=self.playback == "robot",
        )
