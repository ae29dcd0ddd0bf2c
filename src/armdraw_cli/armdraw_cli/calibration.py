"""Fetches a UR's own measured geometry, with the maker's ur_calibration."""

import contextlib
import dataclasses
import json
import re
import subprocess
import tempfile
from pathlib import Path

from armdraw_bringup.installed import how_to_install, package_prefix
from armdraw_common.errors import Refusal
from armdraw_common.printing import one_line
from armdraw_common.yaml_file import read_yaml
from armdraw_model.cell import Cell
from armdraw_model.cell_file import read_calibration
from armdraw_model.identity import require_geometry
from armdraw_model.ur import URArm

PATIENCE = 20.0
"""How long the robot may take to answer, s. ur_calibration itself would wait for ever."""


def calibrated(cell: Cell, address: str | None, folder: Path) -> Cell:
    """Return ``cell`` with the geometry of the robot at ``address``. Save that in ``folder``."""
    if not address or not isinstance(cell.arm, URArm):
        raise Refusal(
            "The robot's model is the nominal one, so what you teach would be off by millimetres, "
            "and its driver names no address to ask for its own. Extract it with ur_calibration, "
            "and name that file as `calibration` in the cell file."
        )
    print(f"Fetching the calibration of the robot at {one_line(address)}.", flush=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        fetched, source = Path(scratch, "calibration.yaml").absolute(), "The robot's calibration"
        extract(address, fetched)
        origins = read_calibration(fetched)
        require_geometry(cell.arm, origins, source)
        arm = cell.arm.calibrated(origins, source)
        # Named after its checksum, the file never replaces another robot's.
        checksum = re.sub(r"\D", "", read_yaml(fetched)["kinematics"]["hash"])
        file = fetched.replace(folder.absolute() / f"calibration-{checksum}.yaml")
    return dataclasses.replace(cell, arm=arm, calibration_file=file)


def extract(address: str, file: Path) -> None:
    """Have ur_calibration write ``file``. It only listens to the robot."""
    if not (prefix := package_prefix("ur_calibration")):
        raise Refusal(f"That needs ur_calibration. {how_to_install('ur_calibration')}")
    command = [str(prefix / "lib/ur_calibration/calibration_correction"), "--ros-args"]
    for name, value in {"robot_ip": address, "output_filename": str(file)}.items():
        command += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
    with contextlib.suppress(subprocess.TimeoutExpired):
        subprocess.run(command, capture_output=True, timeout=PATIENCE, check=False)
    if not file.exists():
        raise Refusal(
            f"No robot at {address} gave its calibration. Check the address, the cable and the "
            "robot's power. From PolyScope 5.10, enable the primary client interface in the "
            "pendant's security settings."
        )
