"""Seeded arms that nobody has built, as URDF files with all that a real one may have."""

from pathlib import Path

import numpy as np


def random_arm(folder: Path, dof: int, seed: int, skew: bool = False) -> Path:
    """Write an arm whose links have random frames, with fixed joints between and a side branch.

    Its joints alternate between rolling and bending, as real arms' do, or with ``skew`` point
    anywhere. Two joints are parallel.
    """
    random = np.random.default_rng([dof, seed])
    rolls = {2: "..", 3: "r..", 4: "r...", 5: "r...r", 6: "r..r.r", 7: "r.r.r.r"}[dof]
    scale = random.uniform(0.7, 1.5)
    parts = ['<link name="stand"/>']

    def text(values) -> str:
        return " ".join(map(repr, np.ravel(values).tolist()))

    def joint(name, kind, parent, child, xyz, rpy=(0, 0, 0), more="") -> None:
        parts.append(
            f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>'
            f'<origin xyz="{text(xyz)}" rpy="{text(rpy)}"/>{more}</joint>'
        )

    def link(name, end, mass) -> None:
        xx, yy, zz = (mass * scale**2 * random.uniform(0.002, 0.003, 3)).tolist()
        ball = f'<geometry><sphere radius="{0.015 * scale}"/></geometry>'
        parts.append(
            f'<link name="{name}"><inertial><mass value="{mass}"/>'
            f'<origin xyz="{text(end / 2)}" rpy="{text(random.uniform(-3, 3, 3))}"/>'
            f'<inertia ixx="{xx}" iyy="{yy}" izz="{zz}" ixy="{xx / 20}" ixz="0" iyz="0"/>'
            f'</inertial><collision><origin xyz="{text(end / 2)}"/>{ball}</collision></link>'
        )

    parent, step = "stand", np.array([0.0, 0.0, 0.15 * scale])
    for index, kind in enumerate(rolls):
        axis = np.array([0.0, 0.0, 1.0] if kind == "r" else [0.0, 1.0, 0.0])
        axis = axis * random.choice([-1, 1]) + (dof > 2) * random.normal(0, 9 if skew else 0.02, 3)
        # The joint's own frame is turned about x, and a fixed joint turns it back.
        turn = random.uniform(-3, 3)
        cosine, sine = np.cos(turn), np.sin(turn)
        back = np.array([[1, 0, 0], [0, cosine, sine], [0, -sine, cosine]])
        travel = random.uniform(2.3, 3.0)
        limit = f'<limit lower="{-travel}" upper="{travel}" velocity="2.5" effort="300"/>'
        more = f'<axis xyz="{text(back @ axis / np.linalg.norm(axis))}"/>{limit}'
        endless = kind == "r" and random.random() < 0.3
        name = f"link{index}"
        joint(
            f"j{index}",
            "continuous" if endless else "revolute",
            parent,
            name,
            step,
            (turn, 0, 0),
            more,
        )
        bends_next = kind == "." and rolls[: index + 1].count(".") <= 2
        length = random.uniform(0.28, 0.4) if bends_next else random.uniform(0.05, 0.1)
        step = scale * np.array([*random.uniform(-0.02, 0.02, 2), length])
        link(name, back @ step, 2.5 - 0.3 * index)
        parent = f"spacer{index}"
        link(parent, 0 * step, 0.1)
        joint(f"f{index}", "fixed", name, parent, (0, 0, 0), (-turn, 0, 0))
    parts.append('<link name="tool0"/>')
    joint("flange", "fixed", parent, "tool0", step)
    link("finger", np.array([0.0, 0.0, 0.02]), 0.05)
    slide = '<axis xyz="0 1 0"/><limit lower="0.01" upper="0.04" velocity="1" effort="9"/>'
    joint("grip", "prismatic", "tool0", "finger", (0, 0, 0.01), more=slide)
    random.shuffle(parts)
    path = folder / f"arm_{dof}_{seed}{'_skew' * skew}.urdf"
    path.write_text(f'<robot name="random">{"".join(parts)}</robot>')
    return path
