"""A lab's words follow its options and its results."""

import numpy as np
import pytest

from armdraw_labs.catalog import load_lab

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
    assert f"like a payload of {figures['equivalent_payload_kg']:.2f} kg" in outcome.finding


def test_the_edges_plots_show_the_bounded_gain_and_its_price():
    gains, sweep, _ = (s.figure.axes for s in run("singularity-edge", distances="1.95").sections)
    plain, damped = (np.max(line.get_ydata()) for line in gains[0].lines[:2])
    assert damped == pytest.approx(1 / (2 * 0.3), rel=1e-3)
    assert plain > 100 * damped
    assert [line.get_ydata()[0] for line in sweep[1].lines] == [4, 31]
