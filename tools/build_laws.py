"""Compile the C++ laws for their tests, if they have changed, and print the build's folder.

./check and those tests call this.
"""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

from prerequisites import SetUpError, read_requirements, run
from runtimes import Runtime, SourcedRos, choose_runtime
from steps import Step, bring_up_to_date, contents

PACKAGE = "src/armdraw_ros2_controllers"
WITH_ROS = ("clang-format", "pybind11")
"""The rest of requirements/native.txt completes pip's Pinocchio, and ROS 2 has its own."""


def law_steps(runtime: Runtime, folder: Path) -> list[Step]:
    """Return the steps that install the tools, and then compile into ``folder``."""
    requirements = read_requirements("native")
    if isinstance(runtime, SourcedRos):
        requirements = [line for line in requirements if line.startswith(WITH_ROS)]

    def install(interrupted: bool) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        runtime.install(requirements, interrupted)

    pinocchio = [line for line in read_requirements("libraries") if line.startswith("pin==")]
    sources = contents(
        f"{PACKAGE}/laws/*",
        f"{PACKAGE}/test/allocation_counter.hpp",
        f"{PACKAGE}/test/without_ros/*",
    )
    return [
        Step("law-tools", "Installing the C++ tools", install, " ".join(requirements + pinocchio)),
        Step("laws", "Compiling the C++ laws", lambda _: _compile(folder), sources, ("law-tools",)),
    ]


def _compile(folder: Path) -> None:
    libraries = Path(sysconfig.get_path("purelib"))
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    if shutil.which("ninja", path=env["PATH"]):
        env["CMAKE_GENERATOR"] = "Ninja"
    settings = {
        "CMAKE_CXX_FLAGS": "-O1",
        "CMAKE_PREFIX_PATH": f"{libraries / 'cmeel.prefix'};{libraries / 'pybind11'}",
        "Python_EXECUTABLE": sys.executable,
    }
    definitions = [f"-D{name}={value}" for name, value in settings.items()]
    run(["cmake", "-S", f"{PACKAGE}/test/without_ros", "-B", folder, *definitions], env)
    run(["cmake", "--build", folder, f"--parallel={len(os.sched_getaffinity(0))}"], env)


if __name__ == "__main__":
    try:
        chosen = choose_runtime()
        built = chosen.folder / "laws"
        bring_up_to_date(law_steps(chosen, built), chosen.records, lambda: None)
        print(built)
    except SetUpError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
