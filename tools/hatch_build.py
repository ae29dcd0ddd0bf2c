"""Hatchling's hooks: the dependencies from requirements/, and the compiled interfaces."""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

sys.path.insert(0, str(Path(__file__).parent))

from build_interfaces import build_all
from prerequisites import SetUpError, check_packages, read_requirements


class Requirements(MetadataHookInterface):
    """Give pip the same pins that ./armdraw installs."""

    def update(self, metadata: dict[str, Any]) -> None:
        metadata["dependencies"] = read_requirements("libraries", "ros-wheels")
        metadata["optional-dependencies"] = {"check": read_requirements("check")}


class Interfaces(BuildHookInterface):
    """Put the interface packages into the wheel, from ARMDRAW_INTERFACES if they are built."""

    def dependencies(self) -> list[str]:
        return read_requirements("build", "ros-wheels")

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        prefix = Path(os.environ.get("ARMDRAW_INTERFACES", self._scratch.name))
        if "ARMDRAW_INTERFACES" not in os.environ:
            try:
                check_packages(venv=False)
                build_all(prefix)
            except SetUpError as error:
                sys.exit(str(error))
        packages = {
            str(init.parent): init.parent.name for init in prefix.glob("python/*/__init__.py")
        }
        data = [*prefix.glob("lib/*.so"), *prefix.glob("share/ament_index/resource_index/*/*")]
        data += [
            path for kind in ("msg", "srv", "action") for path in prefix.glob(f"share/*/{kind}/*")
        ]
        build_data["force_include"].update(packages)
        build_data["shared_data"].update(
            {str(path): str(path.relative_to(prefix)) for path in data}
        )
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
