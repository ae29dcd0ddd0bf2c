"""What the sourced ROS 2 installation and workspaces have."""

import os
from pathlib import Path


def package_prefix(name: str) -> Path | None:
    """Return the folder under which a ROS package is installed, if it is."""
    prefixes = map(Path, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    return next((prefix for prefix in prefixes if (prefix / "share" / name).is_dir()), None)


def how_to_install(name: str) -> str:
    """Say how to get a ROS package, for the sourced distribution or else for Jazzy."""
    distribution = os.environ.get("ROS_DISTRO", "jazzy")
    return (
        f"Install ros-{distribution}-{name.replace('_', '-')} and source "
        f"/opt/ros/{distribution}/setup.bash, or use docker/."
    )
