"""armdraw.simulate beside the graph: the CPU time of one trial, and the distance between inks."""

import resource
import time

import numpy as np
from rows import Row

import armdraw
from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.measuring.path_error import path_error


def measure() -> list[Row]:
    """Draw Batman both ways. The graph's time is that of all its processes, with their start."""
    armdraw.simulate("circle", size=5)  # This loads the libraries.
    began = time.process_time()
    here = armdraw.simulate("batman")
    ours, before = time.process_time() - began, _children_time()
    there = armdraw.draw("batman", fast=True)
    graph = _children_time() - before
    error = path_error(Lines.from_strokes(here.ink), Lines.from_strokes(there.ink))
    assert error and here.status == there.status == "done"
    if not (apart := error.millimetres()["max"]) <= 0.01:
        raise AssertionError(f"The inks are {apart:.4f} mm apart.")
    return [
        Row(
            "`simulate`, CPU time for Batman",
            f"{ours:.2f} s, with ink {np.format_float_positional(apart, 5)} mm from the graph's",
            f"the graph with `--fast`: {graph:.1f} s",
            "an eighth",
            ours <= graph / 8,
        )
    ]


def _children_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
