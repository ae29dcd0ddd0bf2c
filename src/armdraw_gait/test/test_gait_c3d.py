"""The synthetic walk in C3D files that ezc3d writes: in every unit, on every plate, and damaged."""

import struct

import ezc3d
import numpy as np
import pytest

from armdraw_common.errors import Refusal
from armdraw_gait.analysis import Method, analyse
from armdraw_gait.c3d import read_c3d_plates
from armdraw_gait.example import MASS
from armdraw_gait.loading import load_trial

CORNERS = np.array([[0.0, 3000, 3000, 0], [400, 400, -200, -200], [0, 0, 0, 0]])[..., None]


def write_c3d(
    path, walk, first_frame=0, per_mm=(1, 1, 1), units=("mm", "Nmm"), signals=None, **plate
):
    """The plate is of type 2, with z down and its sensor 40 mm under its centre.

    ``per_mm`` scales the markers, the plate's geometry and its moments.
    """
    points, force, point = walk
    file = ezc3d.c3d()
    file["header"]["points"]["first_frame"] = first_frame
    labels = ["RHJC", "RKNE", "RANK", "RMT5"]
    for key, value in {"RATE": [100], "LABELS": labels, "UNITS": [units[0]]}.items():
        file["parameters"]["POINT"][key]["value"] = value
    file["data"]["points"] = np.vstack([per_mm[0] * points.T, np.ones((1, 4, len(points)))])
    if signals is None:
        sensor, turned = np.array([1500, 100, -40]), np.array([-1, 1, -1])
        signals = np.hstack([force * turned, per_mm[2] * np.cross(point - sensor, force) * turned])
    count = signals.shape[1]
    file["data"]["analogs"] = np.pad(signals, ((0, 9), (0, 0)), "edge").T[None]
    for key, value in {
        "RATE": [1000],
        "LABELS": [f"A{n}" for n in range(count)],
        "UNITS": ["N"] * 3 + [units[1]] * (count - 3),
    }.items():
        file["parameters"]["ANALOG"][key]["value"] = value
    for key, value in {
        "USED": np.array([1]),
        "TYPE": np.array([2]),
        "CORNERS": per_mm[1] * CORNERS,
        "ORIGIN": per_mm[1] * np.array([[0.0], [0.0], [-40.0]]),
        "CHANNEL": np.arange(1, count + 1)[:, None],
        **plate,
    }.items():
        file["parameters"]["FORCE_PLATFORM"][key]["value"] = value
    file.write(str(path))
    return path


@pytest.mark.parametrize(
    ("per_mm", "units"),
    [
        ((1, 1, 1), ("mm", "Nmm")),
        ((1, 1, 1e-3), ("mm", "N.m")),
        ((1, 1, 1e-3), ("mm", "Nmm")),
        ((1, 1, 1e-3), ("mm", "V")),
        ((1, 1, 0.1), ("mm", "Ncm")),
        ((1, 1, 1), (" ", " ")),
        ((1, 1, 1), ("m", "Nm")),
        ((1e-3, 1e-3, 1e-3), (" ", " ")),
        ((1e-3, 1e-3, 1), ("m", "Nmm")),
        ((1e-3, 1, 1), ("m", " ")),
        ((0.1, 0.1, 0.1), ("cm", " ")),
    ],
)
def test_units_that_are_mixed_blank_or_wrong(lab_walk, tmp_path, assert_as_example, per_mm, units):
    path = write_c3d(tmp_path / "walk.c3d", lab_walk, per_mm=per_mm, units=units)
    assert_as_example(analyse(load_trial(path, path), MASS, Method()), share=1e-4)


@pytest.mark.parametrize("kind", [1, 2, 3, 4])
def test_every_type_of_plate_agrees_with_ezc3d(lab_walk, tmp_path, kind):
    random, count = np.random.default_rng(kind), 8 if kind == 3 else 6
    signals = random.normal(size=(len(lab_walk[1]), count)) * 30
    signals[:, [2] if count == 6 else [4, 5, 6, 7]] -= 500
    signals[:, 3:6] *= 1000 if kind in (2, 4) else 1
    origin = [[0.0], [0.0], [0.0]] if kind == 1 else [[120.0], [200.0], [-40.0]]
    plate = {"TYPE": np.array([kind]), "ORIGIN": np.array(origin)}
    if kind > 3:
        plate["CAL_MATRIX"] = (np.eye(count) + 1e-3 * random.normal(size=(count, count)))[..., None]
    path = write_c3d(tmp_path / "walk.c3d", lab_walk, signals=signals, **plate)
    (ours,) = read_c3d_plates(path)
    (theirs,) = ezc3d.c3d(str(path), extract_forceplat_data=True)["data"]["platform"]
    np.testing.assert_allclose(ours.force, theirs["force"].T, atol=1e-3)
    lever = theirs["center_of_pressure"].T / 1e3 - ours.point
    moment = np.cross(lever, ours.force) + theirs["Tz"].T / 1e3
    np.testing.assert_allclose(ours.torque[:, :2], moment[:, :2], atol=1e-3)


def test_any_damaged_byte_of_the_header_is_refused_or_harmless(lab_walk, tmp_path):
    points, force, point = lab_walk
    path = write_c3d(tmp_path / "walk.c3d", (points[40:60], force[400:591], point[400:591]))
    whole, expected = path.read_bytes(), load_trial(path, path)
    for place in range(24):
        for value in (0, 1, 127, 255):
            path.write_bytes(whole[:place] + bytes([value]) + whole[place + 1 :])
            try:
                trial = load_trial(path, path)
            except Refusal:
                continue
            assert trial.ground_moment == pytest.approx(expected.ground_moment), place


def test_damaged_parameters_raise_nothing_but_a_refusal(lab_walk, tmp_path):
    points, force, point = lab_walk
    path = write_c3d(tmp_path / "walk.c3d", (points[40:60], force[400:591], point[400:591]))
    whole, random, refused = path.read_bytes(), np.random.default_rng(0), 0
    for place in random.integers(512, whole.index(struct.pack("<3f", *points[40, 0])), 60):
        path.write_bytes(whole[:place] + random.bytes(2) + whole[place + 2 :])
        try:
            load_trial(path, path)
        except Refusal:
            refused += 1
    assert refused > 10


def test_a_cropped_c3d_keeps_the_captures_clock(lab_walk, tmp_path):
    path = write_c3d(tmp_path / "walk.c3d", lab_walk, first_frame=150)
    trial = load_trial(path, path)
    assert trial.time[[0, -1]] == pytest.approx([1.5, 3.8])
    assert trial.force[:, 1] == pytest.approx(lab_walk[1][::10, 2], abs=1e-3)


@pytest.mark.parametrize("size", [0, 100, 700, None])
def test_a_c3d_that_is_cut_short_or_has_no_plates_is_refused(lab_walk, tmp_path, size):
    path = write_c3d(tmp_path / "walk.c3d", lab_walk, USED=np.array([0]))
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(Refusal, match="no force plates" if size is None else "whole C3D|damaged"):
        load_trial(path, path)


def test_a_c3d_that_stops_within_its_frames_is_refused(lab_walk, tmp_path):
    path = write_c3d(tmp_path / "walk.c3d", lab_walk)
    whole, frame = path.read_bytes(), 4 * (4 * 4 + 6 * 10)  # 4 markers, and 10 samples of a plate
    start = whole.index(struct.pack("<3f", *lab_walk[0][0, 0]))
    for size, kept in ((0, 0), (100 * frame, 100), (231 * frame - 1, 230)):
        path.write_bytes(whole[: start + size])
        with pytest.raises(Refusal, match=f"cut short: it holds {kept} of its 231 frames"):
            load_trial(path, path)
    path.write_bytes(whole[: start + 231 * frame])  # It lacks only the last block's padding.
    assert len(load_trial(path, path).time) == 231


@pytest.mark.parametrize(
    ("processor", "order", "scale", "kept"),
    [
        (84, "<", "0000803f", 50),
        (84, "<", "000080bf", 25),
        (85, "<", "80400000", 50),
        (85, "<", "80c00000", 25),
        (86, ">", "3f800000", 50),
        (86, ">", "bf800000", 25),
    ],
)
def test_every_kind_of_c3d_is_measured(tmp_path, processor, order, scale, kept):
    """The scale is 1 for integers and -1 for floats, as Intel, DEC and MIPS write those."""
    rate = {84: "00000043", 85: "00440000", 86: "43000000"}[processor]  # 128 Hz
    fields = 2, 0x50, 2, 2, 11, 110, 0, bytes.fromhex(scale), 3, 1, bytes.fromhex(rate)
    header = struct.pack(f"{order}2B5H4s2H4s", *fields)
    parameters = bytes([1, 0x50, 1, processor])
    path = tmp_path / "old.c3d"
    path.write_bytes(header.ljust(512, b"\0") + parameters.ljust(512 + 1000, b"\0"))
    with pytest.raises(Refusal, match=f"holds {kept} of its 100 frames"):
        load_trial(path, path)
