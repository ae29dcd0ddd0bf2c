"""A run folder that fails stops the arm, and leaves a run that resumes without inking twice."""

import errno
import os
import resource
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest

from armdraw_metrics.measuring.remainder import missing_strokes


class FullDisk:
    """In the place of the trace's file. It takes a few more bytes, then none while ``full``."""

    def __init__(self, file, full):
        self._file, self._full, self._room = file, full, 1000

    def write(self, text):
        if self._full() and not self._room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        text, self._room = text[: self._room or None], 0
        return self._file.write(text)

    def __getattr__(self, name):
        return getattr(self._file, name)


def refusing(full_folder, copy_to):
    def copy(folder):
        if folder == full_folder:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        copy_to(folder)

    return copy


def assert_stopped_and_whole(graph, cause):
    result = graph.result(timeout=1.5)
    assert result.status == "aborted"
    assert cause in result.message
    run, tips = graph.run(), graph.cell.pen_pose(np.array(graph.joints))[:, :3, 3]
    assert run.summary["reason"] == result.message
    ink = tips[tips[:, 2] < 5e-4, :2]
    inked = np.linalg.norm(np.diff(ink, axis=0), axis=1).sum()
    [rest], _ = missing_strokes(run)
    left = np.linalg.norm(np.diff(rest, axis=0), axis=1).sum()
    assert inked + left == pytest.approx(run.summary["pen_down_mm"] / 1000, abs=1.5e-3)
    assert left > 0.01
    return run


def test_a_full_disk_gets_the_rest_of_the_trace_in_the_room_that_was_kept(bench):
    graph = bench().send()
    graph.until_drawing()
    opened = graph.recorder.run
    opened.trace._file = FullDisk(opened.trace._file, lambda: not opened._reserve.closed)
    assert assert_stopped_and_whole(graph, "no space left").folder == opened.folder


def test_a_run_that_its_disk_cannot_hold_moves_to_a_temporary_folder(bench, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    graph = bench().send()
    graph.until_drawing()
    opened = graph.recorder.run
    first, opened.trace._file = opened.folder, FullDisk(opened.trace._file, lambda: True)
    monkeypatch.setattr(opened.trace, "copy_to", refusing(first, opened.trace.copy_to))
    assert assert_stopped_and_whole(graph, "no space left").folder.name.startswith("armdraw-run-")
    assert not first.exists()


@pytest.mark.parametrize(
    "damage",
    [
        shutil.rmtree,
        lambda folder: (folder / "trace.csv").unlink(),
        lambda folder: folder.rename(folder.with_name("moved")),
    ],
    ids=["deleted", "trace deleted", "moved"],
)
def test_a_run_folder_that_vanishes_is_written_again(bench, damage):
    graph = bench().send()
    graph.until_drawing()
    damage(folder := Path(graph.job.status.directory))
    assert assert_stopped_and_whole(graph, "deleted or moved").folder == folder


def test_a_disk_that_is_full_from_the_start_is_a_refusal(bench, tmp_path):
    graph = bench().send()
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.getsignal(signal.SIGXFSZ)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        result = graph.result()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert (result.status, "another folder" in result.message) == ("refused", True)
    assert not list(tmp_path.iterdir())
