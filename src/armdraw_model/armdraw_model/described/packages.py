"""Finding the ROS packages and the meshes that a description names, with or without ROS."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

MESH_SUFFIXES = (".stl", ".dae", ".obj", ".ply", ".off", ".glb", ".gltf")
"""No other file counts as a mesh, so a description cannot have one read or copied."""

HOW_TO_FIND = (
    "Keep the file in its package, source the workspace, or add the folder that holds the package "
    "to ROS_PACKAGE_PATH."
)


def find_package(name: str, near: Path) -> Path | None:
    """Return the folder of a package that the file ``near`` names."""
    return next(_package_folders(name, near), None)


def find_mesh(address: str, near: Path) -> Path | None:
    """Return the mesh at a ``package://`` or ``file://`` address, or at a path from ``near``."""
    if Path(address).suffix.lower() not in MESH_SUFFIXES:
        return None
    scheme, _, rest = address.rpartition("://")
    if scheme in ("package", "model"):
        package, _, rest = rest.partition("/")
        paths = [folder / rest for folder in _package_folders(package, near)]
        # A folder that was copied out of its package still holds the end of the address.
        parts = rest.split("/")
        ends = ["/".join(parts[first:]) for first in range(max(1, len(parts) - 1))]
        paths += [folder / end for end in ends for folder in near.parents[:3]]
    else:  # Exporters write paths from the package's folder, as well as from the file's.
        paths = [folder / name for folder in near.parents[:2] for name in (rest, unquote(rest))]
    return next(filter(os.path.isfile, paths), None)


def _package_folders(name: str, near: Path) -> Iterator[Path]:
    """The file's own package and its neighbours come first, then what is installed."""
    around = [*near.parents, *near.resolve().parents]
    yield from (folder for folder in around if _package_name(folder) == name)
    holders = [
        *around,
        *_listed("ROS_PACKAGE_PATH"),
        *(folder.parent for folder in _listed("ROS_PACKAGE_PATH")),
        *(prefix / "share" for prefix in _listed("AMENT_PREFIX_PATH")),
        *(Path(folder, "cmeel.prefix", "share") for folder in sys.path),  # Data from PyPI.
        Path(sys.prefix, "share"),
    ]
    yield from filter(os.path.isdir, (holder / name for holder in holders))


def _listed(variable: str) -> list[Path]:
    return [Path(folder) for folder in os.environ.get(variable, "").split(os.pathsep) if folder]


def _package_name(folder: Path) -> str | None:
    try:
        return ElementTree.parse(folder / "package.xml").findtext("name", "").strip()
    except (OSError, ElementTree.ParseError):
        return None
