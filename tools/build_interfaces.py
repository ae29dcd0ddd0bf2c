"""Build armdraw's interfaces, and the driver's, on the ROS wheels: build_interfaces.py PREFIX"""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution
from pathlib import Path

from prerequisites import ROOT, WHEELS_STARTED, SetUpError, run, say


def build_all(prefix: Path) -> None:
    """Generate, compile and install every interface package into ``prefix``."""
    drivers = sorted(ROOT.glob("src/driver_interfaces/*/package.xml"))
    packages = [ROOT / "src" / "armdraw_interfaces", *(manifest.parent for manifest in drivers)]
    cores = len(os.sched_getaffinity(0))
    with ThreadPoolExecutor(cores) as pool:
        built = pool.map(lambda package: _build(package, prefix, cores), packages)
        for count, name in enumerate(built, 1):
            say(f"      {name} ({count} of {len(packages)})")


def _build(package: Path, prefix: Path, cores: int) -> str:
    # In pip's isolated build, the wheels are not under sys.prefix.
    wheels = Path(str(distribution("ros-ament-cmake-core").locate_file(""))).parents[2]
    env = {
        **os.environ,
        "AMENT_PREFIX_PATH": str(wheels),
        "CMAKE_PREFIX_PATH": str(wheels),
        "PATH": f"{wheels / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        WHEELS_STARTED: "1",  # The generators load no ROS library, and start twice as fast.
    }
    settings = {
        "BUILD_TESTING": "OFF",
        "CMAKE_C_FLAGS": "-O1",
        "CMAKE_INSTALL_PREFIX": prefix,
        "CMAKE_PROJECT_INCLUDE": ROOT / "tools" / "wheel_runtime.cmake",
        "PYTHON_INSTALL_DIR": "python",
        "Python3_EXECUTABLE": sys.executable,
    }
    definitions = [f"-D{name}={value}" for name, value in settings.items()]
    with tempfile.TemporaryDirectory() as build:
        run(["cmake", "-GNinja", "-S", package, "-B", build, *definitions], env)
        run(["cmake", "--build", build, "--target", "install", f"--parallel={cores}"], env)
    return package.name


if __name__ == "__main__":
    try:
        build_all(Path(sys.argv[1]))
    except SetUpError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
