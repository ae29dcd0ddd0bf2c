"""What the driver is started with when the robot plays the plan: a rate, and a longer time-out.

The driver tells the robot to wait five cycles for it, and has no setting for that. A slower rate
is no way out: a driver that is stopped by a signal rebuilds its link to the robot, which takes
about four cycles more. So the robot gets the driver's own script, with a floor under that wait.
"""

import json
import os
import re
from pathlib import Path

from armdraw_bringup.driver_command import parse_driver_args
from armdraw_bringup.installed import package_prefix
from armdraw_core.driver_timing import PLAYBACK_OVERLAY, PLAYBACK_RATE, PLAYBACK_TIMEOUT

LIBRARY, SCRIPT = "ur_client_library", "resources/external_control.urscript"

RATE_FILE, DESCRIPTION_LAUNCH = "update_rate_config_file", "description_launchfile"
"""The driver's arguments that decide its rate, and where it finds its script."""

_SETS_TIMEOUT = re.compile(r"^( +)read_timeout = params_mult\[1\] / 1000\.0$", re.MULTILINE)
_PLAYS = "params_mult[REVERSE_INTERFACE_DATA_DIMENSION] == MODE_FORWARD"
_FLOOR = rf"""\g<0>
\1if {_PLAYS} and read_timeout < {PLAYBACK_TIMEOUT}:
\1  read_timeout = {PLAYBACK_TIMEOUT}
\1end"""


def patient_script() -> str:
    """Return the installed script with the floor, or empty if it is not the kind that we know."""
    prefix = package_prefix(LIBRARY)
    folder = prefix and prefix / "share" / LIBRARY
    if folder is None or not (folder / SCRIPT).is_file():
        return ""
    script, places = _SETS_TIMEOUT.subn(_FLOOR, (folder / SCRIPT).read_text(encoding="utf-8"))
    return script if places == 1 and "\nMODE_FORWARD = " in script else ""


def find_obstacle(driver_args: str) -> str:
    """Say why the driver cannot be started for a robot that plays the plan. Empty if it can."""
    for name in sorted(parse_driver_args(driver_args).keys() & {RATE_FILE, DESCRIPTION_LAUNCH}):
        return f"With your own {name}, armdraw cannot set the driver up for the robot to play."
    if not patient_script():
        return f"This {LIBRARY} has a script that armdraw does not know, so a stall would end it."
    return ""


def prepare_playback(folder: Path) -> tuple[str, dict[str, str]]:
    """Write the driver's files into ``folder``. Return its launch argument and its environment.

    The launch file finds the script by its package, so the copy goes into a ROS overlay.
    """
    overlay = folder / PLAYBACK_OVERLAY
    rate = {"controller_manager": {"ros__parameters": {"update_rate": PLAYBACK_RATE}}}
    files = {
        f"share/ament_index/resource_index/packages/{LIBRARY}": "",
        f"share/{LIBRARY}/{SCRIPT}": patient_script(),
        "rate.yaml": json.dumps(rate),
    }
    for name, text in files.items():
        (overlay / name).parent.mkdir(parents=True, exist_ok=True)
        (overlay / name).write_text(text, encoding="utf-8")
    prefixes = f"{overlay}{os.pathsep}{os.environ['AMENT_PREFIX_PATH']}"
    return f"{RATE_FILE}:={overlay / 'rate.yaml'}", {"AMENT_PREFIX_PATH": prefixes}
