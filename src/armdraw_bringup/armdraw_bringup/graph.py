"""The graph, as data. The armdraw command and the launch files both start what is listed here.

All nodes start at once, and each waits for what it needs:

- the scheme for joint states, the robot's description, an active controller and the watchdog;
- the logger for joint states and the description;
- the drawing server for the scheme and the logger.

All are asked to stop at once too, and each stays until those that need it are done. The plant or
the driver goes last.
"""

import json
import shutil
import sys
from dataclasses import dataclass, field

from armdraw_bringup.settings import Settings
from armdraw_model.cell import Cell
from armdraw_model.resources import data_path
from armdraw_ros import names
from armdraw_trajectories.drawing import Drawing

Parameters = dict[str, str | float | int | bool]

NODE_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MUJOCO_GL": "disable"}
"""A node's matrices are tiny, so idle BLAS threads would only spin. No node renders."""


@dataclass(frozen=True)
class NodeSpec:
    """A node in a process of its own.

    Attributes:
        name: The node's name on the graph.
        module: The Python module that runs it.
        speaks: Its output is meant for the user, and not only for when it dies.
        arguments: What it must know before it can make its node.
    """

    name: str
    module: str
    parameters: Parameters = field(default_factory=dict)
    speaks: bool = False
    arguments: tuple[str, ...] = ()

    def command(self) -> list[str]:
        """Return the command line that starts the node."""
        command = [sys.executable, "-m", self.module, *self.arguments, "--ros-args"]
        for name, value in self.parameters.items():
            command += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
        return command


def _cell_parameters(settings: Settings, cell: Cell) -> Parameters:
    return {"robot": cell.arm.name, "cell": settings.cell, "paper": settings.paper}


def describe_arm(settings: Settings, cell: Cell, followers: str = "") -> list[NodeSpec]:
    """List what provides the arm: the plant, the driver, or nothing where one is running."""
    where = _cell_parameters(settings, cell)
    if settings.target == "sim":
        own = settings.model_dump(
            include={"plant", "controller", "gains", "start", "fault", "fast"}
        )
        if settings.hardware_torque:  # The plugin is in the torque node.
            own |= {"controller": "servo", "gains": ""}
        parameters = where | own | {"followers": followers}
        return [NodeSpec(names.PLANT, "armdraw_plant.plant_node", parameters)]
    if settings.attaches:
        return []
    own = settings.model_dump(include={"target", "robot_ip"})
    return [NodeSpec("driver", "armdraw_bringup.nodes.driver", where | own)]


def describe(settings: Settings, cell: Cell, drawing: Drawing | None = None) -> list[NodeSpec]:
    """List the nodes that serve /draw."""
    where = _cell_parameters(settings, cell)
    scheme = settings.scheme.replace("-", "_")
    robot = settings.model_dump(include={"target", "trajectory_controller"})
    scheme_parameters = where | robot | settings.model_dump(include={"fast", "untuned"})
    scheme_parameters["driver_wait_s"] = 6.0 if settings.attaches else 120.0
    # These laws are run to show their errors, so a simulation lets them stray.
    scheme_parameters["experiment"] = (
        settings.controller != "servo" or settings.transpose_steps == 1
    )
    if settings.transpose_steps:
        scheme_parameters["steps"] = settings.transpose_steps
    scheme_module = f"armdraw_schemes.nodes.{scheme}"
    if settings.hardware_torque:  # It is held to a robot's bounds, in simulation too.
        scheme_module = "armdraw_schemes.nodes.torque_ik"
        scheme_parameters |= {"experiment": False, "untuned": True}
    logger_parameters = where | {
        "fast": settings.fast,
        "torque_known": settings.target == "sim",
        "publish_frames": settings.target != "sim",
    }
    server_parameters = where | {
        "options": settings.drawing_options().for_cell(cell).model_dump_json(),
        "graph_settings": json.dumps(settings.record(cell) | (drawing.record() if drawing else {})),
    }
    nodes = [
        *describe_arm(settings, cell, followers=f"{scheme}_scheme,metrics_logger"),
        NodeSpec("drawing_server", "armdraw_trajectories.server_node", server_parameters),
        NodeSpec(f"{scheme}_scheme", scheme_module, scheme_parameters),
        NodeSpec("metrics_logger", "armdraw_metrics.logger_node", logger_parameters),
        NodeSpec("watchdog", "armdraw_schemes.nodes.watchdog", robot),
    ]
    if settings.hardware_torque:
        own = settings.model_dump(
            include={"hardware_torque", "controller", "gains", "target", "fast"}
        )
        nodes.append(NodeSpec("torque_controller", "armdraw_controllers.nodes.torque", where | own))
    if settings.view:
        nodes.append(NodeSpec("viewer", "armdraw_viewer.viewer_node", where, speaks=True))
    return nodes


def rviz_command(settings: Settings) -> list[str] | None:
    """Return the command line that starts RViz, if it is installed."""
    if not (rviz := shutil.which("rviz2")):
        return None
    clock = f"use_sim_time:={json.dumps(settings.target == 'sim')}"
    return [rviz, "-d", str(data_path("config/armdraw.rviz")), "--ros-args", "-p", clock]
