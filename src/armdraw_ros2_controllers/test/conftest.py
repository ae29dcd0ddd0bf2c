"""The C++ laws as a Python module. They are compiled when they have changed."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture(scope="session")
def laws_folder():
    command = [sys.executable, ROOT / "tools/build_laws.py"]
    return Path(
        subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()
    )


@pytest.fixture(scope="session")
def native(laws_folder):
    spec = importlib.util.spec_from_file_location(
        "native_laws", *laws_folder.glob("native_laws*.so")
    )
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="session")
def native_dynamics(native):
    """Makes the C++ model of a cell."""

    def make(cell):
        arm = cell.arm
        return native.Dynamics(cell.urdf(), arm.joint_names, arm.rotor_inertia, [0, 0, -9.81])

    return make
