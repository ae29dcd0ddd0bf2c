"""Checks of the installation, and of how well this computer keeps time."""

import importlib
import resource
import shutil
from collections.abc import Iterator

from armdraw_bringup.driver_command import DriverOptions, driver_command
from armdraw_cli.diagnosis.findings import Finding
from armdraw_common.errors import Refusal
from armdraw_controllers.plugins import controller_names
from armdraw_core import driver_timing, realtime
from armdraw_core.target import Target
from armdraw_model import load_cell
from armdraw_model.resources import data_path

ROS_MODULES = (
    *("rclpy.experimental", "armdraw_interfaces.action", "control_msgs.action"),
    *("controller_manager_msgs.srv", "ur_dashboard_msgs.msg", "ur_msgs.srv"),
)

LIBRARIES = ("mujoco", "pinocchio", "scipy", "matplotlib", "xacro")

SHIPPED = ("config/plant/ideal.yaml", "launch/draw.launch.py", "urdf/ur_family.yaml")

REINSTALL = "In a checkout, delete .venv and run ./armdraw. Under ROS, build and source again."

GRANT_PRIORITY = (
    "Run these, then log out and in: sudo groupadd -f realtime; sudo usermod -aG realtime $USER; "
    "echo '@realtime - rtprio 99' | sudo tee /etc/security/limits.d/realtime.conf"
)

MEND_STALLS = (
    "Close other programs, plug the charger in and choose the performance power mode. If stalls "
    "remain, install a low-latency kernel, and use no virtual machine."
)

TIMED_FOR = 2.0
"""How long this computer's stalls are measured for, s."""

STALL_MARGIN = 4.0
"""A drawing may meet stalls this many times as long as the longest in so short a sample."""


def check_computer(target: Target) -> Iterator[Finding]:
    """Measure how this computer would keep the driver's time. That matters only on a robot."""
    priority, stalls = realtime.has_realtime_priority(), realtime.measure_stalls(TIMED_FOR)
    for finding in judge_computer(priority, max(stalls)):
        yield (
            finding
            if target.may_be_physical or finding.level == "ok"
            else finding._replace(level="note")
        )


def judge_computer(priority: bool, stall: float) -> Iterator[Finding]:
    """Say what a computer is fit for, given its longest ``stall``, s, and how to mend it."""
    if priority:
        yield Finding("ok", "priority", "The driver would get real-time priority.")
    else:
        limit = resource.getrlimit(resource.RLIMIT_RTPRIO)[0]
        text = f"The driver asks for real-time priority {realtime.DRIVER_PRIORITY}, and"
        if 0 <= limit < realtime.DRIVER_PRIORITY:
            yield Finding("warning", "priority", f"{text} your limit is {limit}.", GRANT_PRIORITY)
        else:
            fix = "Run outside any container or service that forbids real-time scheduling."
            yield Finding("warning", "priority", f"{text} the system refuses it.", fix)
    measured = f"The longest in {TIMED_FOR:g} s was {1000 * stall:.1f} ms."
    calm = STALL_MARGIN * stall < driver_timing.STREAMING_TIMEOUT
    played = driver_timing.PLAYBACK_TIMEOUT
    if calm and priority:
        yield Finding("ok", "stalls", f"{measured} Fit for every scheme, pen force and torque.")
    elif stall < played:
        text = (
            f"{measured} Fit for ik with --playback robot, which outlasts {1000 * played:g} ms. "
            "Under another scheme, pen force or torque, one stall may end the drawing."
        )
        yield Finding("warning", "stalls", text, "" if calm else MEND_STALLS)
    else:
        yield Finding("warning", "stalls", f"{measured} Fit for simulation only.", MEND_STALLS)


def check_modules(subject: str, modules: tuple[str, ...]) -> Finding:
    """Import modules, as one that is there may still fail to load."""
    for module in modules:
        try:
            importlib.import_module(module)
        except (ImportError, OSError) as error:
            return Finding("problem", subject, f"{module} does not load: {error}.", REINSTALL)
    return Finding("ok", subject, ", ".join(module.split(".")[0] for module in modules))


def check_installation(target: Target) -> Iterator[Finding]:
    """Check all that is installed beside ROS's Python modules."""
    yield check_modules("libraries", LIBRARIES)
    try:
        for file in SHIPPED:
            data_path(file)
    except Refusal as refusal:
        yield Finding("problem", "installation", str(refusal))
        return
    if plugins := controller_names():
        yield Finding("ok", "installation", f"Torque plugins: {', '.join(plugins)}")
    else:
        yield Finding("problem", "installation", "No torque plugin is registered.", REINSTALL)
    try:
        driver_command(DriverOptions(), load_cell())
        yield Finding("ok", "ur_robot_driver", "Installed.")
    except Refusal as refusal:
        text = "Not installed. Only --target mock or virtual, and --robot-ip, need it here."
        yield Finding(
            "problem" if target.uses_driver and not target.may_be_physical else "note",
            "ur_robot_driver",
            text,
            f"{refusal}",
        )
    if shutil.which("rviz2"):
        yield Finding("ok", "RViz", "Installed.")
    else:
        yield Finding("note", "RViz", "Not installed.", "Watch in a browser with --view.")


def check_rclpy(version: str) -> Iterator[Finding]:
    """Warn of the releases of rclpy that are known to break actions."""
    if version in ("7.1.8", "7.1.9"):
        text = f"rclpy {version} can send an action's result empty, which aborts a drawing."
        yield Finding("warning", "ROS", text, "Update rclpy's package.")
