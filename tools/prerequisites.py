"""What the machine must have before anything is installed, and how to run a tool on it."""

from __future__ import annotations  # An old Python must get as far as being refused.

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# The ROS wheels restart Python once to set LD_LIBRARY_PATH, unless this variable is set.
WHEELS_STARTED = "_ROS_WHEELS_BOOTSTRAP_COMPLETE"
PYTHON = f"python{sys.version_info.major}.{sys.version_info.minor}"
NAME_PYTHON = "Name another, as in: ARMDRAW_PYTHON=python3.12 ./armdraw --help"


class SetUpError(Exception):
    """The set-up cannot go on. The message names the cause and the fix."""


def read_requirements(*names: str) -> list[str]:
    """Return the requirements in the named files of requirements/, such as ``"build"``."""
    texts = [(ROOT / "requirements" / f"{name}.txt").read_text() for name in names]
    return [line for text in texts for line in text.splitlines() if line and line[0] != "#"]


def check_platform() -> None:
    """Refuse a system or a Python that armdraw does not run on."""
    if sys.platform != "linux":
        raise SetUpError(
            "armdraw runs on Linux. docs/install.md says what to do on another system."
        )
    if sys.version_info < (3, 10):  # noqa: UP036
        raise SetUpError(f"armdraw needs Python 3.10 or later, and this is {PYTHON}. {NAME_PYTHON}")


def check_packages(*, venv: bool) -> None:
    """Name every missing compiler, header and (if ``venv``) venv module, with its package."""
    missing = {}
    for variable, default, package in (("CC", "cc", "gcc"), ("CXX", "c++", "g++")):
        compiler = shlex.split(os.environ.get(variable) or default)[0]
        if not shutil.which(compiler):
            missing[package] = f"the compiler {compiler}"
    if not Path(sysconfig.get_path("include"), "Python.h").is_file():
        missing[f"{PYTHON}-dev"] = "the header Python.h"
    if venv and not (find_spec("venv") and find_spec("ensurepip")):
        missing[f"{PYTHON}-venv"] = "Python's venv module"
    if missing:
        raise SetUpError(
            f"This machine lacks {' and '.join(missing.values())}. On Debian or Ubuntu, run:\n"
            f"  sudo apt install {' '.join(missing)}"
        )


def run(command: Sequence[str | Path], env: Mapping[str, str] | None = None) -> str:
    """Run a tool from the checkout's root and return its output, which a failure shows."""
    # The tool inherits the set-up's lock, so a new set-up waits for what a killed one left.
    result = subprocess.run(
        command,
        cwd=ROOT,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        close_fds=False,
    )
    if result.returncode:
        ending = "\n".join(result.stdout.splitlines()[-40:])
        raise SetUpError(f"{ending}\n\n{shlex.join(map(str, command[:4]))} ... failed, as above.")
    return result.stdout


def say(text: str) -> None:
    """Show progress, away from the standard output that belongs to the command."""
    print(text, file=sys.stderr, flush=True)
