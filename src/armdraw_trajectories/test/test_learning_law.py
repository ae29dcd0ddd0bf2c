"""The learning law, on servos that are SciPy's filters."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import signal

from armdraw_artwork.drawing import Drawing
from armdraw_core.correction import STEP
from armdraw_model import load_cell
from armdraw_trajectories.learning import law
from armdraw_trajectories.learning.course import Course
from armdraw_trajectories.learning.learner import Learner

TIMES = STEP * np.arange(400)
PHASE = np.clip((TIMES - 0.4) / 2, 0, 1)
TARGET = np.column_stack(
    [0.01 * np.sin(np.pi * PHASE) ** 2 * np.sin(turns * PHASE**2) for turns in (9, 14, 0)]
)
ONES = np.ones(len(TIMES))


def servo(command, hertz=7.0, damping=0.35, lag=0.03):
    omega = 2 * np.pi * hertz
    system = ([1], np.polymul([1 / omega**2, 2 * damping / omega, 1], [lag, 1]))
    return np.column_stack([signal.lsim(system, axis, TIMES)[1] for axis in command.T])


def learner():
    cell = load_cell()
    joints = cell.joints_for(cell.upright_poses(TARGET), cell.arm.home)
    return Learner([Course(Drawing([TARGET[:, :2]], [""]), TARGET, joints, cell, 0.0)])


@pytest.mark.parametrize("plant", [{}, {"hertz": 4, "damping": 0.1}, {"hertz": 20, "lag": 0.08}])
def test_unlike_servos_are_learnt_through_noise(plant):
    random, learning = np.random.default_rng(0), learner()
    for _ in range(4):
        [offsets] = learning.corrections
        moved = servo(TARGET + (0 if offsets is None else offsets), **plant)
        learning.add([moved + random.normal(0, 4e-6, TARGET.shape)])
        learning.correct()
    before, after = (servo(TARGET + each, **plant) - TARGET for each in (0, *learning.corrections))
    assert np.abs(after).max() < 5e-5 and np.abs(before).max() > 2e-3


def test_a_trial_whose_error_grows_stops_the_learning_and_the_best_command_is_kept():
    learning = learner()
    learning.add([servo(TARGET)])
    learning.correct()
    [second] = learning.corrections
    learning.add([servo(TARGET + second)])
    learning.correct()
    assert not learning.stopped and learning.corrections[0] is not second
    learning.add([servo(TARGET + learning.corrections[0], lag=0.06)])  # The arm has changed.
    assert learning.stopped and learning.corrections[0] is second
    assert learning.outcome == "The error grew in trial 3. The command of trial 2 is kept."


def test_a_limit_is_kept_at_the_cost_of_some_error():
    inverse, moved = law.Inverse(), servo(TARGET)
    inverse.add(TARGET, moved)

    def bending(offsets):
        return np.abs(np.diff(offsets, 2, axis=0, prepend=0, append=0)).max(axis=1)

    step = (0 * TARGET, moved - TARGET, inverse.taps, ONES)
    most = bending(law.next_correction(*step, lambda _: 0 * ONES)).max() / 2
    held = law.next_correction(*step, lambda offsets: bending(offsets) / most)
    assert 0.7 * most < bending(held).max() <= most
    assert np.abs(servo(TARGET + held) - TARGET).max() < np.abs(moved - TARGET).max() / 2


def test_the_banded_solution_is_the_least_squares_one():
    random, count = np.random.default_rng(1), 120
    taps, weights, costs = random.normal(size=law.TAPS), *random.uniform(0.1, 1, (2, count))
    whole = np.pad(random.normal(size=(count - 2, 1)), ((1, 1), (0, 0)))
    bend = np.convolve(taps, [1, -2, 1])
    matrix = sum(tap * np.eye(count, k=k - law.BEHIND - 1) for k, tap in enumerate(bend))
    bent = np.diff(whole, 2, axis=0, prepend=0, append=0)
    rows = np.vstack([np.sqrt(costs)[:, None] * matrix, np.diag(np.sqrt(weights))])
    wanted = np.vstack([-np.sqrt(costs)[:, None] * bent, 0 * whole])
    expected = np.linalg.lstsq(rows, wanted, rcond=None)[0]
    assert_allclose(law._error_to_leave(whole, taps, weights, costs), expected, atol=1e-10)


def test_a_trial_is_measured_from_the_strokes_both_ways():
    cell, line = load_cell(), np.array([[0, 0], [0.01, 0]])
    tips = np.column_stack([np.linspace(0, 0.01, 11), np.full(11, 1e-4), np.zeros(11)])
    course = Course(Drawing([line], [""]), tips, tips, cell, 0.0)
    assert course.errors(tips)[0] == pytest.approx(1e-4)
    tips[-2:, 2] = 0.001  # It lifts 2 mm early.
    assert course.errors(tips)[0] == pytest.approx(np.hypot(0.002, 1e-4))
