"""armdraw.simulate beside the graph, and beside the last release: CPU times, and inks."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from rows import Row

import armdraw
from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.measuring.path_error import path_error
from armdraw_model.arrays import Array

ROOT, RELEASE = Path(__file__).resolve().parents[1], "cdb676b"
ROUNDS = 4
TRIALS = {
    "by default": {},
    "under `adaptive` on the realistic plant": {"controller": "adaptive", "plant": "realistic"},
}

# Both versions run this. It simulates Batman for each line of options that it reads.
WORKER = """
import json, os, sys, time, armdraw
os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
armdraw.simulate("circle", size=5, controller="adaptive")  # This loads the libraries.
for line in sys.stdin:
    began = time.process_time()
    ink = armdraw.simulate("batman", **json.loads(line)).ink
    print(json.dumps([time.process_time() - began, [each.tolist() for each in ink]]), flush=True)
"""


def measure() -> list[Row]:
    """Draw Batman in each way."""
    return [*beside_release(), _beside_graph()]


def beside_release() -> list[Row]:
    """Run both versions at once on one core, so that a busy computer slows them alike."""
    with tempfile.TemporaryDirectory() as old:
        sources = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", old], input=sources, check=True)
        with _worker(ROOT) as ours, _worker(Path(old)) as theirs:
            return [_side_by_side(name, ours, theirs) for name in TRIALS]


def _worker(root: Path) -> "subprocess.Popen[str]":
    packages = os.pathsep.join(str(setup.parent) for setup in root.glob("src/*/setup.py"))
    environment = os.environ | {"PYTHONPATH": packages, "OPENBLAS_NUM_THREADS": "1"}
    command, pipe = [sys.executable, "-c", WORKER], subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, text=True)


def _side_by_side(name: str, *workers: "subprocess.Popen[str]") -> Row:
    def repeat(worker: "subprocess.Popen[str]", count: int) -> tuple[float, list[Array]]:
        runs = [_ask(worker, TRIALS[name]) for _ in range(count)]
        return float(np.mean([spent for spent, _ in runs])), runs[0][1]

    with ThreadPoolExecutor() as pool:  # At the target, both end together.
        (ours, ink), (theirs, their_ink) = pool.map(repeat, workers, (2 * ROUNDS, ROUNDS))
    apart = _apart(ink, their_ink)
    return Row(
        f"`simulate`, CPU time for Batman {name}",
        f"{ours:.2f} s, or {ours / theirs:.2f} of the time, with ink {apart} mm apart",
        f"{RELEASE}: {theirs:.2f} s",
        "a half",
        bool(ours <= theirs / 2),
    )


def _ask(worker: "subprocess.Popen[str]", options: object) -> tuple[float, list[Array]]:
    assert worker.stdin and worker.stdout
    print(json.dumps(options), file=worker.stdin, flush=True)
    spent, ink = json.loads(worker.stdout.readline())
    return spent, [np.array(line) for line in ink]


def _beside_graph() -> Row:
    """The graph's time is that of all its processes, with their start."""
    armdraw.simulate("circle", size=5)  # This loads the libraries.
    began = time.process_time()
    here = armdraw.simulate("batman")
    ours, before = time.process_time() - began, _children_time()
    there = armdraw.draw("batman", fast=True)
    graph = _children_time() - before
    assert here.status == there.status == "done"
    return Row(
        "`simulate`, CPU time for Batman",
        f"{ours:.2f} s, with ink {_apart(here.ink, there.ink)} mm from the graph's",
        f"the graph with `--fast`: {graph:.1f} s",
        "an eighth",
        ours <= graph / 8,
    )


def _apart(ink: list[Array], other: list[Array]) -> str:
    """Return the largest distance between two inks, mm. They must be the same drawing."""
    error = path_error(Lines.from_strokes(ink), Lines.from_strokes(other))
    assert error
    if not (apart := error.millimetres()["max"]) <= 0.01:
        raise AssertionError(f"The inks are {apart:.4f} mm apart.")
    return np.format_float_positional(apart, 5)


def _children_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
