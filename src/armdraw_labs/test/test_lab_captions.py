"""A lab's words follow its options and its results."""

import re

import numpy as np
import pytest

from armdraw_labs.catalog import load_lab
from armdraw_labs.wording import span

SHORT = {"duration": 0.02}
PENDULUM = {"duration": 0.2, "sine_duration": 0.01}
MOVE = {"waypoints": "1,0.9,1.2,0.7", "move_time": 0.3}


def run(name, **options):
    lab = load_lab(name)
    return lab.run(lab.Options(**options))


@pytest.mark.parametrize(
    ("name", "options", "said", "unsaid"),
    [
        ("pick-and-place", MOVE | {"dwell": 0}, "does not wait", "has died away"),
        ("pick-and-place", MOVE | {"dwell": 0.6}, "has died away", "does not wait"),
        ("adaptive-pendulum", PENDULUM, "rises by 22.3%", "3 of the 3"),
        ("adaptive-pendulum", PENDULUM | {"step": 1e-4}, "rises by 0.2%", "22"),
        ("adaptive-payload", SHORT | {"gamma": 0}, "stays at 0", "--adapt all"),
        ("gravity", SHORT | {"g": 0}, "no weight", "sag"),
        ("gravity", SHORT, "not yet come to rest", "no weight"),
        ("pd-vs-ct", SHORT | {"start": "0,0.5"}, "starts on its reference", "include the starting"),
        ("circle", {"speeds": "2", "laps": 0.02}, "At 2 m/s", "fastest"),
        ("ik-steps", {"steps": "0.1", "iterations": 3}, "did not converge", "Newton"),
        ("singularity-edge", {"distances": "1.5"}, "At 1.5 m", "out of reach"),
        ("singularity-edge", {"distances": "1.5", "damping": 1e-5}, "At 1.5 m", "a price"),
        ("ik-steps", {"steps": "1", "goal": "0.2,-1,0,-1.5,-1.4,0"}, "a singularity", "Newton"),
        ("jacobian", {"samples": 1, "smallest_step": 1e-4}, "may not show", "nan"),
        ("manipulability", {"pose": "0,1,0,1,0,1"}, "singular all along", "nan"),
    ],
)
def test_a_caption_says_what_happened(name, options, said, unsaid):
    outcome = run(name, **options)
    captions = " ".join([outcome.finding, *(s.title + s.text for s in outcome.sections)])
    assert said in captions
    assert unsaid not in captions


def test_a_payload_that_is_shared_among_the_links_is_accounted_for():
    outcome = run("adaptive-payload", payload=1.5, adapt="all", duration=1)
    figures = outcome.results["adaptive"]
    assert figures["payload_estimate_kg"] < 0.75
    assert figures["equivalent_payload_kg"] == pytest.approx(1.5, rel=0.15)
    low, high = map(float, re.search(r"payload of (\S+) to (\S+) kg", outcome.finding).groups())
    assert low < figures["equivalent_payload_kg"] < high


def test_an_estimate_that_wanders_is_given_as_the_range_that_is_plotted():
    outcome = run("adaptive-payload", plant="realistic", duration=1)
    low, high = map(float, re.search(r"at (\S+) to (\S+) kg", outcome.finding).groups())
    plotted = outcome.sections[0].figure.axes[1].lines[0].get_ydata()[500:]
    assert low <= plotted.min() < plotted.max() <= high < low + 3 * np.ptp(plotted)
    assert [span([3.33, 3.86]), span([1.991, 1.996]), span([0, 0])] == [
        "3.3 to 3.9",
        "1.99",
        "0.00",
    ]


def test_the_profiles_plot_holds_the_peak_that_the_finding_gives():
    outcome = run("profiles", start="1.9,0", end="0.5,0", duration=0.1)  # The elbow moves most.
    peak = max(np.abs(line.get_ydata()).max() for line in outcome.sections[0].figure.axes[1].lines)
    assert peak == outcome.results["quintic"]["peak_velocity"]


@pytest.mark.parametrize(
    ("name", "given", "follows"),
    [
        ("pd-vs-ct", {"length": 0.3}, {"centres": [0.15, 0.15], "inertias": [0.009, 0.009]}),
        ("pd-vs-ct", {"masses": "5,2"}, {"inertias": [0.5, 0.2], "step": 0.001}),
        ("pd-vs-ct", {"length": 2, "centres": "0.3,0.4"}, {"centres": [0.3, 0.4]}),
        ("pd-vs-ct", {"duration": 1}, {"settled": 0.5}),
        ("singularity-edge", {"direction": 2.5}, {"start": [2, 1.2]}),
        ("jacobian", {"step": 0.5}, {"largest_step": 0.5}),
    ],
)
def test_a_default_follows_the_options_that_it_depends_on(name, given, follows):
    options = load_lab(name).Options(**given)
    for field, value in follows.items():
        assert getattr(options, field) == pytest.approx(value)


def test_a_short_arm_is_stable_and_sags_by_its_own_weight():
    table = run("pd-vs-ct", length=0.3, amplitude=0, duration=1.5).tables["pd"]
    assert -100 * table["q1"][-1] == pytest.approx(9.81 * (0.15 + 0.45), rel=0.01)


def test_a_plants_own_payload_is_not_overruled(tmp_path):
    (tmp_path / "plant.yaml").write_text("payload_kg: 0.7")
    assert load_lab("adaptive-payload").Options(plant=str(tmp_path / "plant.yaml")).payload == 0.7


def test_the_edges_plots_show_the_bounded_gain_and_its_price():
    gains, sweep, _ = (s.figure.axes for s in run("singularity-edge", distances="1.95").sections)
    plain, damped = (np.max(line.get_ydata()) for line in gains[0].lines[:2])
    assert damped == pytest.approx(1 / (2 * 0.3), rel=1e-3)
    assert plain > 100 * damped
    assert [line.get_ydata()[0] for line in sweep[1].lines] == [4, 31]
