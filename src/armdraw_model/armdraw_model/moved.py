"""Released modules that have moved. Importing or running an old name gives the new module."""

import importlib
import sys
from collections.abc import Sequence
from importlib.abc import InspectLoader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

MOVED = {
    "armdraw_bringup.cli": "armdraw_cli.cli",
    "armdraw_bringup.commands": "armdraw_cli.commands",
    "armdraw_bringup.diagnosis": "armdraw_cli.diagnosis",
    "armdraw_bringup.flags": "armdraw_cli.flags",
    "armdraw_bringup.session": "armdraw_cli.session",
    "armdraw_bringup.singular_cell": "armdraw_cli.singular_cell",
    "armdraw_bringup.teaching": "armdraw_cli.teaching",
    "armdraw_bringup.viewer": "armdraw_viewer",
    "armdraw_trajectories.csv_header": "armdraw_trajectories.readers.csv_header",
    "armdraw_trajectories.csv_points": "armdraw_trajectories.readers.csv_points",
    "armdraw_trajectories.svg": "armdraw_trajectories.readers.svg",
    "armdraw_trajectories.svg.line_patterns": "armdraw_trajectories.geometry.line_patterns",
    "armdraw_trajectories.svg.outline": "armdraw_trajectories.geometry.outline",
    "armdraw_trajectories.svg.pens": "armdraw_trajectories.readers.pens",
    "armdraw_trajectories.svg.regions": "armdraw_trajectories.geometry.regions",
    "armdraw_ros.state_monitor": "armdraw_core.state_monitor",
}
"""Each old name and its new one. A package's row covers the modules in it that have no row.

The ``__init__`` of a package that has lost a module calls ``forward_moved_modules``.
"""


def new_name(name: str) -> str | None:
    """Return where a module has moved to, or None if it has not moved."""
    if name in MOVED:
        return MOVED[name]
    package, _, module = name.rpartition(".")
    moved_package = new_name(package) if package else None
    return f"{moved_package}.{module}" if moved_package else None


class _Forwarder(MetaPathFinder, InspectLoader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        new = new_name(name)
        return ModuleSpec(name, self) if new and find_spec(new) else None

    def exec_module(self, module: ModuleType) -> None:
        """Put the new module itself under the old name, so that both have the same classes."""
        sys.modules[module.__name__] = importlib.import_module(str(new_name(module.__name__)))

    def get_source(self, name: str) -> str:
        """Return what ``python -m`` runs for an old name."""
        return f"import runpy; runpy.run_module({new_name(name)!r}, run_name='__main__')"


_FORWARDER = _Forwarder()


def forward_moved_modules() -> None:
    """Make the old names importable."""
    if _FORWARDER not in sys.meta_path:
        sys.meta_path.insert(0, _FORWARDER)
