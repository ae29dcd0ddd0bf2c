"""A run, or the plots of any report, in other programs' formats."""

import pkgutil
from collections.abc import Mapping
from pathlib import Path

from armdraw_common.errors import Refusal
from armdraw_metrics.exports.figures import FORMATS, export_plots
from armdraw_metrics.storage.files import new_file
from armdraw_metrics.storage.run import load_run

WRITERS = {".mcap": f"{__name__}.bag:write_bag", ".gif": f"{__name__}.animation:write_gif"}


def export(folder: Path, file: Path, others: Mapping[str, str] = WRITERS) -> list[Path]:
    """Write new files in the format that the name's ending gives, and return their paths.

    ``others`` are more writers of a run, as module:function by their ending.
    """
    writers, ending = {**WRITERS, **others}, file.suffix.lower()
    if ending in FORMATS:
        return export_plots(folder, file)
    if ending not in writers:
        endings = " or ".join([*writers, *FORMATS])
        raise Refusal(f"Cannot tell a format from {file}. End it in {endings}.")
    run = load_run(folder)
    if not len(run.trace["time_s"]):
        raise Refusal(f"{run.folder} has no joint state, so there is nothing to export.")
    with new_file(file) as draft:
        pkgutil.resolve_name(writers[ending])(run, draft)
    return [file.expanduser()]
