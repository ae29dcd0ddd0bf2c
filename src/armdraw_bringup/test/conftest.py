"""The whole graph in this process, on a counted clock, with a person at the simulated pendant."""

import contextlib
import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

from armdraw_artwork.formats import source_kind
from armdraw_bringup.local.graph import LocalGraph
from armdraw_bringup.run_spec import resolve
from armdraw_bringup.settings import Settings
from armdraw_core.reports import Phase
from armdraw_metrics.storage.run import load_run
from armdraw_plant.parameters import PlantParameters
from armdraw_trajectories.sources import load_drawing

TAUGHT_CELL = """\
format_version: 1
pen: {tip_m: [0, 0, 0.12]}
paper: {frame: base, position_m: [-0.5, 0, 0], rpy_rad: [0, 0, -1.5707963]}
"""

UNDER_TORQUE = {"robot": "ur5e", "controller": "computed-torque", "hardware_torque": True}


class Bench(LocalGraph):
    """A local graph that notes the arm's true joints in every cycle, and writes no report."""

    def __init__(self, spec, driver, folders):
        super().__init__(spec, driver)
        self.settings, self.cell, self._folders = spec.settings, spec.cell, folders
        self.recorder.report = False
        self.joints = []

    def cycle(self):
        super().cycle()
        self.joints.append(self.driver.robot.q)

    @property
    def q(self):
        return self.driver.robot.q

    @property
    def height(self):
        return self.cell.pen_pose(self.q)[2, 3]

    def run_until(self, condition, timeout=60.0):
        deadline = self.network.time + timeout
        while not condition():
            assert self.network.time <= deadline, f"Still waiting after {timeout:g} s."
            self.cycle()

    def run_for(self, duration):
        end = self.network.time + duration
        self.run_until(lambda: self.network.time >= end, math.inf)

    def send(self, what="circle", **changes):
        """Begin a shape or a ``Drawing``. ``changes`` are to its ``Order``."""
        if isinstance(what, str):
            options = self.spec.options.overridden({}, [source_kind(what)])
            what = load_drawing(what, options, self.cell.paper_size)
        self.task = self.start(
            replace(self.spec.order("test", what, next(self._folders)), **changes)
        )
        return self

    def until_phase(self, phase):
        self.run_until(lambda: self.job.status.phase is phase or self.task.done)
        assert not self.task.done, self.task.result

    def until_drawing(self, progress=0.25):
        """Arm if that is needed, and go on until the pen is some way into the drawing."""
        status = self.job.status
        self.run_until(lambda: self.motion.arm() or status.progress > progress or self.task.done)
        self.run_until(lambda: status.progress > progress or self.task.done)
        assert status.phase is Phase.DRAWING, self.task.result

    def result(self, timeout=60.0):
        self.run_until(lambda: self.task.done, timeout)
        return self.task.result

    def done(self, status="done"):
        """Arm if that is needed, require that end, and return the summary."""
        self.run_until(lambda: self.motion.arm() or self.task.done)
        result = self.result()
        assert result.status == status, result.message
        return result.summary

    def run(self):
        return load_run(self.result().directory)

    def travel(self, duration=0.5):
        """Let time pass, and return the most that a joint moved, rad."""
        before, first = self.q, len(self.joints)
        self.run_for(duration)
        return np.abs(np.array(self.joints[first:]) - before).max()

    def last_motion(self):
        """Return how long ago a joint last moved faster than 0.001 rad/s, s."""
        speeds = np.abs(np.diff(self.joints, axis=0)).max(axis=1) / self.driver.period
        return self.driver.period * int(np.argmax(speeds[::-1] > 1e-3))


@pytest.fixture
def bench(tmp_path, monkeypatch):
    """Makes a ``Bench`` from settings. ``scheme="torque"`` stands for ik under hardware torque.

    With ``target="robot"`` it attaches to ``driver``: a simulated one, or the parameters of one.
    """
    folders = (tmp_path / f"run-{number}" for number in itertools.count())
    with contextlib.ExitStack() as stack:

        def make(driver=None, by_key=False, speed_cap=0.1, **given):
            given = {"size": 30.0} | given
            if given.get("scheme") == "torque":
                # The law runs in the torque node on a robot too, as a user's own would.
                monkeypatch.setattr("armdraw_controllers.parameters.PLUGIN_TYPES", {})
                given |= UNDER_TORQUE | {"scheme": "ik"}
            if given.get("target") == "robot":
                (cell := tmp_path / "taught.yaml").write_text(
                    f"{TAUGHT_CELL}safety: {{speed_cap_m_s: {speed_cap}}}\n"
                )
                given = {"cell": str(cell)} | given
                if not driver or isinstance(driver, dict):
                    own = {"robot": given.get("robot", ""), "activate_joint_controller": False}
                    driver = PlantParameters(**own | (driver or {})).make_driver()
            return stack.enter_context(Bench(resolve(Settings(**given), by_key), driver, folders))

        yield make


@pytest.fixture
def sheet(tmp_path):
    """Makes a plant file whose sheet is a plane, with these heights in mm at x = -20 and 20 mm."""

    def make(left, right, more=""):
        rows = [f"{x},{y},{z}" for x, z in ((-20, left), (20, right)) for y in (-20, 20)]
        (tmp_path / "sheet.csv").write_text("\n".join(["x_mm,y_mm,z_mm", *rows]))
        (tmp_path / "plant.yaml").write_text(f"surface: sheet.csv\n{more}")
        return str(tmp_path / "plant.yaml")

    return make
