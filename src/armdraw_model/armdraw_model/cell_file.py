"""Reading a cell file into a Cell, and updating one."""

import itertools
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_common.printing import shell_word
from armdraw_common.schema import validate
from armdraw_common.yaml_editing import edited, replace_file
from armdraw_common.yaml_file import parse_yaml, read_yaml, read_yaml_text
from armdraw_model import se3
from armdraw_model.arm import Arm
from armdraw_model.arrays import Array
from armdraw_model.catalog import DEFAULT_ROBOT, is_file_name
from armdraw_model.cell import Box, Cell, Safety, Tuning
from armdraw_model.cell_schema import (
    FORMAT_VERSION,
    ArmKeys,
    CalibrationFile,
    CellFile,
    HeightMapSection,
    PaperSection,
    SafetySection,
    Taught,
)
from armdraw_model.default_cells import default_cell, found_cell, with_clear_start
from armdraw_model.described.arm import DescribedArm
from armdraw_model.described.reading import read_arm
from armdraw_model.height_map import HeightMap
from armdraw_model.identity import require_geometry
from armdraw_model.joint_limits import lowered
from armdraw_model.paper import paper_size
from armdraw_model.robots import load_arm
from armdraw_model.sheet_search import with_home
from armdraw_model.ur import URArm

SIZE_TOLERANCE = 0.005
"""How much shorter than its nominal size a sheet may have been measured, m."""


def read_cell(path: Path, robot: str | Path | None = None, paper: str | None = None) -> Cell:
    """Return the cell in a file. What it leaves out is as in the simulator's cell."""
    return _build(_checked(read_yaml(path), path), path, robot, paper)


def read_calibration(path: Path) -> Array:
    """Return the joint origins (6, 4, 4) in a file written by ur_calibration."""
    kinematics = validate(CalibrationFile, read_yaml(path), path).kinematics
    joints = kinematics.model_dump(exclude={"hash"}).values()
    numbers = np.array([list(origin.values()) for origin in joints])
    return se3.make_pose(numbers[:, :3], se3.from_rpy(numbers[:, 3:]))


def update_cell_file(path: str | Path, **sections: Any) -> None:
    """Create or update a cell file in one step, keeping its other keys and its comments.

    A section's keys are merged into those in the file, and None removes a key or a section:
    ``update_cell_file(path, robot="ur5", tuning={"lag_s": lag, "delay_s": delay})``. If the result
    would not load, it is refused and the file stays as it was.
    """
    path = Path(path)
    text = read_yaml_text(path) if path.exists() else ""
    document = parse_yaml(text, str(path))
    robot = None if document is None else _named_robot(_checked(document, path), path)
    text = edited(text, {"format_version": FORMAT_VERSION, **sections}, str(path))
    _build(_checked(parse_yaml(text, str(path)), path), path, robot)
    replace_file(path, text)


def _checked(document: Any, path: Path) -> CellFile:
    version = document.get("format_version") if isinstance(document, dict) else None
    if version is None:
        raise Refusal(
            f"{path} is not a cell file: it lacks the line 'format_version: {FORMAT_VERSION}'. "
            "Make one with armdraw teach, or start from config/example_cell.yaml."
        )
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise Refusal(
            f"{path} has format_version {version}, and this armdraw reads {FORMAT_VERSION}. "
            "Update armdraw."
        )
    return validate(CellFile, document, path)


def read_cell_arm(path: Path, robot: str | Path | None = None) -> Arm:
    """Return only the arm of the cell in a file. One from a file needs no masses for that."""
    given = _checked(read_yaml(path), path)
    arm = _arm(given, path, robot)
    if arm.closed_form:
        return _build(given, path, robot).arm
    return lowered(arm, given.safety.joint_limits, str(path))


def _arm(given: CellFile, path: Path, robot: str | Path | None) -> Arm:
    """Load the arm that the cell names, or else ``robot``."""
    own = _named_robot(given, path)
    if robot and own and _identity(robot) != _identity(own):
        raise Refusal(
            f"{path} is for the {own}, not the {robot}. Use --robot {shell_word(own)}, or "
            "another cell file."
        )
    name = own or robot or DEFAULT_ROBOT
    if is_file_name(name):
        return read_arm(Path(name), given)
    try:
        arm = load_arm(name)
    except Refusal as refusal:
        raise Refusal(f"In {path}: {refusal}" if own else str(refusal)) from None
    keys = [key for key in (*ArmKeys.model_fields, "home_rad") if getattr(given, key)]
    for key in keys + ["pen.max_tilt_rad"] * bool(given.pen.max_tilt_rad):
        raise Refusal(
            f"In {path}: {key} is for an arm from a URDF, a xacro file or a DH table, and the "
            f"robot is the {name}. Name that file as robot or with --robot, or remove {key}."
        )
    return arm


def _named_robot(given: CellFile, path: Path) -> str | Path | None:
    """A file's path counts from the cell file's folder."""
    if given.robot and is_file_name(given.robot):
        return path.parent / Path(given.robot).expanduser()
    return given.robot


def _identity(robot: str | Path) -> str | Path:
    return Path(robot).expanduser().resolve() if is_file_name(robot) else robot


def _build(given: CellFile, path: Path, robot: str | Path | None, paper: str | None = None) -> Cell:
    arm = _arm(given, path, robot)
    if isinstance(arm, DescribedArm):
        pose = _paper_pose(given.paper, arm)
        placed = None if pose is None else tuple(pose.ravel())
        cell = found_cell(arm, given.pen.tip_m, given.pen.rpy_rad, placed)
    else:
        cell = default_cell(arm)
    size = given.paper.size_m or cell.paper_size
    cell = replace(cell, paper_size=size, mounting=se3.from_rpy(given.mounting.rpy_rad))
    if isinstance(arm, DescribedArm):
        cell = _placed(cell, given)
        _check_described(cell, given, path)
    elif isinstance(arm, URArm):
        cell = _placed(cell, given)
        if given.calibration is not None:
            source = path.parent / Path(given.calibration).expanduser()
            origins = read_calibration(source)
            require_geometry(arm, origins, str(source))
            arm = arm.calibrated(origins, str(source))
            cell = replace(cell, arm=arm, calibration_file=source.absolute())
    elif (
        given.calibration
        or given.pen.model_fields_set
        or given.paper.position_m
        or given.paper.height_map
        or given.table_height_m is not None
    ):
        raise Refusal(
            f"In {path}: the {cell.arm.name} has a fixed pen and paper, and no table. Remove "
            "calibration, pen, table_height_m, and the paper's pose and height_map."
        )
    if given.tuning:
        if {len(given.tuning.lag_s), len(given.tuning.delay_s)} != {cell.arm.dof}:
            raise Refusal(
                f"In {path}: tuning.lag_s and tuning.delay_s need {cell.arm.dof} values each, one "
                f"for each joint of the {cell.arm.name}. Remove tuning and run armdraw tune."
            )
        tuning = Tuning(np.array(given.tuning.lag_s), np.array(given.tuning.delay_s))
        cell = replace(cell, tuning=tuning)
    if given.safety.joint_limits:
        cell = replace(cell, arm=lowered(cell.arm, given.safety.joint_limits, str(path)))
    if paper is not None:
        measured = given.paper.taught == "on a robot"
        size = _within_sheet(paper, size, path) if measured else paper_size(paper)
    poses = {name: (pose.position_m, pose.rpy_rad) for name, pose in given.poses.items()}
    cell = replace(cell, paper_size=size, safety=_safety(given.safety, cell), poses=poses)
    if given.home_rad is None:
        return with_clear_start(cell)
    return with_home([replace(cell, arm=_at_home(cell.arm, given.home_rad, path))], keep_home=True)


def _check_described(cell: Cell, given: CellFile, path: Path) -> None:
    """Refuse what an arm from a file has no use for, and a sheet outside a planar arm's plane."""
    if given.calibration:
        raise Refusal(f"In {path}: calibration is a UR's. Correct {cell.arm.source} instead.")
    if cell.can_lift:
        return
    tip = cell.pen_pose(cell.arm.home)
    axis = cell.arm.origins[0, :3, 2] @ cell.paper_in_base[:3, :3]
    if max(abs(tip[2, 3]), *np.abs(axis[:2]), 1 + tip[2, 2]) > 1e-3:
        raise Refusal(
            f"In {path}: the {cell.arm.name} moves in one plane, so the sheet must lie in the "
            "plane of its pen's tip, and face the pen. Correct the paper's pose, or remove it."
        )
    if given.paper.height_map or given.table_height_m is not None or given.pen.press_depth_m:
        raise Refusal(
            f"In {path}: the {cell.arm.name} moves in one plane, and has no table. Remove "
            "table_height_m, pen.press_depth_m and paper.height_map."
        )


def _at_home(arm: Arm, home: list[float], path: Path) -> Arm:
    if len(home) != arm.dof or not ((arm.lower < home) & (home < arm.upper)).all():
        raise Refusal(
            f"In {path}: home_rad needs {arm.dof} angles within the joints' limits, for "
            f"{', '.join(arm.joint_names)}."
        )
    return replace(arm, home=np.array(home))


def _within_sheet(paper: str, sheet: tuple[float, float], path: Path) -> tuple[float, float]:
    """Return the size of ``paper``, m, or refuse it if it overhangs a measured ``sheet``."""
    width, height = paper_size(paper)
    if max(width - sheet[0], height - sheet[1]) > SIZE_TOLERANCE:
        raise Refusal(
            f"--paper {paper} does not fit on the {1000 * sheet[0]:.0f} x {1000 * sheet[1]:.0f} mm "
            f"sheet that {path} measured on a robot, so the pen could draw on the table. Leave "
            "out --paper, or teach the larger sheet: armdraw teach --target robot --only paper "
            f"--cell {shell_word(path)}"
        )
    return min(width, sheet[0]), min(height, sheet[1])


def _placed(cell: Cell, given: CellFile) -> Cell:
    pen, paper = given.pen, given.paper
    rotation = se3.from_rpy(pen.rpy_rad) if pen.rpy_rad else cell.pen_in_tool[:3, :3]
    pen_in_tool = se3.make_pose(pen.tip_m or cell.pen_in_tool[:3, 3], rotation)
    if (paper_in_base := _paper_pose(paper, cell.arm)) is not None:
        cell = replace(cell, paper_in_base=paper_in_base)
    table = given.table_height_m
    probed, places = paper.height_map, {pen.taught, paper.taught}
    if probed and probed.taught:
        places.add(probed.taught)
    residuals = {"pen": pen.residual_m, "paper": paper.residual_m}
    residuals["map"] = probed.residual_m if probed else None
    deepest = pen.press_depth_m + (given.safety.max_dig_m or Safety.max_dig)
    return replace(
        cell,
        pen_travel=pen.travel_m or max(cell.pen_travel, deepest),
        pen_in_tool=pen_in_tool,
        tilt_limit=pen.max_tilt_rad,
        press_depth=pen.press_depth_m,
        table_height=cell.default_table_height if table is None else table,
        taught=bool(pen.tip_m and paper.position_m),
        taught_where=_taught_where(places),
        taught_mark=paper.geometry_mark_m,
        height_map=_height_map(probed) if probed else None,
        residuals={part: miss for part, miss in residuals.items() if miss is not None},
    )


def _paper_pose(paper: PaperSection, arm: Arm) -> Array | None:
    """Return the paper's pose in ``base``, if the file gives it."""
    if not (paper.position_m and paper.rpy_rad):
        return None
    pose = se3.make_pose(paper.position_m, se3.from_rpy(paper.rpy_rad))
    return _frame_in_base(paper.frame, arm) @ pose


def _height_map(given: HeightMapSection) -> HeightMap:
    z = np.array(given.z_m)
    return HeightMap(np.linspace(*given.x_m, z.shape[1]), np.linspace(*given.y_m, len(z)), z)


def _taught_where(parts: set[Taught | None]) -> Taught | None:
    """One simulated part makes a simulated cell, and one that does not say leaves it unknown."""
    if "in simulation" in parts:
        return "in simulation"
    return None if None in parts else "on a robot"


def _safety(given: SafetySection, cell: Cell) -> Safety:
    boxes = []
    for number, box in enumerate(given.keep_out, start=1):
        frame = _frame_in_base(box.frame, cell.arm)
        corners = (
            list(itertools.product(*zip(box.min_m, box.max_m, strict=True), [1])) @ frame[:3].T
        )
        boxes.append(Box(box.name or str(number), corners.min(axis=0), corners.max(axis=0)))
    return Safety(
        speed_cap=given.speed_cap_m_s,
        keep_out=tuple(boxes),
        max_path_error=given.max_path_error_m or Safety.max_path_error,
        max_dig=given.max_dig_m or Safety.max_dig,
        max_search=given.max_search_m or min(Safety.max_search, cell.pen_travel),
        max_force=given.max_force_n or Safety.max_force,
    )


def _frame_in_base(frame: str | None, arm: Arm) -> Array:
    return arm.base_link_in_base if frame == "base_link" else np.eye(4)
