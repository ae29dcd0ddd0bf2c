"""The two environments that a checkout can set up: on the ROS wheels, or on a sourced ROS 2."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from pathlib import Path

from prerequisites import (
    NAME_PYTHON,
    PYTHON,
    ROOT,
    WHEELS_STARTED,
    SetUpError,
    read_requirements,
    run,
)
from steps import Step, contents

INTERFACES = "src/armdraw_interfaces/**/*"
NATIVE = "armdraw_ros2_controllers"


class Runtime(ABC):
    """A virtual environment in the checkout, and the steps that fill it."""

    def __init__(self, folder: str) -> None:
        self.folder = ROOT / folder
        self.python = self.folder / "bin" / "python"
        self.records = self.folder / "set-up"

    @abstractmethod
    def steps(self) -> list[Step]:
        """Return the set-up's steps, in order."""

    @abstractmethod
    def command(self, program: str, arguments: list[str]) -> list[str]:
        """Return the command line that runs ``armdraw`` or ``python`` in this environment."""

    def _venv_step(self, base: str = "") -> Step:
        # Scripts in a venv hold its path, so a moved checkout needs a new one.
        if not self.python.exists():
            (self.records / "venv").unlink(missing_ok=True)
        return Step(
            "venv", "Making a Python environment", self._make_venv, f"{self.folder!a}{base}"
        )

    def _make_venv(self, interrupted: bool) -> None:
        run([sys.executable, "-m", "venv", "--clear", self.folder])
        (self.folder / "COLCON_IGNORE").touch()
        run([self.python, "-m", "pip", "install", *read_requirements("installer")])

    def install(self, requirements: list[str], again: bool, **variables: str) -> None:
        """Install ``requirements``, afresh if ``again``, with more environment variables."""
        env = {**os.environ, **variables}
        # uv does not read pip's settings, and a lab's mirror is usually set there.
        settings = run([self.python, "-m", "pip", "config", "list"])
        if mirror := re.search(r"\.index-url='(.+)'", settings):
            env.setdefault("UV_DEFAULT_INDEX", mirror[1])
        uv = [str(self.folder / "bin" / "uv"), "pip", "install", "--python", str(self.python)]
        run([*uv, *requirements, *(["--reinstall"] if again else [])], env)


class Wheels(Runtime):
    """.venv: rclpy and Fast DDS from PyPI, with the checkout installed as editable."""

    def __init__(self) -> None:
        super().__init__(".venv")
        self._interfaces = self.folder / "interfaces"

    def steps(self) -> list[Step]:
        libraries = read_requirements("installer", "libraries", "ros-wheels", "build", "check")
        return [
            self._venv_step(),
            Step(
                "libraries",
                "Installing ROS 2, MuJoCo, Pinocchio and the other libraries",
                lambda interrupted: self.install(["--compile-bytecode", *libraries], interrupted),
                " ".join(libraries),
                needs=("venv",),
            ),
            Step(
                "interfaces",
                "Compiling messages and actions",
                self._build_interfaces,
                contents(
                    INTERFACES,
                    "src/driver_interfaces/**/*",
                    "requirements/build.txt",
                    "requirements/ros-wheels.txt",
                    "tools/build_interfaces.py",
                    "tools/wheel_runtime.cmake",
                ),
                needs=("venv",),
            ),
            Step(
                "armdraw",
                "Installing armdraw",
                self._install_checkout,
                contents("pyproject.toml", "tools/hatch_build.py"),
                needs=("libraries", "interfaces"),
            ),
        ]

    def command(self, program: str, arguments: list[str]) -> list[str]:
        return [str(self.folder / "bin" / program), *arguments]

    def _build_interfaces(self, interrupted: bool) -> None:
        shutil.rmtree(self._interfaces, ignore_errors=True)
        command = [self.python, ROOT / "tools" / "build_interfaces.py", self._interfaces]
        if subprocess.run(command, close_fds=False).returncode:
            raise SetUpError("The messages and actions did not compile, as above.")

    def _install_checkout(self, interrupted: bool) -> None:
        options = ["--no-deps", "--no-build-isolation", "--no-cache", "--editable", str(ROOT)]
        self.install(options, again=True, ARMDRAW_INTERFACES=str(self._interfaces))
        # Where Python may not write bytecode itself, every node would compile us at every start.
        subprocess.run([self.python, "-m", "compileall", "-qq", *ROOT.glob("src/*/armdraw*")])


class SourcedRos(Runtime):
    """.venv-DISTRIBUTION: the libraries that ROS 2 lacks, and a colcon install of the checkout."""

    # ROS 2's own packages are compiled against its NumPy, and launch_testing needs its pytest.
    KEPT = ("numpy", "pytest")
    PROVIDED = {"pin": "pinocchio", "xacro": "xacro"}  # noqa: RUF012

    def __init__(self, distribution: str) -> None:
        super().__init__(f".venv-{distribution}")
        self._distribution = distribution
        self._site_packages = self.folder / "lib" / PYTHON / "site-packages"
        self._native = self.folder / "native"

    def steps(self) -> list[Step]:
        prefixes = map(Path, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
        underlays = [prefix for prefix in prefixes if not prefix.is_relative_to(ROOT)]
        # colcon links each of these files, so it must run again when one comes or goes.
        shipped = sorted(
            str(path)
            for pattern in ("config/*.*", "config/*/*.*", "launch/*.py", "urdf/*.*")
            for path in ROOT.glob(pattern)
        )
        steps = [
            self._venv_step(base=ascii([str(prefix) for prefix in underlays[-1:]])),
            Step(
                "libraries",
                "Installing the libraries that ROS 2 lacks",
                self._install_libraries,
                contents("requirements/libraries.txt", "requirements/check.txt"),
                needs=("venv",),
            ),
            Step(
                "colcon",
                "Running colcon build",
                lambda _: _colcon(self.folder, "--packages-ignore", NATIVE, "--symlink-install"),
                contents(INTERFACES, "src/*/package.xml", "src/*/setup.*") + ascii(shipped),
                needs=("venv",),
            ),
        ]
        workspaces = [self.folder]
        # Without ros2_control there is no driver either, and so no use for the C++.
        if any((prefix / "share" / "controller_manager").is_dir() for prefix in underlays):
            workspaces.append(self._native)
            parts = ("CMakeLists.txt", "config/*", "launch/*", "laws/*", "loopback/*", "plugins/*")
            sources = contents(*(f"src/{NATIVE}/{part}" for part in parts))
            title = "Compiling the driver's plugins"
            steps.append(Step("native", title, self._build_native, sources, needs=("venv",)))
        script = self._setup_script(workspaces)
        inputs = script + contents("tools/pins_first.py")
        writing = Step(
            "script", "Writing setup.sh", lambda _: self._write(script), inputs, ("venv",)
        )
        return [*steps, writing]

    def command(self, program: str, arguments: list[str]) -> list[str]:
        script = [] if program == "python" else [str(self.folder / "install" / "bin" / program)]
        sourcing = ["/bin/sh", "-c", '. "$0" && exec "$@"', str(self.folder / "setup.sh")]
        return [*sourcing, str(self.python), *script, *arguments]

    def _make_venv(self, interrupted: bool) -> None:
        folders = self._ask_ros()["folders"]
        super()._make_venv(interrupted)
        # Unlike --system-site-packages, this also works where ROS 2's Python is itself a venv.
        lines = [f"import site; site.addsitedir({folder!r})\n" for folder in folders]
        (self._site_packages / "ros_installation.pth").write_text("".join(lines))

    def _install_libraries(self, interrupted: bool) -> None:
        versions = self._ask_ros()["versions"]
        kept = [name for name in self.KEPT if name in versions]
        requirements = [f"{name}=={versions[name]}" for name in kept] + [
            requirement
            for requirement in read_requirements("libraries", "check")
            if requirement.split("==")[0] not in (*kept, *self.PROVIDED)
        ]
        self.install(["--compile-bytecode", *requirements], interrupted)

    def _build_native(self, interrupted: bool) -> None:
        _colcon(self._native, "--packages-select", NATIVE, "--cmake-args", "-DBUILD_TESTING=OFF")

    def _setup_script(self, workspaces: list[Path]) -> str:
        scripts = [shlex.quote(str(folder / "install" / "local_setup.sh")) for folder in workspaces]
        return (
            "# Source this after ROS 2, for the armdraw command and for ros2 launch.\n"
            "unset COLCON_CURRENT_PREFIX\n"
            + "".join(f". {script}\n" for script in scripts)
            + f'export PYTHONPATH="$PYTHONPATH":{shlex.quote(str(self._site_packages))}\n'
        )

    def _write(self, script: str) -> None:
        shutil.copy(ROOT / "tools" / "pins_first.py", self._site_packages / "sitecustomize.py")
        (self.folder / "setup.sh").write_text(script)

    def _ask_ros(self) -> dict:
        """Return the site folders and package versions of ROS 2's Python, if it lacks nothing."""
        modules = ["rclpy", *self.PROVIDED.values(), "control_msgs", "controller_manager_msgs"]
        needed = {
            module: f"ros-{self._distribution}-{module.replace('_', '-')}"
            for module in [*modules, "tf2_msgs", "ur_dashboard_msgs", "ur_msgs"]
        }
        needed["colcon"] = "python3-colcon-common-extensions"
        output = run([sys.executable, ROOT / "tools" / "describe_python.py", *needed])
        answer = json.loads(output.splitlines()[-1])
        if "rclpy" in answer["missing"]:
            raise SetUpError(
                f"ROS 2 is sourced, but {sys.executable} cannot import its rclpy. "
                "Name ROS 2's own Python, as in: ARMDRAW_PYTHON=/usr/bin/python3 ./armdraw --help"
            )
        if answer["missing"]:
            raise SetUpError(
                f"The sourced ROS 2 lacks {', '.join(answer['missing'])}. Run:\n"
                f"  sudo apt install {' '.join(needed[module] for module in answer['missing'])}"
            )
        return answer


def _colcon(workspace: Path, *options: str) -> None:
    """Build src/ afresh into ``workspace``, with ROS 2's own Python."""
    build, install = workspace / "build", workspace / "install"
    for folder in (build, install):
        shutil.rmtree(folder, ignore_errors=True)
    colcon = [sys.executable, "-m", "colcon", "--log-base", os.devnull, "build", "--merge-install"]
    places = ["--base-paths", "src", "--build-base", str(build), "--install-base", str(install)]
    run([*colcon, *places, *options])


def choose_runtime() -> Runtime:
    """Return the runtime for this shell, and clear what another set of ROS wheels left in it."""
    if distribution := os.environ.get("ROS_DISTRO"):
        # The distributions' names follow the alphabet.
        if distribution < "jazzy" or os.environ.get("ROS_VERSION") == "1":
            raise SetUpError(
                f"ROS {distribution} is sourced, and armdraw needs ROS 2 Jazzy or later. To "
                "simulate, use a shell with no ROS sourced, where armdraw installs its own. To "
                "draw on a robot, use docker/, as docs/install.md says."
            )
        return SourcedRos(distribution)
    if sys.version_info >= (3, 14):
        raise SetUpError(f"The ROS wheels are for Python 3.10 to 3.13, not {PYTHON}. {NAME_PYTHON}")
    if os.environ.pop(WHEELS_STARTED, None):
        folders = [Path(name) for name in os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)]
        libs = [folder.parents[2] for folder in folders if folder.match("site-packages/ros_*.libs")]
        others = [str(f) for f in folders if not any(f.is_relative_to(lib) for lib in libs)]
        os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(others)
    return Wheels()
