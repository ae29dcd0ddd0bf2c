"""Where a package's shipped files are: in a checkout, a pip environment or a colcon install."""

import os
from pathlib import Path

from armdraw_common.errors import Refusal


def package_file(package: str, relative: str) -> Path:
    """Return a file or folder that ``package`` ships, such as armdraw_description's ``urdf``.

    A package reads only its own files, and those of the packages that it depends on.
    """
    parents = Path(__file__).resolve().parents
    checkout = [parents[2]] if parents[2].name == "src" else []
    prefixes = [*parents, *map(Path, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))]
    for folder in [*checkout, *(prefix / "share" for prefix in prefixes)]:
        if (folder / package / relative).exists():
            return folder / package / relative
    raise Refusal(f"The installation lacks {relative}. Install armdraw again.")


def data_path(relative: str) -> Path:
    """Return anything under launch/, config/ or urdf/, such as ``urdf/ur.urdf.xacro``.

    armdraw_bringup gathers them all, so this is for it and for users' programs.
    """
    return package_file("armdraw_bringup", relative)
