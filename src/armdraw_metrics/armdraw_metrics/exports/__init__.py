"""A run in other programs' formats."""

import pkgutil
from collections.abc import Mapping
from pathlib import Path

from armdraw_common.errors import Refusal
from armdraw_metrics.storage.files import new_file
from armdraw_metrics.storage.run import Run

WRITERS = {".mcap": f"{__name__}.bag:write_bag", ".gif": f"{__name__}.animation:write_gif"}


def export(run: Run, file: Path, others: Mapping[str, str] = WRITERS) -> Path:
    """Write a run as a new file, in the format that its name's ending gives.

    ``others`` are more writers, as module:function by their ending.
    """
    writers = {**WRITERS, **others}
    if file.suffix.lower() not in writers:
        raise Refusal(f"Cannot tell a format from {file}. End it in {' or '.join(writers)}.")
    if not len(run.trace["time_s"]):
        raise Refusal(f"{run.folder} has no joint state, so there is nothing to export.")
    with new_file(file) as draft:
        pkgutil.resolve_name(writers[file.suffix.lower()])(run, draft)
    return file.expanduser()
