"""The settings of an earlier run, for a command that finishes it or repeats it."""

from pathlib import Path
from typing import Any, Literal

from armdraw_bringup.laws import ROLES
from armdraw_bringup.settings import Settings
from armdraw_common import plugins
from armdraw_common.errors import Refusal
from armdraw_common.printing import one_line
from armdraw_common.validation import validated
from armdraw_common.yaml_file import read_yaml
from armdraw_metrics.storage import inputs
from armdraw_metrics.storage.arm_copy import kept_arm, require_plain
from armdraw_metrics.storage.run import Run
from armdraw_model.catalog import CATALOG


def inherit(
    run: Run, given: dict[str, Any], command: Literal["resume", "rerun"], live_cell: bool
) -> Settings:
    """Lay the ``given`` options over a run's. Files come from the folder's own copies.

    An option of the run's that has no effect beside the given ones is left behind.

    Args:
        live_cell: Use the cell file itself if it is still there, as it may have been taught since.
    """
    summary = run.summary
    names = {name for name, use in Settings.uses().items() if command in use.inherited_by}
    earlier = {name: value for name, value in summary.items() if name in names}
    for option in inputs.COPIES.keys() & names - given.keys():
        copy = inputs.copy_of(run.folder, option)
        if copy and not (
            option == "cell" and live_cell and Path(str(summary.get(option))).is_file()
        ):
            earlier[option] = str(copy.absolute())
    if "robot" not in given and summary["robot"] not in CATALOG:
        earlier["robot"] = _own_arm(run, given.get("cell", earlier.get("cell")))
    same = [role for role in ROLES if _is_the_same(role, summary, given)]
    if gains := {role: summary[f"{role}_gains"] for role in same if f"{role}_gains" in summary}:
        earlier["gains"] = gains
    elif "versions" in summary or "controller" not in same:  # An older run names its gains' file.
        earlier.pop("gains", None)
    return validated(Settings, earlier | given).overridden(given)


def _own_arm(run: Run, cell: object) -> str:
    """Return the folder's copy of an arm from a file, or nothing if the cell names an arm."""
    document = read_yaml(Path(str(cell)).expanduser()) if cell else None
    named = document.get("robot") if isinstance(document, dict) else None
    if not named:
        return str(kept_arm(run.folder))
    file = Path(str(cell)).expanduser().parent / str(named)
    if file.is_file() and file.resolve().is_relative_to(run.folder.resolve()):
        require_plain(file)
    return ""


def _is_the_same(role: str, summary: dict[str, Any], given: dict[str, Any]) -> bool:
    """Tell whether a law is the run's. A folder may be anyone's, so it never names code to run."""
    name = str(summary.get(role, ""))
    if role not in given and plugins.is_own_code(name):
        own = "FILE.py" if name.endswith(".py") else f"FILE.py:{plugins.short_name(name)}"
        raise Refusal(
            f"That run's {role} was {one_line(name)}, and armdraw runs no code that a folder "
            f"names. If you trust it, give --{role} {one_line(own)}."
        )
    return plugins.short_name(given.get(role, name)) == plugins.short_name(name)
