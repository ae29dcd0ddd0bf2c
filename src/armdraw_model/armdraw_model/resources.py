"""Where launch/, config/ and urdf/ are: in a checkout, a pip environment or a colcon install."""

import os
from pathlib import Path

from armdraw_model.errors import Refusal


def data_path(relative: str) -> Path:
    """Return the path of a shipped file or folder, such as ``urdf/arm.urdf.xacro``."""
    parents = Path(__file__).resolve().parents
    checkouts = [folder for folder in parents if (folder / "colcon.meta").is_file()]
    prefixes = [*parents, *map(Path, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))]
    installs = [prefix / "share" / "armdraw_bringup" for prefix in prefixes]
    in_checkout = parents[2].name == "src"
    for root in (checkouts if in_checkout else []) + installs:
        if (root / relative).exists():
            return root / relative
    raise Refusal(f"The installation lacks {relative}. Install armdraw again.")
