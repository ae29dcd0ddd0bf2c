"""A run folder's inputs/arm/: the description of an arm from a file, with its meshes."""

import contextlib
import os
import shutil
from dataclasses import replace
from pathlib import Path

from armdraw_common.errors import Refusal
from armdraw_common.text_file import decode
from armdraw_metrics.storage import inputs
from armdraw_model.arm import Arm
from armdraw_model.described.arm import DescribedArm
from armdraw_model.described.writing import save

FOLDER = Path(inputs.FOLDER, "arm")

TABLES = (".yaml", ".yml")

_last_copies: dict[str, Path] = {}
"""Where this process last kept each description."""


def keep_arm(folder: Path, arm: Arm) -> None:
    """Copy an arm from a file into a run folder. The runs of a sweep share their meshes' space."""
    if not isinstance(arm, DescribedArm):
        return
    if arm.file.suffix.lower() not in (*TABLES, ".urdf"):  # It is kept as xacro expanded it.
        arm = replace(arm, file=arm.file.with_name(f"{arm.file.name.partition('.')[0]}.urdf"))
    try:
        _link_meshes(_last_copies[arm.description], folder / FOLDER)
    except (KeyError, OSError):
        remove_arm(folder)
        save(arm, folder / FOLDER)
    _last_copies[arm.description] = folder / FOLDER


def _link_meshes(earlier: Path, target: Path) -> None:
    def link(source: str, copy: str) -> None:
        (os.link if Path(source).parent != earlier else shutil.copyfile)(source, copy)

    shutil.copytree(earlier, target, copy_function=link)


def remove_arm(folder: Path) -> None:
    """Remove the copy from a run folder."""
    with contextlib.suppress(FileNotFoundError):
        shutil.rmtree(folder / FOLDER)


def kept_arm(folder: Path) -> Path:
    """Return a run folder's copy of its arm's file."""
    files = [
        path for path in (folder / FOLDER).glob("*") if path.suffix.lower() in (*TABLES, ".urdf")
    ]
    if len(files) != 1:
        raise Refusal(f"{folder / FOLDER} should hold the arm's file, and no other. Give --robot.")
    return require_plain(files[0].absolute())


def require_plain(file: Path) -> Path:
    """Refuse a description that xacro would run. A folder may be anyone's."""
    text = decode(file.read_bytes())
    if file.suffix.lower() == ".xacro" or "<xacro:" in text or "${" in text:
        raise Refusal(
            f"{file} has xacro macros, and armdraw runs no code that a folder holds. If you trust "
            "it, give it as --robot."
        )
    return file
