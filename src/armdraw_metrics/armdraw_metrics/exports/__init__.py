"""A run in other programs' formats."""

import pkgutil
from pathlib import Path

from armdraw_common.errors import Refusal
from armdraw_metrics.files import new_file
from armdraw_metrics.run import Run

WRITERS = {".mcap": "bag:write_bag", ".gif": "animation:write_gif"}


def export(run: Run, file: Path) -> Path:
    """Write a run as a new file, in the format that its name's ending gives."""
    if file.suffix.lower() not in WRITERS:
        raise Refusal(f"Cannot tell a format from {file}. End it in .mcap (a rosbag) or .gif.")
    if not len(run.trace["time_s"]):
        raise Refusal(f"{run.folder} has no joint state, so there is nothing to export.")
    with new_file(file) as draft:
        pkgutil.resolve_name(f"{__name__}.{WRITERS[file.suffix.lower()]}")(run, draft)
    return file.expanduser()
