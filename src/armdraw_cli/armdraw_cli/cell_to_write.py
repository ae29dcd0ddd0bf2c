"""The cell file that a command is to save its measurements in."""

import os
from pathlib import Path
from typing import Any

from armdraw_common.errors import Refusal
from armdraw_common.yaml_file import read_yaml
from armdraw_model.arm import Arm


def writable_cell_file(name: str, command: str) -> Path:
    """Refuse, before anything is measured, a file that could not be saved."""
    if not name:
        raise Refusal(
            f"{command} writes its result to a cell file. Name one with --cell cell.yaml."
        )
    file = Path(name).expanduser()
    folder = file.absolute().parent
    if file.is_dir():
        raise Refusal(f"{file} is a folder. Name a file, such as --cell cell.yaml.")
    if not folder.is_dir():
        raise Refusal(f"There is no folder {file.parent} for the cell file. Make it first.")
    if not os.access(folder, os.W_OK) or (file.exists() and not os.access(file, os.W_OK)):
        raise Refusal(f"{file} cannot be written. Change its permissions, or name another file.")
    return file


def robot_key(file: Path, arm: Arm) -> dict[str, object]:
    """Return the ``robot`` to save, unless the file has one. One beside it gets a short path."""
    if _saved(file).get("robot"):
        return {}
    source, folder = Path(arm.source), file.absolute().parent
    return {"robot": str(source.relative_to(folder) if source.is_relative_to(folder) else source)}


def _saved(file: Path) -> dict[str, Any]:
    return (read_yaml(file) if file.exists() else None) or {}


def keep_real_teaching(file: Path, command: str) -> None:
    """Refuse to write a simulation's results into a valid cell that was taught on a robot."""
    if any(
        (_saved(file).get(part) or {}).get("taught") == "on a robot" for part in ("pen", "paper")
    ):
        raise Refusal(
            f"{file} was taught on a robot, and this arm is simulated. Rehearse in another file, "
            f"or {command} on the robot with --target robot."
        )
