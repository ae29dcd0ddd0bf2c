"""The graph, as data. The armdraw command and the launch files both start what is listed here.

All nodes start at once, and each waits for what it needs:

- the scheme for joint states, the robot's description, a running program and the watchdog;
- the logger for joint states and the description;
- the drawing server for the scheme and the logger.

All are asked to stop at once too, and each stays until those that need it are done. The plant or
the driver goes last.
"""

import dataclasses
import json
import shutil
import sys
from dataclasses import dataclass, field

from armdraw_artwork.drawing import Drawing
from armdraw_bringup.driver_command import ros_package_installed
from armdraw_bringup.force_options import needs_contact, sensor_topic
from armdraw_bringup.settings import DRIVER_ONLY, Settings
from armdraw_common.resources import data_path
from armdraw_controllers.gains import as_text
from armdraw_model.cell import Cell
from armdraw_ros import names
from armdraw_schemes.catalog import SHIPPED, node_name

Parameters = dict[str, str | float | int | bool]

NODE_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MUJOCO_GL": "disable"}
"""A node's matrices are tiny, so idle BLAS threads would only spin. No node renders."""

RVIZ_TOPICS = ("clock", "tf", "tf_static", names.ROBOT_DESCRIPTION, names.INK, names.SCENE)


@dataclass(frozen=True)
class NodeSpec:
    """A node in a process of its own.

    Attributes:
        name: The node's name on the graph.
        module: The Python module that runs it.
        speaks: Its output is meant for the user, and not only for when it dies.
        arguments: What it must know before it can make its node.
        namespace: Empty, or such as ``/left``.
    """

    name: str
    module: str
    parameters: Parameters = field(default_factory=dict)
    speaks: bool = False
    arguments: tuple[str, ...] = ()
    namespace: str = ""

    def command(self) -> list[str]:
        """Return the command line that starts the node."""
        command = [sys.executable, "-m", self.module, *self.arguments, "--ros-args"]
        if self.namespace:
            command += ["-r", f"__ns:={self.namespace}"]
        for name, value in self.parameters.items():
            command += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
        return command


def _cell_parameters(settings: Settings, cell: Cell) -> Parameters:
    return {"robot": cell.arm.name, "cell": settings.cell, "paper": settings.paper}


def describe_arm(settings: Settings, cell: Cell, followers: str = "") -> list[NodeSpec]:
    """List what provides the arm: the plant, the driver, or nothing where one is running."""
    where = _cell_parameters(settings, cell)
    if settings.target == "sim":
        own = settings.model_dump(include={"plant", "controller", "start", "fault", "fast"})
        own["gains"] = as_text(settings.laws(cell).given["controller"])
        if settings.hardware_torque:  # The plugin is in the torque node.
            own |= {"controller": "servo", "gains": ""}
        parameters = where | own | {"followers": followers}
        parameters |= {
            "contact": needs_contact(settings),
            "wrench": settings.wrench,
        }
        parameters["activate_joint_controller"] = not followers  # A scheme activates its own.
        plant = NodeSpec(names.PLANT, "armdraw_plant.plant_node", parameters)
        return [dataclasses.replace(plant, namespace=settings.namespace)]
    if settings.attaches:
        return []
    own = settings.model_dump(include={"target", "robot_ip", "plant", "start", *DRIVER_ONLY})
    return [NodeSpec("driver", "armdraw_bringup.nodes.driver", where | own)]


def _runs_in_driver(settings: Settings) -> bool:
    """Tell whether the torque law has an installed C++ plugin, and a driver to load it."""
    if not (settings.hardware_torque and settings.real):
        return False
    from armdraw_controllers.native import PACKAGE, PLUGIN_TYPES  # Pinocchio is slow to import.

    return settings.controller in PLUGIN_TYPES and ros_package_installed(PACKAGE)


def describe(
    settings: Settings, cell: Cell, drawing: Drawing | None = None, native: bool = True
) -> list[NodeSpec]:
    """List the nodes that serve /draw. Without ``native``, every torque law runs in Python."""
    native = native and _runs_in_driver(settings)
    torque = settings.model_dump(
        include={"hardware_torque", "controller", "gains", "target", "fast"}
    )
    where = _cell_parameters(settings, cell)
    scheme_node = node_name(settings.scheme)
    robot = settings.model_dump(include={"target", "trajectory_controller"})
    scheme_parameters = (
        where | robot | settings.model_dump(include={"fast", "untuned", "steady_readings"})
    )
    scheme_parameters["plays_itself"] = settings.headless or settings.target == "virtual"
    scheme_parameters["driver_wait_s"] = 6.0 if settings.attaches else 120.0
    # These laws are run to show their errors, so a simulation lets them stray.
    gains, shipped = settings.laws(cell).given, settings.scheme in SHIPPED
    few_steps = settings.scheme == "jacobian-transpose" and bool(gains["scheme"].get("steps"))
    scheme_parameters["experiment"] = settings.controller != "servo" or few_steps or not shipped
    scheme_parameters["wrench"] = wrench = sensor_topic(settings, cell)
    if settings.force:
        scheme_parameters["force"] = float(settings.force)
    if settings.by_key:
        scheme_parameters["by_key"] = True
    torque["gains"] = as_text(gains["controller"])
    if gains["scheme"]:
        scheme_parameters["gains"] = as_text(gains["scheme"])
    scheme_module = f"armdraw_schemes.nodes.{settings.scheme.replace('-', '_')}"
    if not shipped:
        scheme_module = "armdraw_schemes.nodes.streaming"
    if settings.hardware_torque:  # It is held to a robot's bounds, in simulation too.
        scheme_module = "armdraw_schemes.nodes.torque_ik"
        scheme_parameters |= {"experiment": False, "untuned": True}
    if native:
        scheme_module = "armdraw_schemes.nodes.native_ik"
        scheme_parameters |= torque
    logger_parameters: Parameters = where | {
        "fast": settings.fast,
        "plant": settings.plant,
        "torque_known": settings.target == "sim",
        "wrench": wrench,
        "publish_frames": settings.target != "sim",
    }
    server_parameters = where | {
        "options": settings.drawing_options().for_cell(cell).model_dump_json(),
        "graph_settings": json.dumps(settings.record(cell) | (drawing.record() if drawing else {})),
    }
    nodes = [
        *describe_arm(settings, cell, followers=f"{scheme_node},metrics_logger"),
        NodeSpec("drawing_server", "armdraw_trajectories.server_node", server_parameters),
        NodeSpec(
            scheme_node,
            scheme_module,
            scheme_parameters,
            arguments=() if shipped else (settings.scheme,),
        ),
        NodeSpec("metrics_logger", "armdraw_metrics.logger_node", logger_parameters),
        NodeSpec("watchdog", "armdraw_schemes.nodes.watchdog", robot),
    ]
    if settings.hardware_torque and not native:
        nodes.append(
            NodeSpec(names.TORQUE_CONTROLLER, "armdraw_controllers.nodes.torque", where | torque)
        )
    if settings.view:
        nodes.append(NodeSpec("viewer", "armdraw_viewer.viewer_node", where, speaks=True))
    return [dataclasses.replace(node, namespace=settings.namespace) for node in nodes]


def describe_studio(settings: Settings, cell: Cell, port: int = 8080) -> list[NodeSpec]:
    """List the nodes that serve /draw, with a viewer from whose page drawings can be sent."""
    own: Parameters = {"settings": settings.model_dump_json(exclude_unset=True), "port": port}
    studio = NodeSpec(
        "viewer",
        "armdraw_bringup.nodes.studio",
        _cell_parameters(settings, cell) | own,
        speaks=True,
        namespace=settings.namespace,
    )
    return [*describe(settings.model_copy(update={"view": False}), cell), studio]


def rviz_command(settings: Settings) -> list[str] | None:
    """Return the command line that starts RViz, if it is installed."""
    if not (rviz := shutil.which("rviz2")):
        return None
    clock = f"use_sim_time:={json.dumps(settings.target == 'sim')}"
    command = [rviz, "-d", str(data_path("config/armdraw.rviz")), "--ros-args", "-p", clock]
    for topic in RVIZ_TOPICS if settings.namespace else ():
        command += ["-r", f"/{topic}:={settings.namespace}/{topic}"]
    return command
