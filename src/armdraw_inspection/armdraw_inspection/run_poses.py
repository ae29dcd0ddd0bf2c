"""What drew a run, and where a link of it was, by a URDF and the trace's joints."""

import numpy as np
import pinocchio as pin

from armdraw_common.arrays import Array
from armdraw_core.target import Target
from armdraw_metrics.measuring.lines import Indices
from armdraw_metrics.storage.run import Run


def target_of(run: Run) -> Target:
    """Return what drew a run. One that does not say may have been a robot."""
    return next((each for each in Target if each == run.summary.get("target")), Target.ROBOT)


def link_poses(run: Run, urdf: str, link: str, rows: Indices) -> Array:
    """Return a link's poses in ``paper``, (n, 4, 4), at some rows of the trace."""
    model = pin.buildModelFromXML(urdf)
    data, zero = model.createData(), pin.neutral(model)
    moved, paper = (model.getFrameId(name, pin.BODY) for name in (link, "paper"))
    names = run.arm.joint_names
    angles = np.zeros((len(rows), model.nv))
    angles[:, [model.idx_vs[model.getJointId(name)] for name in names]] = run.trace.stack(
        names, rows
    )
    poses = np.empty((len(rows), 4, 4))
    for pose, q in zip(poses, angles, strict=True):
        pin.framesForwardKinematics(model, data, pin.integrate(model, zero, q))
        pose[:] = data.oMf[paper].actInv(data.oMf[moved]).homogeneous
    return poses
