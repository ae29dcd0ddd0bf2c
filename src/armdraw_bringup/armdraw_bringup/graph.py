"""The graph, as data. The host starts what is listed here, and ``LocalGraph`` takes its parameters.

All nodes start at once, and each waits for what it needs:

- the scheme for joint states, the robot's description, a running program and the watchdog;
- the logger for joint states and the description;
- the drawing server for the scheme and the logger.

All are asked to stop at once too, and each stays until those that need it are done. The plant or
the driver goes last.
"""

import json
import shutil
from dataclasses import replace

from pydantic import BaseModel

from armdraw_bringup.driver_command import DriverParameters
from armdraw_bringup.force_options import needs_sensor, outside_sensor
from armdraw_bringup.processes import NodeSpec
from armdraw_bringup.run_spec import RunSpec
from armdraw_controllers.parameters import TorqueParameters
from armdraw_core import names
from armdraw_core.parameters import CellOptions, Parameters, as_parameters
from armdraw_core.target import Target
from armdraw_metrics.recording.recorder import LoggerParameters
from armdraw_model.resources import data_path
from armdraw_plant.parameters import PlantParameters
from armdraw_schemes.laws.catalog import node_name
from armdraw_schemes.parameters import SchemeParameters, WatchdogParameters
from armdraw_trajectories.parameters import ServerParameters

SERVER, LOGGER, WATCHDOG = "drawing_server", "metrics_logger", "watchdog"

RVIZ_TOPICS = ("clock", "tf", "tf_static", names.ROBOT_DESCRIPTION, names.INK, names.SCENE)


def plant_parameters(spec: RunSpec, alone: bool = False) -> PlantParameters:
    """Configure the plant: for our scheme, which activates its own controller, or ``alone``."""
    settings = spec.settings
    law = {"controller": spec.controller.name, "gains": spec.controller.given}
    return settings.part(
        PlantParameters,
        **({"controller": "servo", "gains": {}} if settings.hardware_torque else law),
        followers="" if alone else f"{node_name(settings.scheme)},{LOGGER}",
        activate_joint_controller=alone,
        contact=needs_sensor(settings) or spec.by_key,
    )


def scheme_parameters(spec: RunSpec) -> SchemeParameters:
    """Configure the scheme. Under ``hardware_torque``, its only gains are the torque law's."""
    settings = spec.settings
    return settings.part(
        SchemeParameters,
        gains=(spec.controller if settings.hardware_torque else spec.scheme).given,
        untuned=settings.untuned or settings.hardware_torque,
        playback=spec.playback,
        experiment=spec.experiment,
        wrench=spec.sensor,
        by_key=spec.by_key,
        plays_itself=settings.headless or spec.target is Target.VIRTUAL,
        driver_is_ours=not settings.attaches,
        driver_wait_s=6.0 if settings.attaches else 120.0,
    )


def torque_parameters(spec: RunSpec) -> TorqueParameters | None:
    """Configure the torque node, if the law runs neither in the plant nor in the driver."""
    if not spec.settings.hardware_torque or spec.settings.law_in_driver:
        return None
    return spec.settings.part(
        TorqueParameters, gains=spec.controller.given, wrench=outside_sensor(spec.settings)
    )


def logger_parameters(spec: RunSpec) -> LoggerParameters:
    """Configure the logger."""
    driven = spec.target.uses_driver
    return spec.settings.part(
        LoggerParameters, torque_known=not driven, publish_frames=driven, wrench=spec.sensor
    )


def describe_arm(spec: RunSpec, alone: bool = True) -> list[NodeSpec]:
    """List what provides the arm: the plant, the driver, or nothing where one is running."""
    if not spec.target.uses_driver:
        return [_node(spec, names.PLANT, "armdraw_plant.plant_node", plant_parameters(spec, alone))]
    # A driver that runs alone serves other controllers, which need its usual rate.
    parameters = spec.settings.part(
        DriverParameters, **{} if alone else {"playback": spec.playback}
    )
    driver = _node(spec, "driver", "armdraw_bringup.nodes.driver", parameters)
    return [driver] if spec.settings.starts_driver else []


def describe(spec: RunSpec, studio_port: int | None = None) -> list[NodeSpec]:
    """List the nodes that serve /draw. With a ``studio_port``, drawings can be sent from a page."""
    settings = spec.settings
    server = settings.part(
        ServerParameters, options=spec.options.given, graph_settings=spec.record()
    )
    scheme = _node(
        spec, node_name(settings.scheme), "armdraw_schemes.nodes.scheme", scheme_parameters(spec)
    )
    watchdog = settings.part(WatchdogParameters, joints=json.dumps(spec.cell.arm.joint_names))
    nodes = [
        *describe_arm(spec, alone=False),
        _node(spec, SERVER, "armdraw_trajectories.server_node", server),
        replace(scheme, arguments=(settings.scheme,)),
        _node(spec, LOGGER, "armdraw_metrics.logger_node", logger_parameters(spec)),
        _node(spec, WATCHDOG, "armdraw_schemes.nodes.watchdog", watchdog),
    ]
    if torque := torque_parameters(spec):
        nodes.append(
            _node(spec, names.TORQUE_CONTROLLER, "armdraw_controllers.nodes.torque", torque)
        )
    viewer = replace(
        _node(spec, "viewer", "armdraw_viewer.viewer_node", settings.part(CellOptions)), speaks=True
    )
    if studio_port:
        own: Parameters = {
            "settings": settings.model_dump_json(exclude_unset=True),
            "port": studio_port,
        }
        studio = replace(
            viewer, module="armdraw_viewer.studio_node", parameters=viewer.parameters | own
        )
        return [*nodes, studio]
    return [*nodes, viewer] if settings.view else nodes


def _node(spec: RunSpec, name: str, module: str, parameters: BaseModel) -> NodeSpec:
    given = as_parameters(parameters, only_given=True)
    # These may fall behind for seconds. The nodes that command and guard the arm may not.
    yields = name in (SERVER, LOGGER, "viewer")
    return NodeSpec(name, module, given, spec.settings.namespace, yields=yields)


def rviz_command(spec: RunSpec) -> list[str] | None:
    """Return the command line that starts RViz, if it is installed."""
    if not (rviz := shutil.which("rviz2")):
        return None
    clock = f"use_sim_time:={json.dumps(not spec.target.uses_driver)}"
    level = ["-f", names.LEVEL_FRAME] * spec.target.uses_driver
    command = [rviz, "-d", str(data_path("config/armdraw.rviz")), *level, "--ros-args", "-p", clock]
    for topic in RVIZ_TOPICS if spec.settings.namespace else ():
        command += ["-r", f"/{topic}:={spec.settings.namespace}/{topic}"]
    return command
