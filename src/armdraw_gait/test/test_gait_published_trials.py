"""Winter's and OpenSim's walking trials, against their published moments."""

from pathlib import Path

import numpy as np
import pytest

from armdraw_common.errors import Refusal
from armdraw_gait.analysis import Method, analyse
from armdraw_gait.loading import load_trial
from armdraw_gait.options import GaitOptions
from armdraw_gait.smoothing import Butterworth, MovingAverage

TRIALS = Path(__file__).resolve().parents[4] / "shared" / "gait"
OPENSIM = TRIALS / "opensim" / "subject01_walk1.trc", TRIALS / "opensim" / "subject01_walk1_grf.mot"
STATIC = TRIALS / "opensim" / "subject01_static.trc"
pytestmark = pytest.mark.skipif(not TRIALS.is_dir(), reason="The published trials are not here.")


def rms_errors(trial, name, method):
    mass, rows = (56.7, slice(5, 101)) if name == "winter" else (72.6, slice(None))
    time, *moments = np.loadtxt(TRIALS / name / "reference.csv", delimiter=",", skiprows=1)[rows].T
    ours = [
        np.interp(time, trial.time, j.moment) for j in analyse(trial, mass, method).joints.values()
    ]
    return np.sqrt(np.mean(np.subtract(ours, moments) ** 2, axis=1))


@pytest.mark.parametrize(
    ("name", "smoothing", "resmooth", "tolerances"),
    [
        ("winter", Butterworth(), False, (0.3, 1.5, 2.5)),
        ("winter", MovingAverage(), False, (0.6, 3.5, 11)),
        ("winter", MovingAverage(), True, (0.6, 3.5, 11)),
        ("opensim", Butterworth(), False, (6, 7.5, 8.5)),
        ("opensim", MovingAverage(), False, (6, 7.5, 8.5)),
        ("opensim", MovingAverage(), True, (6, 7.5, 8.5)),
    ],
)
def test_csv_trials(name, smoothing, tolerances, resmooth):
    trial = load_trial(TRIALS / name / "markers.csv", TRIALS / name / "grf.csv")
    assert trial.notices == ()
    np.testing.assert_array_less(rms_errors(trial, name, Method(smoothing, resmooth)), tolerances)


@pytest.mark.parametrize(("offset", "hip_tolerance"), [((0.092, 0.106, 0.084), 8.5), (None, 17)])
def test_opensim_files_as_they_are(offset, hip_tolerance):
    trial = load_trial(*OPENSIM, GaitOptions(static=STATIC, hip_offset=offset))
    np.testing.assert_array_less(rms_errors(trial, "opensim", Method()), (6, 7.5, hip_tolerance))


def test_the_left_leg_finds_its_own_plate():
    trial = load_trial(*OPENSIM, GaitOptions("left", static=STATIC))
    assert "Of the 2 plates, this foot steps on plate 2." in trial.notices
    text = (TRIALS / "opensim" / "std_subject01_InverseDynamics.sto").read_text()
    theirs = np.genfromtxt(text.split("endheader")[1].strip().splitlines(), names=True)
    theirs = theirs[theirs["time"] >= 0.55]
    ours = np.interp(
        theirs["time"], trial.time, analyse(trial, 72.6, Method()).joints["ankle"].moment
    )
    assert np.sqrt(np.mean((ours - theirs["ankle_angle_l_moment"]) ** 2)) < 6


@pytest.mark.parametrize(
    ("markers", "forces"),
    [
        ("trc_double_tabs.trc", "walk.mot"),
        ("walk.trc", "mot_f1_p1_mm.mot"),
        ("walk.trc", "cortex.forces"),
        ("vicon_markers.csv", "vicon_forces.csv"),
    ],
)
def test_other_labs_layouts(markers, forces):
    options = GaitOptions(flip_force="vicon" in forces)
    trial = load_trial(TRIALS / "layouts" / markers, TRIALS / "layouts" / forces, options)
    assert analyse(trial, 70, Method()).peaks()[1].moment == pytest.approx(104.7, abs=0.05)


def test_a_c3d_file_from_a_lab_needs_no_options():
    trial = load_trial(*[TRIALS / "opensim" / "walking2.c3d"] * 2)
    assert (trial.side, trial.gait) == ("right", "walking")
    assert analyse(trial, 70, Method()).peaks()[1].moment == pytest.approx(113.4, abs=0.05)


def test_the_other_foots_plate_is_refused():
    with pytest.raises(Refusal, match="never alone on a plate"):
        load_trial(*OPENSIM, GaitOptions(static=STATIC, plates=(2,)))


def test_without_the_static_trial_the_knee_is_missing():
    with pytest.raises(Refusal, match=r"no marker for the right knee.*--static"):
        load_trial(*OPENSIM)
