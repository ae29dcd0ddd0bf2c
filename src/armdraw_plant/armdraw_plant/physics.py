"""The true arm: MuJoCo's rigid-body dynamics, with the errors that the plant settings give."""

from xml.etree import ElementTree

import mujoco
import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import ArrayLike

from armdraw_common.errors import RunFailure
from armdraw_model.arrays import Array
from armdraw_model.catalog import CATALOG
from armdraw_model.cell import Cell
from armdraw_model.dynamics import Dynamics
from armdraw_model.mounting import STANDARD_GRAVITY
from armdraw_plant.contact import SprungPen
from armdraw_plant.plant_settings import PlantSettings

STEP = 0.001
"""The integrator's default step, and the period of every torque law, s."""

_NOISE_BLOCK = 1000
_USUAL_FRICTION = (2.0, 1.0)  # N m s/rad and N m, assumed of a UR
_USUAL_INERTIAS = (0.8, 4.0)  # kg m²: a wrist's joint and a large one that have that friction
_STRONGEST = 1e9  # N m. MuJoCo would take a far larger torque for a fault, and apply none.
_SEIZED_INERTIA = 1e9
_DIVERGED = int(mujoco.mjtWarning.mjWARN_BADQACC)

# Left alone, MuJoCo writes its warnings to a file in the working folder. ``step`` raises instead.
mujoco.set_mju_user_warning(lambda text: None)


class Physics:
    """An arm integrated by semi-implicit Euler, with explicit damping and no end stops.

    Joint vectors are (dof,), in chain order. ``urdf`` replaces the cell's as the true model.
    ``step`` is the integrator's, s, and ``g`` the acceleration of gravity, m/s².

    Attributes:
        pen: The one contact that there may be: the pen's with the sheet.
    """

    def __init__(
        self,
        cell: Cell,
        settings: PlantSettings,
        gravity: bool = True,
        q0: ArrayLike | None = None,
        urdf: str | None = None,
        step: float = STEP,
        g: float = STANDARD_GRAVITY,
    ) -> None:
        arm = cell.arm
        self._model = _compile(urdf or cell.urdf(), cell, settings, step, g * gravity)
        self._data = mujoco.MjData(self._model)
        self._q, self._v = self._data.qpos, self._data.qvel
        # Both lie in one buffer of MuJoCo's, so one view can show them, and one call copy them.
        apart = self._v.ctypes.data - self._q.ctypes.data
        self._state = as_strided(self._q, (2, arm.dof), (apart, self._q.itemsize))
        self._applied = self._data.qfrc_applied
        self._warnings = self._data.warning.number
        self._asked, self._given = self._data.ctrl, self._data.actuator_force
        self._friction = self._model.dof_damping.copy(), self._model.dof_frictionloss.copy()
        self._seed = settings.seed
        self._sigma = np.repeat(
            [settings.position_noise_rad, settings.velocity_noise_rad_s], arm.dof
        )
        self._noisy = bool(self._sigma.any())
        self._steps = 0
        self.pen = SprungPen(cell, settings) if settings.has_contact and cell.can_lift else None
        self._tool, self._payload_weight = (
            self._data.body("tool0"),
            settings.payload_kg * g * gravity,
        )
        if self.pen:
            self._tip, self._paper = map(self._data.body, ("pen_tip", "paper"))
        self.restart_noise()
        self.place(arm.home if q0 is None else q0)

    @property
    def time(self) -> float:
        """The time simulated so far, s."""
        return self._steps * float(self._model.opt.timestep)

    def measure(self) -> tuple[Array, Array]:
        """Read the joints' angles, rad, and rates, rad/s. One step has one draw of noise."""
        if not self._noisy:
            return self._q.copy(), self._v.copy()
        state, dof = self.read(), len(self._q)
        return state[:dof], state[dof:]

    def read(self) -> Array:
        """Return what ``measure`` does as one vector, (2 dof,)."""
        state = self._state.flatten()
        if self._noisy:
            if self._steps - self._noise_start >= _NOISE_BLOCK:
                self._draw_noise()
            state += self._noise[self._steps - self._noise_start]
        return state

    def step(self, torque: ArrayLike) -> Array:
        """Advance by one step and return the torque that the motors' limits let through, N m."""
        self._asked[:] = torque
        if self.pen:
            self._applied[:] = 0.0
            mujoco.mj_step1(self._model, self._data)
            if force := self._press(self.pen, float(self._model.opt.timestep)):
                at, no_torque = self._tip, np.zeros(3)
                pushed = (np.array(force), no_torque, at.xpos, at.id, self._applied)
                mujoco.mj_applyFT(self._model, self._data, *pushed)
            mujoco.mj_step2(self._model, self._data)
        else:
            mujoco.mj_step(self._model, self._data)
        if self._warnings[_DIVERGED]:
            self._warnings[_DIVERGED] = 0
            self._v[:] = 0.0
            raise RunFailure("The simulated arm diverged. Lower the controller's gains.")
        self._steps += 1
        return self._given.copy()

    def _press(self, pen: SprungPen, elapsed: float) -> list[float]:
        """Bring the pen up to date. Return its force in the world's axes, or nothing in the air."""
        axes = self._paper.xmat.reshape(3, 3)
        pen.press((self._tip.xpos - self._paper.xpos).dot(axes), elapsed)
        return list(axes.dot(pen.force)) if pen.depth else []

    def wrench(self) -> Array:
        """Return the load on ``tool0`` in its own axes, (6,), N and N m.

        It is the sheet's force on the pen, and the weight of a payload that the model lacks.
        """
        load, axes = np.zeros(6), self._tool.xmat.reshape(3, 3)
        if self.pen and self.pen.depth:
            x, y, z = (self._tip.xpos - self._tool.xpos).dot(axes).tolist()
            u, v, w = self._paper.xmat.reshape(3, 3).dot(self.pen.force).dot(axes).tolist()
            load[:] = u, v, w, y * w - z * v, z * u - x * w, x * v - y * u
        if self._payload_weight:
            load[:3] -= self._payload_weight * axes[2]
        return load

    def brake(self, steps: int) -> None:
        """Stop dead and let time pass."""
        self._v[:] = 0.0
        self._steps += steps

    def seize(self, joint: int) -> None:
        """Make one joint stick where it is, whatever its torque."""
        self._model.dof_armature[joint] = _SEIZED_INERTIA
        self._v[joint] = 0.0

    def scale_friction(self, viscous: ArrayLike, coulomb: ArrayLike) -> None:
        """Leave each joint these shares of its friction, as a robot that compensates it does."""
        self._model.dof_damping[:] = self._friction[0] * viscous
        self._model.dof_frictionloss[:] = self._friction[1] * coulomb

    def place(self, q: ArrayLike, v: ArrayLike | None = None) -> None:
        """Put the arm at ``q``, rad, at rest or moving at ``v``, rad/s."""
        self._q[:] = q
        self._v[:] = 0.0 if v is None else v
        mujoco.mj_kinematics(self._model, self._data)
        if self.pen:
            self._press(self.pen, np.inf)

    def restart_noise(self) -> None:
        """Start the seeded noise again, so that a motion is the same whenever it begins."""
        self._random = np.random.default_rng(self._seed)
        self._draw_noise()

    def _draw_noise(self) -> None:
        self._noise = self._sigma * self._random.standard_normal((_NOISE_BLOCK, len(self._sigma)))
        self._noise_start = self._steps

    def tool_pose(self) -> Array:
        """Return the true pose (4, 4) of ``tool0`` in ``base``."""
        return self.link_pose("tool0", "base")

    def link_pose(self, link: str, reference: str) -> Array:
        """Return the true pose (4, 4) of one link of the URDF in another."""
        mujoco.mj_kinematics(self._model, self._data)
        body, origin = self._data.body(link), self._data.body(reference)
        world_to_reference = origin.xmat.reshape(3, 3).T
        pose = np.eye(4)
        pose[:3, :3] = world_to_reference @ body.xmat.reshape(3, 3)
        pose[:3, 3] = world_to_reference @ (body.xpos - origin.xpos)
        return pose


def _compile(
    urdf: str, cell: Cell, settings: PlantSettings, step: float, g: float
) -> mujoco.MjModel:
    robot = ElementTree.fromstring(urdf)
    for link in robot.findall("link"):
        for shape in link.findall("visual") + link.findall("collision"):
            link.remove(shape)
    spec = mujoco.MjSpec.from_string(ElementTree.tostring(robot, encoding="unicode"))
    spec.compiler.fusestatic = False
    if settings.payload_kg:
        spec.body("tool0").add_body(name="payload")
    for joint, most in zip(cell.arm.joint_names, cell.arm.max_torque, strict=True):
        motor = spec.add_actuator(target=joint, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        motor.ctrllimited = mujoco.mjtLimited.mjLIMITED_TRUE
        motor.ctrlrange = (-min(most, _STRONGEST), min(most, _STRONGEST))
    model = spec.compile()

    model.opt.timestep = step
    model.opt.integrator = mujoco.mjtIntegrator.mjINT_EULER
    model.opt.gravity[:] = (0.0, 0.0, -g)
    for feature in ("CONTACT", "LIMIT", "EULERDAMP", "AUTORESET", "SENSOR"):
        model.opt.disableflags |= int(getattr(mujoco.mjtDisableBit, f"mjDSBL_{feature}"))

    model.body_mass[:] *= 1 + settings.mass_error
    model.body_inertia[:] *= 1 + settings.mass_error
    if settings.payload_kg:
        model.body("payload").mass[:] = settings.payload_kg
        model.body("payload").ipos[:] = 0.0
    viscous, coulomb = _friction(cell, settings)
    model.dof_armature[:] = cell.arm.rotor_inertia
    model.dof_damping[:] += viscous
    model.dof_frictionloss[:] += coulomb
    mujoco.mj_setConst(model, mujoco.MjData(model))
    return model


def _friction(cell: Cell, settings: PlantSettings) -> tuple[Array, Array]:
    """Return each joint's viscous friction, N m s/rad, and its Coulomb friction, N m."""
    arm, given = cell.arm, (settings.viscous_friction_nms, settings.coulomb_friction_nm)
    wrist = np.arange(arm.dof) >= 3
    share, size = np.where(wrist, settings.wrist_friction_share, 1.0), np.ones(arm.dof)
    if None in given and arm.name not in CATALOG:
        size = Dynamics(cell).mass_matrix(arm.home).diagonal() / np.where(wrist, *_USUAL_INERTIAS)
    viscous, coulomb = (
        share * (usual * size if figure is None else figure)
        for figure, usual in zip(given, _USUAL_FRICTION, strict=True)
    )
    return viscous, coulomb
