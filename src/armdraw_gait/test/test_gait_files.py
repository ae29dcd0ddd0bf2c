"""The same walk, recorded and saved in other ways, and files that must be refused."""

import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from armdraw_common.errors import Refusal
from armdraw_gait.anthropometry import load_segments
from armdraw_gait.landmarks import carry, hip_centre

POINTS = ("hip", "knee", "ankle", "heel", "mt5", "toe")
SAVED = {
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "quoted decimal commas": lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text).replace(".", ","),
    "Excel's Unicode text": lambda text: (
        text.replace(",", "\t").replace("\n", "\r\n").encode("utf-16")
    ),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "title and note": lambda text: f"Time trial, subject 1\n,,\n{text},,\nExported today\n".encode(
        "cp1252"
    ),
    "capitals and spaces": lambda text: (
        text.upper().replace("_S", " (s)").replace("_", " ").replace(",", " , ")
    ),
    "empty columns": lambda text: "".join(f",{line},,\n" for line in text.splitlines()),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_as_spreadsheets_save_it(example_files, solve, assert_as_example, save):
    assert_as_example(solve(*(save(path.read_text()) for path in example_files)))


def test_units_come_from_the_header(walk, solve, assert_as_example):
    markers, forces = walk
    markers = {
        "time_ms" if name == "time_s" else f"{name} [mm]": 1000 * v for name, v in markers.items()
    }
    forces = {
        "t": forces["time_s"],
        "Fx_kN": forces["fx"] / 1e3,
        "Fy_kN": forces["fy"] / 1e3,
        "CoP x (cm)": 100 * forces["cop_x"],
    }
    assert_as_example(solve(markers, forces))


def test_walking_the_other_way_changes_nothing(walk, solve, assert_as_example):
    for columns in walk:
        for name in columns:
            if name.endswith("x"):
                columns[name] = -columns[name] if name == "fx" else 3 - columns[name]
    assert_as_example(solve(*walk))


def test_trc_and_mot_with_z_up_and_two_plates(walk, solve, assert_as_example):
    """The left leg walks along -y on the second plate. The first bears the other foot."""
    markers, forces = walk
    names = ("L.Troch", "LKNE", "Bob:ankle_l", "L.Heel", "Pinkie", "L.Toe.Tip")
    lines = [
        "PathFileType\t4",
        "DataRate\tUnits",
        "100\tmm",
        "Frame#\tTime\t" + "\t\t\t".join(names),
    ]
    lines += ["\t\t" + "\t".join(f"{axis}{i}" for i in range(1, 7) for axis in "XYZ"), ""]
    for i, time in enumerate(markers["time_s"]):
        cells = [
            1e3 * v for p in POINTS for v in (0.1, -markers[f"{p}_x"][i], markers[f"{p}_y"][i])
        ]
        lines.append("\t".join(map(str, [i + 1, time, *cells])))
    plates = {"time": forces["time_s"]}
    for prefix, aside, ahead in (("", -0.1, 0.6), ("1_", 0.1, 0.0)):
        zero = 0 * forces["fx"]
        values = zero, -forces["fx"], forces["fy"], zero + aside, -forces["cop_x"] - ahead, zero
        plates |= {
            f"{prefix}ground_force_{kind}": v
            for kind, v in zip(("vx", "vy", "vz", "px", "py", "pz"), values, strict=True)
        }
    analysis = solve("\n".join(lines), plates, side="left", markers={"mt5": "pinkie"})
    assert_as_example(analysis)
    assert {
        "The subject faces -y, and z is up.",
        "Of the 2 plates, this foot steps on plate 2.",
    } <= {*analysis.notices}


def test_a_foot_on_two_plates_in_turn(walk, solve, assert_as_example):
    markers, forces = walk
    plates = {"time_s": forces.pop("time_s")}
    for number, used in ((1, plates["time_s"] < 1.1), (2, plates["time_s"] >= 1.1)):
        plates |= {f"{name}{number}": values * used for name, values in forces.items()}
    assert_as_example(solve(markers, plates))
    assert not solve(markers, plates, plates=(1,)).trial.stance[120:].any()


def test_forces_on_the_plate_in_their_own_axes(walk, solve, assert_as_example):
    markers, forces = walk
    forces = {
        "time_s": forces["time_s"],
        "fy": -forces["fx"],
        "fz": -forces["fy"],
        "cop_y": forces["cop_x"],
    }
    with pytest.raises(Refusal, match="--flip-force"):
        solve(markers, forces, force_axes=("y", "z"))
    assert_as_example(solve(markers, forces, force_axes=("y", "z"), flip_force=True))


def test_forces_at_another_rate_with_no_centre_of_pressure_in_swing(walk, solve, assert_as_example):
    markers, forces = walk
    forces["cop_x"][forces["fy"] == 0] = np.nan
    forces = {name: values[::4] for name, values in forces.items()}
    assert_as_example(solve(markers, forces), share=0.01)


def test_forces_that_cover_a_part_are_not_extrapolated(walk, solve):
    markers, forces = walk
    analysis = solve(markers, {name: values[500:1501] for name, values in forces.items()})
    assert analysis.trial.time[[0, -1]].tolist() == [0.5, 1.5]
    assert "cover only" in analysis.notices[0]


def test_rounded_times_are_made_even(walk, solve):
    markers, forces = walk
    markers["time_s"] = (np.arange(231) / 120).round(3)
    forces["time_s"] *= 100 / 120
    np.testing.assert_allclose(solve(markers, forces).trial.time, np.arange(231) / 120, atol=1e-5)


@pytest.mark.parametrize("kind", ["empty", "zeros", "no rows"])
def test_a_short_gap_is_filled_and_reported(walk, solve, assert_as_example, kind):
    markers, forces = walk
    if kind == "no rows":
        markers = {name: np.delete(values, [160, 161, 162]) for name, values in markers.items()}
    else:
        markers["knee_x"][160:163] = markers["knee_y"][160:163] = 0 if kind == "zeros" else np.nan
    analysis = solve(markers, forces)
    assert_as_example(analysis, share=0.06)
    assert re.search(r"knee.*3 frames from 1.600 s to 1.620 s", analysis.notices[0])


def test_a_long_gap_is_refused_unless_left_out(walk, solve):
    walk[0]["ankle_y"][200:215] = np.nan
    with pytest.raises(Refusal, match=r"ankle.*gap from 2.000 s to 2.140 s"):
        solve(*walk)
    assert solve(*walk, end=1.9).trial.time[-1] == 1.9


def test_a_leg_that_comes_into_view_late_is_analysed_from_then(walk, solve):
    walk[0]["hip_x"][:40] = np.nan
    analysis = solve(*walk)
    assert analysis.trial.time[0] == 0.4
    assert "in view only from 0.400 s to 2.300 s" in analysis.notices[0]


def test_the_toe_stands_in_for_a_missing_metatarsal(walk, solve):
    expected = solve(*walk).joints["ankle"].moment
    del walk[0]["mt5_x"], walk[0]["mt5_y"]
    analysis = solve(*walk)
    assert analysis.notices == ("The mt5 is toe.",)
    np.testing.assert_allclose(analysis.joints["ankle"].moment, expected, atol=1.5)


def test_the_leg_is_named_only_when_its_markers_or_the_user_name_it(walk, solve):
    markers, forces = walk
    left = {name if name == "time_s" else f"L_{name}": v for name, v in markers.items()}
    assert solve(left, forces).trial.side == "left"
    assert solve(markers, forces).trial.side == ""
    assert solve(markers, forces, side="right").trial.side == "right"


def scale(columns, factor, pattern):
    columns.update({name: v * factor for name, v in columns.items() if re.search(pattern, name)})


FAULTS = {
    "no marker for the right mt5": lambda m, f: [
        m.pop(name) for name in ("mt5_x", "mt5_y", "toe_x", "toe_y")
    ],
    "knee has only a column for x": lambda m, f: m.pop("knee_y"),
    "thigh.*impossible length of 430 m": lambda m, f: scale(m, 1000, "_[xy]"),
    r"thigh.*at 0\.500 s": lambda m, f: m["hip_y"].put(50, 1.4),
    "knee is not between": lambda m, f: m.update(
        knee_y=m["hip_y"] + 0.15,
        ankle_y=m["hip_y"] - 0.3,
        mt5_y=m["hip_y"] - 0.4,
        knee_x=m["hip_x"],
        ankle_x=m["hip_x"],
        mt5_x=m["hip_x"] + 0.1,
    ),
    "'furlong', which is not known": lambda m, f: m.update({"hip_x (furlong)": m.pop("hip_x")}),
    "time_ms": lambda m, f: scale(m, 1000, "time"),
    "line 12: the time goes from": lambda m, f: m["time_s"].put(10, 0.09),
    "Line 7: hip_x is 'inf'": lambda m, f: m["hip_x"].put(5, np.inf),
    "no header with a column of time": lambda m, f: m.pop("time_s"),
    "lacks cop_x": lambda m, f: f.update(other=f.pop("cop_x")),
    "cop_x_mm": lambda m, f: scale(f, 1000, "cop"),
    "one clock": lambda m, f: f.update(time_s=f["time_s"] + 10),
    "plate 1.*has a gap": lambda m, f: f["fy"].put(range(400, 600), np.nan),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_refused_by_name(walk, solve, message):
    FAULTS[message](*walk)
    with pytest.raises(Refusal, match=message):
        solve(*walk)


def test_a_runners_force_is_doubted_only_where_no_runner_has_it(walk, solve):
    for columns in walk:
        scale(columns, 0.4, "time")
    scale(walk[1], 2.4, "f[xy]")
    analysis = solve(*walk)
    assert (analysis.trial.gait, analysis.notices) == ("running", ())
    assert "--mass" in solve(*walk, mass=154).notices[0]
    assert "--mass" in solve(*walk, mass=30).notices[0]


def test_a_mass_in_pounds_is_doubted(walk, solve):
    assert "--mass" in solve(*walk, mass=154).notices[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("thigh: {mass: 10}", "thigh.mass"),
        ("thigh: {center_of_mass: 0.4}", "Did you mean centre_of_mass"),
        ("calf: {mass: 0.04}", "calf is not a known key"),
        ("foot: 0.01", "foot should hold"),
        ("", "holds no segments"),
    ],
)
def test_a_wrong_table_is_refused(tmp_path, text, message):
    (tmp_path / "table.yaml").write_text(text)
    with pytest.raises(Refusal, match=message):
        load_segments(tmp_path / "table.yaml")


def test_landmarks_follow_a_turning_body():
    turns = Rotation.from_rotvec(np.random.default_rng(1).normal(size=(20, 3)))

    def moved(point):
        return turns.apply(np.array(point)) + np.arange(20)[:, None]

    pelvis = np.array([[0.0, 0.0, 0.12], [0.0, 0.0, -0.12], [-0.2, 0.0, 0.0]])
    hip = [-0.05, -0.09, 0.08]
    cluster = [moved(point) for point in pelvis]
    np.testing.assert_allclose(carry(np.array(hip), pelvis, np.stack(cluster, 1)), moved(hip))
    found = hip_centre(*cluster, moved([0.0, -0.5, 0.1]), (0.05, 0.09, 0.08))
    np.testing.assert_allclose(found, moved(hip))
