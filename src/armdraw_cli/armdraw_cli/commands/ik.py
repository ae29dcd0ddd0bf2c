"""``armdraw ik``: the joint angles that reach a pose."""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import typer

from armdraw_common.errors import Refusal, RunFailure
from armdraw_model import load_arm, numerical_ik, se3
from armdraw_model.arm import Arm
from armdraw_model.arrays import Array
from armdraw_model.batch_ik import one_turn
from armdraw_model.catalog import DEFAULT_ROBOT
from armdraw_model.cell_file import read_cell_arm
from armdraw_model.chain import pose_error
from armdraw_model.singularity import margins

_NEAR_SINGULAR = 0.01  # rad
_FARTHEST = 10.0  # m
_STEP, _ITERATIONS = 1.0, 500


def command(
    xyz: Annotated[
        str | None, typer.Option(metavar="X,Y,Z", help="Position of tool0 in base, m.")
    ] = None,
    rpy: Annotated[
        str | None,
        typer.Option(metavar="R,P,Y", help="Roll, pitch and yaw, rad. Default: pointing down."),
    ] = None,
    rotvec: Annotated[
        str | None,
        typer.Option(metavar="RX,RY,RZ", help="Or a rotation vector, as on the pendant, rad."),
    ] = None,
    joints: Annotated[
        str | None, typer.Option(metavar="Q1,Q2,...", help="Or the pose that these joints give.")
    ] = None,
    robot: Annotated[
        str | None, typer.Option(help="An arm such as ur3e, or a URDF or DH file. Default: ur5.")
    ] = None,
    cell: Annotated[
        Path | None, typer.Option(help="A cell file, for its calibration or its flange.")
    ] = None,
    method: Annotated[
        Literal["closed-form", "dls", "pinv"] | None,
        typer.Option(
            help="One solution, by damped least squares or the pseudo-inverse. Default: all of "
            "them, in closed form or, for an arm from a file, by a search within its limits."
        ),
    ] = None,
    start: Annotated[
        str | None,
        typer.Option(
            metavar="Q1,Q2,...",
            help="The first guess, or the joints to list solutions nearest to. Default: home.",
        ),
    ] = None,
    step: Annotated[float, typer.Option(help="Step size of dls and pinv.")] = _STEP,
    damping: Annotated[
        float | None, typer.Option(help="Damping of dls. Default: it shrinks with the error.")
    ] = None,
    iterations: Annotated[
        int, typer.Option(min=1, max=100_000, help="The most steps of dls and pinv.")
    ] = _ITERATIONS,
) -> None:
    """Print the joint angles that reach a pose, with their residuals and manipulability.

    Example: armdraw ik --xyz -0.5,0.1,0.2
    """
    arm = read_cell_arm(cell, robot) if cell else load_arm(robot or DEFAULT_ROBOT)
    pose = _target(arm, xyz, rpy, rotvec, joints)
    # With under five joints, a place that is given alone asks for no orientation.
    turned = not _position_only(arm) and (arm.matched_rows > 3 or bool(rpy or rotvec or joints))
    near = arm.home if start is None else _numbers("--start", start, arm.dof)
    if damping is not None and method != "dls":
        raise Refusal("--damping is for --method dls. Give that too, or leave it out.")
    if method == "closed-form" and not arm.closed_form:
        raise Refusal(f"The {arm.name} has no closed form here. Leave out --method.")
    if method is None or method == "closed-form":
        if (step, iterations) != (_STEP, _ITERATIONS):
            raise Refusal("--step and --iterations need --method dls or --method pinv.")
        solutions = arm.ik(pose)
        if not len(solutions):
            raise Refusal(_out_of_reach(arm, pose))
        order = np.linalg.norm(se3.wrap(solutions - near), axis=1).argsort()
        print(f"Solutions for the {arm.name}: {len(solutions)}, nearest to {_listed(near)} first:")
        _print_solutions(arm, pose, solutions[order], turned)
        if arm.dof > 6 or (arm.matched_rows <= 3 and arm.dof > len(arm.task_rows) and xyz):
            print("The arm has a joint to spare, so it has endless others.")
        return

    result = numerical_ik.solve(
        arm, pose, near, method=method, step=step, damping=damping, max_iterations=iterations
    )
    _print_history(result)
    if not result.converged:
        reachable = len(arm.ik(pose))
        advice = "Try another --start or --step, or more --iterations."
        raise RunFailure(
            f"{method} did not converge in {result.iterations} iterations. "
            + (f"The pose can be reached. {advice}" if reachable else "The pose is out of reach.")
        )
    print(f"Converged in {result.iterations} iterations:")
    middle = np.mean(one_turn(arm.lower, arm.upper), axis=0) * (not arm.closed_form)
    _print_solutions(arm, pose, (middle + se3.wrap(result.q - middle))[None], turned)


def _target(
    arm: Arm, xyz: str | None, rpy: str | None, rotvec: str | None, joints: str | None
) -> Array:
    if joints is not None and not (xyz or rpy or rotvec):
        return arm.fk(_numbers("--joints", joints, arm.dof))
    if xyz is None or joints is not None or (rpy and rotvec):
        raise Refusal(
            "Give one pose: --xyz, alone or with --rpy or --rotvec, or else --joints. "
            "For example: armdraw ik --xyz -0.5,0.1,0.2"
        )
    position = _numbers("--xyz", xyz, 3)
    if np.abs(position).max() > _FARTHEST:
        raise Refusal(f"--xyz {xyz} is far out of reach. It is in metres, not millimetres.")
    if arm.matched_rows == 2 and (position[1] or rpy or rotvec):
        raise Refusal(
            f"The {arm.name} reaches positions in its plane only. Give --xyz X,0,Z alone."
        )
    if _position_only(arm) and (rpy or rotvec):
        raise Refusal(f"The {arm.name} has joints only for a position. Give --xyz alone.")
    if rotvec is not None:
        return se3.make_pose(position, se3.so3_exp(_numbers("--rotvec", rotvec, 3)))
    angles = (np.pi, 0, 0) if rpy is None else _numbers("--rpy", rpy, 3)
    return se3.make_pose(position, se3.from_rpy(angles))


def _out_of_reach(arm: Arm, pose: Array) -> str:
    place = f"The {arm.name} cannot reach {_listed(pose[:3, 3])} m"
    if arm.closed_form:
        why = "It is too far from the base, or too near to the first joint's axis."
        return f"{place} in this orientation. {why}"
    place += " in this orientation" * (arm.matched_rows > 3)
    return f"{place} within its limits{', or that is off its plane' * (len(arm.task_rows) == 2)}."


def _position_only(arm: Arm) -> bool:
    return arm.dof == len(arm.task_rows) < 5


def _numbers(option: str, text: str, count: int) -> Array:
    refusal = Refusal(f"{option} takes {count} numbers with commas between them, not {text!r}.")
    try:
        numbers = np.array(text.strip(" []()").replace(",", " ").split(), dtype=float)
    except ValueError as error:
        raise refusal from error
    if len(numbers) != count or not (np.abs(numbers) < 1e6).all():
        raise refusal
    return numbers


def _listed(numbers: Array) -> str:
    return f"({', '.join(f'{number:.4g}' for number in numbers)})"


def _print_solutions(arm: Arm, pose: Array, solutions: Array, turned: bool) -> None:
    names = "".join(f"{f'q{joint + 1} rad':>10}" for joint in range(arm.dof))
    print(f"{'branch' * arm.closed_form}{names}  error m  error rad  manipulability")
    for q in solutions:
        error = pose_error(arm.fk(q), pose)
        turn = f"{np.linalg.norm(error[3:]):.0e}" if turned else "-"
        branch = f"{arm.branch(q):6d}" if arm.closed_form else ""
        beyond = [arm.joint_names[j] for j in np.flatnonzero((q < arm.lower) | (q > arm.upper))]
        singular = [name for name, margin in margins(arm, q).items() if margin < _NEAR_SINGULAR]
        print(
            f"{branch}{''.join(f'{angle:10.6f}' for angle in q.round(6) + 0.0)}"
            f"{np.linalg.norm(error[:3]):9.0e}{turn:>11}{arm.manipulability(q):16.5f}"
            + (f"  singular: {', '.join(singular)}" if singular else "")
            + (f"  past its limit: {', '.join(beyond)}" if beyond and not branch else "")
        )
    if turned and np.abs(pose_error(arm.fk(solutions[0]), pose)).max() > 1e-5:
        matched = "the position and the z axis" if arm.matched_rows == 5 else "the position"
        print(f"The orientation is not met. With {arm.dof} joints, this matches only {matched}.")


def _print_history(result: numerical_ik.Result) -> None:
    print("iteration    error m  error rad")
    for i in np.unique(np.linspace(0, result.iterations, 15).round().astype(int)):
        print(f"{i:9d}{result.position_errors[i]:11.2e}{result.rotation_errors[i]:11.2e}")
