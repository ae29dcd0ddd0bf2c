"""The synthetic walk as capture software writes it. Each layout must give the same results."""

import struct

import ezc3d
import numpy as np
import pytest

from armdraw_common.errors import Refusal
from armdraw_gait.analysis import Method, analyse
from armdraw_gait.example import MASS
from armdraw_gait.loading import load_trial
from armdraw_gait.markers import SHANK_NAMES, Markers

NAMES = {"hip": "RHJC", "knee": "RKNE", "ankle": "RANK", "mt5": "RMT5"}


@pytest.fixture
def lab(walk):
    """Markers (n, 4, 3) and the centre of pressure in mm, and the force in N, with z up."""
    markers, forces = walk
    points = [(markers[f"{name}_x"], 0 * markers["time_s"], markers[f"{name}_y"]) for name in NAMES]
    zero = 0 * forces["fx"]
    force = np.column_stack([forces["fx"], zero, forces["fy"]])
    point = 1e3 * np.column_stack([forces["cop_x"], zero, zero])
    return 1e3 * np.transpose(points, (2, 0, 1)), force, point


def rows(separator, *columns):
    return "".join(
        separator.join(map(str, row)) + "\n" for row in np.column_stack(columns).tolist()
    )


def trc(points):
    count = np.arange(len(points))
    return (
        "PathFileType\t4\nDataRate\tNumFrames\tUnits\tOrigDataRate\n100.0\t\t  231\t\t mm\t100.0\n"
        + "Frame#\tTime\t"
        + "\t\t\t".join(NAMES.values())
        + "\n\t\t"
        + "\t".join(f"{axis}{n}" for n in range(1, 5) for axis in "XYZ")
        + "\n\n"
        + rows("\t", count + 1, count / 100, points.reshape(-1, 12))
    )


def test_doubled_tabs_and_motion_analysis_forces(lab, solve, assert_as_example):
    points, force, point = lab
    forces = "[Force Data]\nNumberOfForcePlates=1\nSampleRate=1000.000000\n"
    forces += "#Sample\tFX1\tFY1\tFZ1\tX1\tY1\tZ1\tMZ1\n"
    forces += rows("\t", np.arange(len(force)) + 1, force, point, force[:, 1])
    assert_as_example(solve(trc(points), forces))
    with pytest.raises(Refusal, match="no rate for its frames"):
        solve(trc(points), forces.replace("SampleRate", "Other"))


@pytest.mark.parametrize("per_mm", [1, 1e-3], ids=["mm", "m"])
@pytest.mark.parametrize("about", ["centre of pressure", "plate"])
def test_opensims_c3d_adapter(lab, solve, assert_as_example, per_mm, about):
    points, force, point = lab
    given = point if about == "centre of pressure" else 0 * point + [1500, 200, 0]
    forces = "endheader\ntime\t" + "\t".join(f"{q}1_{a}" for q in "fpm" for a in "xyz") + "\n"
    moment = np.cross(point - given, force)
    forces += rows("\t", np.arange(len(force)) / 1e3, force, per_mm * given, per_mm * moment)
    analysis = solve(trc(points), forces)
    assert_as_example(analysis, share=1e-6 if given is point else 0.02)
    assert any("they are in mm" in notice for notice in analysis.notices) == (per_mm == 1)
    assert not any("from this foot" in notice for notice in analysis.notices)


def test_vicon_nexus_with_both_blocks_in_one_file(lab, solve, assert_as_example):
    points, force, point = lab
    frame, within = np.divmod(np.arange(len(force)), 10)
    text = (
        "Devices\n1000\n,,FP - 1 - Force,,,FP - 1 - Moment,,,FP - 1 - CoP,,,EMG - Voltage,\n"
        "Frame,Sub Frame,Fx,Fy,Fz,Mx,My,Mz,Cx,Cy,Cz,Soleus\n,,N,N,N,N.mm,N.mm,N.mm,mm,mm,mm,V\n"
        + rows(",", frame + 1, within, -force, np.cross(point, -force), point, within)
        + "\nTrajectories\n100\n,,"
        + "".join(f"Ann:{name},,," for name in NAMES.values())
        + f"\nFrame,Sub Frame{',X,Y,Z' * 4}\n,{',mm' * 12}\n"
        + rows(",", frame[::10] + 1, within[::10], points.reshape(-1, 12))
    )
    text = text.replace("\nFrame,Sub Frame,Fx", "\n,,,\nFRAME,SUB FRAME,FX")  # As if edited.
    assert_as_example(solve(text, text, flip_force=True))


def write_c3d(path, lab, plates=1, first_frame=0):
    """The plate is of type 2, with z down and its sensor 40 mm under its centre."""
    points, force, point = lab
    file = ezc3d.c3d()
    file["header"]["points"]["first_frame"] = first_frame
    for key, value in {"RATE": [100], "LABELS": [*NAMES.values()], "UNITS": ["mm"]}.items():
        file["parameters"]["POINT"][key]["value"] = value
    file["data"]["points"] = np.vstack([points.T, np.ones((1, 4, len(points)))])
    sensor, turned = np.array([1500, 100, -40]), np.array([-1, 1, -1])
    channels = np.hstack([force * turned, np.cross(point - sensor, force) * turned])
    file["data"]["analogs"] = np.pad(channels, ((0, 9), (0, 0)), "edge").T[None]
    file["parameters"]["ANALOG"]["RATE"]["value"] = [1000]
    file["parameters"]["ANALOG"]["LABELS"]["value"] = ["Fx", "Fy", "Fz", "Mx", "My", "Mz"]
    corners = [[0, 3000, 3000, 0], [400, 400, -200, -200], [0, 0, 0, 0]]
    for key, value in {
        "USED": np.array([plates]),
        "TYPE": np.array([2]),
        "CORNERS": np.array(corners, dtype=float)[..., None],
        "ORIGIN": np.array([[0.0], [0.0], [-40.0]]),
        "CHANNEL": np.arange(1, 7)[:, None],
    }.items():
        file["parameters"]["FORCE_PLATFORM"][key]["value"] = value
    file.write(str(path))
    return path


def test_c3d_with_its_force_plate(lab, tmp_path, assert_as_example):
    path = write_c3d(tmp_path / "walk.c3d", lab)
    assert_as_example(analyse(load_trial(path, path), MASS, Method()), share=1e-4)


def test_a_cropped_c3d_keeps_the_captures_clock(lab, tmp_path):
    path = write_c3d(tmp_path / "walk.c3d", lab, first_frame=150)
    trial = load_trial(path, path)
    assert trial.time[[0, -1]] == pytest.approx([1.5, 3.8])
    assert trial.force[:, 1] == pytest.approx(lab[1][::10, 2], abs=1e-3)


@pytest.mark.parametrize("size", [0, 100, 700, None])
def test_a_c3d_that_is_cut_short_or_has_no_plates_is_refused(lab, tmp_path, size):
    path = write_c3d(tmp_path / "walk.c3d", lab, plates=0)
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(Refusal, match="no force plates" if size is None else "not a whole C3D"):
        load_trial(path, path)


def test_a_c3d_that_stops_within_its_frames_is_refused(lab, tmp_path):
    path = write_c3d(tmp_path / "walk.c3d", lab)
    whole, frame = path.read_bytes(), 4 * (4 * 4 + 6 * 10)  # 4 markers, and 10 samples of a plate
    start = whole.index(struct.pack("<3f", *lab[0][0, 0]))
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
    header = struct.pack(f"{order}2B5H4sH", 2, 0x50, 2, 2, 11, 110, 0, bytes.fromhex(scale), 3)
    parameters = bytes([1, 0x50, 1, processor])
    path = tmp_path / "old.c3d"
    path.write_bytes(header.ljust(512, b"\0") + parameters.ljust(512 + 1000, b"\0"))
    with pytest.raises(Refusal, match=f"holds {kept} of its 100 frames"):
        load_trial(path, path)


def test_clusters_on_the_shank_are_known_by_their_usual_names(tmp_path):
    shank = {"RTB1", "R.SH2", "R_SK3", "RTIB", "R.Shank.Upper", "shank_top_r"}
    names = [*shank, "R.Shoulder", "RSHO", "RTH1", "LTB1"]
    header = ",".join(["time", *(f"{name}_{axis}" for name in names for axis in "xy")])
    (tmp_path / "m.csv").write_text(f"{header}\n0,1\n0.01,1\n")
    assert set(Markers(tmp_path / "m.csv").on_segment(SHANK_NAMES, "right")) == shank
