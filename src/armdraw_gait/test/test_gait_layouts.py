"""The synthetic walk as capture software writes it. Each layout must give the same results."""

import numpy as np
import pytest

from armdraw_common.errors import Refusal
from armdraw_gait.marker_names import SHANK_NAMES
from armdraw_gait.markers import Markers

NAMES = {"hip": "RHJC", "knee": "RKNE", "ankle": "RANK", "mt5": "RMT5"}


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


def test_doubled_tabs_and_motion_analysis_forces(lab_walk, solve, assert_as_example):
    points, force, point = lab_walk
    forces = "[Force Data]\nNumberOfForcePlates=1\nSampleRate=1000.000000\n"
    forces += "#Sample\tFX1\tFY1\tFZ1\tX1\tY1\tZ1\tMZ1\n"
    forces += rows("\t", np.arange(len(force)) + 1, force, point, force[:, 1])
    assert_as_example(solve(trc(points), forces))
    dashes = forces.lower().replace("mz1\n", "mz1\n" + "-\t" * 8 + "\n")
    assert_as_example(solve(trc(points).replace("Z4\n", "Z4\tRemarks\n"), dashes))
    with pytest.raises(Refusal, match="no rate for its frames"):
        solve(trc(points), forces.replace("SampleRate", "Other"))


@pytest.mark.parametrize("per_mm", [1, 1e-3], ids=["mm", "m"])
@pytest.mark.parametrize("about", ["centre of pressure", "plate"])
def test_opensims_c3d_adapter(lab_walk, solve, assert_as_example, per_mm, about):
    points, force, point = lab_walk
    given = point if about == "centre of pressure" else 0 * point + [1500, 200, 0]
    forces = "endheader\ntime\t" + "\t".join(f"{q}1_{a}" for q in "fpm" for a in "xyz") + "\n"
    moment = np.cross(point - given, force)
    forces += rows("\t", np.arange(len(force)) / 1e3, force, per_mm * given, per_mm * moment)
    analysis = solve(trc(points), forces.upper() if given is point else forces)
    assert_as_example(analysis, share=1e-6 if given is point else 0.02)
    assert any("they are in mm" in notice for notice in analysis.notices) == (per_mm == 1)


def test_vicon_nexus_with_both_blocks_in_one_file(lab_walk, solve, assert_as_example):
    points, force, point = lab_walk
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


def test_clusters_on_the_shank_are_known_by_their_usual_names(tmp_path):
    shank = {"RTB1", "R.SH2", "R_SK3", "RTIB", "R.Shank.Upper", "shank_top_r"}
    names = [*shank, "R.Shoulder", "RSHO", "RTH1", "LTB1"]
    header = ",".join(["time", *(f"{name}_{axis}" for name in names for axis in "xy")])
    (tmp_path / "m.csv").write_text(f"{header}\n0,1\n0.01,1\n")
    assert set(Markers(tmp_path / "m.csv").on_segment(SHANK_NAMES, "right")) == shank


@pytest.mark.parametrize(
    ("names", "knee"),
    [
        ("r hip,r knee 2,r knee 1,r mall,r met,l knee 1", ["r knee 1"]),
        ("RGT,RKM,RKL,RAL,RAM,RM5,LKL", ["RKL", "RKM"]),
        ("RGTRO,LLEK,RLEK,RLM,RMT5", ["RLEK"]),
        ("r.hip,r_mknee,r_knee,r_ankle,r_5meta", ["r_knee", "r_mknee"]),
        ("Hip_R,LatKnee_R,Lat_Malleolus_R,MTP5_R", ["LatKnee_R"]),
        ("R_FTC,R_FLE,R_FME,R_FAL,R_FM5", ["R_FLE", "R_FME"]),
        ("RFEP,RKNE,RFEO,RANK,RTOE", ["RFEO"]),
        ("RHJC,-RKJC,-RMFC,RLFC,RLMAL,RMT5", ["RLFC"]),
        ("RHJC,RKNE,RKNE,RANK,RTOE", ["RKNE"]),
        ("RHJC,-RKNE,RKNE,RANK,RTOE", ["RKNE#2"]),
        ("RHJC,LKNE,LKNEE,RANK,RTOE", []),
    ],
)
def test_markers_are_known_by_their_usual_names(tmp_path, names, knee):
    """A minus marks a marker that is listed but never seen."""
    names = names.split(",")
    header = ",".join(f"{name.lstrip('-')}_{axis}" for name in names for axis in "xy")
    row = ",".join("," if name[0] == "-" else "1,1" for name in names)
    (tmp_path / "m.csv").write_text(f"time,{header}\n0,{row}\n0.01,{row}\n")
    markers = Markers(tmp_path / "m.csv")
    assert markers.usual("knee", "right") == knee
    assert all(markers.usual(landmark, "right") for landmark in ("hip", "ankle", "mt5"))
