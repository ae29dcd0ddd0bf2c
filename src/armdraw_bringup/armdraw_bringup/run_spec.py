"""A run, resolved once: its settings checked together, and all that they name loaded."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from armdraw_artwork.drawing import Drawing
from armdraw_bringup.driver_command import driver_command
from armdraw_bringup.force_options import check_force, sensor_topic
from armdraw_bringup.installed import package_prefix
from armdraw_bringup.laws import Law, load_laws
from armdraw_bringup.other_arms import require_driver
from armdraw_bringup.playback_setup import find_obstacle
from armdraw_bringup.settings import Settings
from armdraw_common import plugins
from armdraw_common.errors import Refusal
from armdraw_controllers.parameters import PLUGIN_PACKAGE
from armdraw_core.parameters import Playback
from armdraw_core.realtime import has_realtime_priority
from armdraw_core.target import Target
from armdraw_metrics.storage import run_folder
from armdraw_model.cell import Cell
from armdraw_model.identity import on_this_computer
from armdraw_plant import plant_settings
from armdraw_plant.plant_settings import PlantSettings
from armdraw_plant.rehearsal import parse_fault, parse_start
from armdraw_schemes.laws import catalog
from armdraw_schemes.planning.check import require_taught
from armdraw_schemes.rehearsal import require_learning
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.order import Order


@dataclass(frozen=True)
class RunSpec:
    """What every node, host and simulation of one run is built from.

    Attributes:
        settings: As given, but that they always name the robot and the target.
        options: How a drawing is placed and timed in this cell.
        plant: What the simulated or the virtual arm is like. None for any other target.
        sensor: The topic of the sensor that can feel the paper, or empty.
        playback: Who plays the plan, whether or not the settings say.
        by_key: The pen comes down in steps at each stroke, until the user says that it touches.
    """

    settings: Settings
    cell: Cell
    options: DrawingOptions
    plant: PlantSettings | None
    scheme: Law
    controller: Law
    sensor: str
    playback: Playback
    by_key: bool = False

    @property
    def target(self) -> Target:
        """What the arm is."""
        return self.settings.target

    @property
    def experiment(self) -> bool:
        """Whether a simulation runs a law in order to show its error, and so lets it stray."""
        if self.target.uses_driver or self.settings.hardware_torque:
            return False
        shipped = self.scheme.name in catalog.SHIPPED
        return (
            self.controller.name != "servo" or not shipped or bool(self.scheme.gains.get("steps"))
        )

    def order(self, what: str, drawing: Drawing, out: Path | str | None = None) -> Order:
        """Ask for a drawing with these options, into ``out`` or else the settings' own folder."""
        return Order(what, drawing, self.options, self.settings.out if out is None else str(out))

    def record(self) -> dict[str, Any]:
        """Return what summary.json says of the graph. An ``Order`` adds the drawing's options."""
        settings, unkept = self.settings, {*DrawingOptions.model_fields, "out", "view", "namespace"}
        kept = settings.model_dump(mode="json", exclude=unkept)
        for name in ("cell", "plant"):  # Absolute, so that a run resumes from anywhere.
            if kept[name] not in ("", *plant_settings.SHIPPED) and kept[name][0] != "{":
                kept[name] = str(Path(kept[name]).expanduser().absolute())
        kept["paper"] = settings.paper or "x".join(
            f"{1e3 * side:g}" for side in self.cell.paper_size
        )
        kept["effort_controller"] = kept.pop("hardware_torque")  # As run folder 1 names it.
        kept["playback"] = self.playback
        kept |= {"by_key": True} if self.by_key else {}
        kept |= {"feels_for_paper": True} if self.controller.feels_for_paper else {}
        for role, law in {"scheme": self.scheme, "controller": self.controller}.items():
            kept |= {role: plugins.absolute(law.name)} | (
                {f"{role}_gains": law.gains} if law.gains else {}
            )
        units, idle = settings.in_effect(()), {"gains", "paper"}  # Others say these in full.
        idle |= {"playback"} if self.playback == "computer" else set()
        idle |= Settings.model_fields.keys() - units.keys()
        return kept | {
            "in_effect": {name: units.get(name, "") for name in kept if name not in idle}
        }


def resolve(settings: Settings, by_key: bool = False, to_teach: bool = False) -> RunSpec:
    """Refuse settings that are wrong or do not go together, and load what they name.

    Args:
        to_teach: The cell is about to be taught, so a robot may still lack one.
    """
    settings.refuse_idle()
    cell = settings.load_cell()
    cell.arm.robot.require("draws")
    settings = settings.changed(robot=cell.arm.source, target=settings.target)
    if settings.target.uses_driver:
        require_driver(settings, cell)
    scheme, controller = _load_laws(settings, cell)
    plant = _load_target(settings, cell)
    if settings.target.may_be_physical and not to_teach:
        if settings.robot_ip and not on_this_computer(settings.robot_ip):
            cell.require_taught_on_robot()
        require_taught(cell)
    if settings.untuned or settings.hardware_torque:  # The tuning is of the robot's position loop.
        cell = replace(cell, tuning=None)
    options = settings.drawing_options().for_cell(cell)
    check_force(settings, cell, plant)
    if settings.learns:
        require_learning(settings)
    if settings.out:
        run_folder.check_free(settings.out)
    sensor, playback = sensor_topic(settings, cell, plant), _choose_playback(settings)
    return RunSpec(settings, cell, options, plant, scheme, controller, sensor, playback, by_key)


def _choose_playback(settings: Settings) -> Playback:
    """Let the robot play the plan where it is asked to, or where the driver would be held up."""
    obstacle = find_obstacle(settings.driver_args) if settings.starts_driver else ""
    if settings.playback == "robot" and obstacle:
        raise Refusal(f"{obstacle} Give --playback computer.")
    possible = settings.starts_driver and settings.robot_can_play and not obstacle
    possible = possible and not settings.learns
    return settings.playback or (
        "robot" if possible and not has_realtime_priority() else "computer"
    )


def _load_target(settings: Settings, cell: Cell) -> PlantSettings | None:
    """Refuse a target that cannot be started. Return its plant, if it has one."""
    if settings.target.has_plant:
        parse_start(settings.start, cell.arm)
        parse_fault(settings.fault)
    if settings.starts_driver and cell.arm.robot.series:
        driver_command(settings, cell)
    return plant_settings.load_plant_settings(settings.plant) if settings.target.has_plant else None


def _load_laws(settings: Settings, cell: Cell) -> tuple[Law, Law]:
    """Load the scheme and the controller. A torque law for hardware has more rules to pass."""
    law_meets_driver = settings.controller != "servo" and settings.target.uses_driver
    if not (settings.hardware_torque or law_meets_driver):
        return load_laws(settings, cell, on_hardware=False)
    if settings.controller == "servo":
        raise Refusal("--hardware-torque is for a torque plugin. Name one with --controller.")
    if not settings.target.has_dynamics:
        raise Refusal(
            "Mock hardware ignores torque, so the arm would not move. Use --controller servo, "
            "or rehearse with --target sim --robot ur5e --hardware-torque."
        )
    laws = load_laws(settings, cell, on_hardware=True)
    if settings.scheme != "ik":
        raise Refusal(
            f"{settings.scheme} streams positions, and a torque law follows whole trajectories. "
            "Use --scheme ik."
        )
    if not settings.hardware_torque:
        raise Refusal(
            "A torque plugin takes the place of the robot's own position loop. Read "
            "docs/torque-on-hardware.md, then opt in with --hardware-torque."
        )
    if settings.law_in_driver and not package_prefix(PLUGIN_PACKAGE):
        raise Refusal(
            f"On a robot, {settings.controller} runs as a C++ plugin in the driver, which holds "
            f"the arm if armdraw fails. Build {PLUGIN_PACKAGE} and source it, as "
            "docs/torque-on-hardware.md says, or rehearse with --target sim."
        )
    return laws
