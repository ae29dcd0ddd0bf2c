"""A five-joint arm as a lab would have it: its own names and axes, a mesh, and a gripper."""

from pathlib import Path

JOINTS = ("waist", "lift", "fold", "nod", "twist")
GRIPPER = "jaw"

_PARTS = (  # Each joint's place and axis, and the length and the mass of the link that it moves.
    ("0 0 0.1", "0 0 -1", 0.08, 0.5),
    ("0 0 0.08", "0 1 0", 0.3, 0.6),
    ("0 0 0.3", "0 1 0", 0.28, 0.4),
    ("0 0 0.28", "0 -1 0", 0.06, 0.15),
    ("0 0 0.06", "0 0 1", 0.03, 0.1),
)
_CORNERS = ("-30 -30 0", "40 0 0", "-30 30 0", "0 0 90")  # mm


def write_lab_arm(folder: Path) -> Path:
    """Write a package with the arm's URDF, and return a cell file beside it that names it."""
    package = folder / "lab_description"
    (package / "meshes").mkdir(parents=True)
    facets = "".join(
        "facet normal 0 0 0\nouter loop\n"
        + "".join(f"vertex {_CORNERS[corner]}\n" for corner in face)
        + "endloop\nendfacet\n"
        for face in ((0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3))
    )
    (package / "meshes/foot.stl").write_text(f"solid foot\n{facets}endsolid foot\n")
    mesh = '<mesh filename="package://lab_description/meshes/foot.stl" scale="0.001 0.001 0.001"/>'
    text = f'<link name="part0"><visual><geometry>{mesh}</geometry></visual></link>'
    for number, (name, (place, axis, length, mass)) in enumerate(zip(JOINTS, _PARTS, strict=True)):
        across, middle = mass * length**2 / 12 + 1e-4, f'<origin xyz="0 0 {length / 2}"/>'
        text += f"""
        <link name="part{number + 1}">
          <inertial>{middle}<mass value="{mass}"/>
            <inertia ixx="{across}" iyy="{across}" izz="1e-4" ixy="0" ixz="0" iyz="0"/></inertial>
          <visual>{middle}<geometry><cylinder radius="0.015" length="{length}"/></geometry></visual>
        </link>
        <joint name="{name}" type="revolute">
          <parent link="part{number}"/><child link="part{number + 1}"/>
          <origin xyz="{place}"/><axis xyz="{axis}"/><dynamics damping="10"/>
          <limit lower="-2.6" upper="2.6" velocity="3" effort="20"/>
        </joint>"""
    text += f"""
        <link name="plate"/><link name="finger"/>
        <joint name="to_plate" type="fixed">
          <parent link="part5"/><child link="plate"/><origin xyz="0 0 0.03"/>
        </joint>
        <joint name="{GRIPPER}" type="prismatic">
          <parent link="plate"/><child link="finger"/><axis xyz="1 0 0"/>
          <limit lower="0" upper="0.02" velocity="0.1" effort="20"/>
        </joint>"""
    (package / "lab.urdf").write_text(f'<robot name="lab">{text}\n</robot>\n')
    cell = folder / "lab.yaml"
    cell.write_text("format_version: 1\nrobot: lab_description/lab.urdf\nflange: plate\n")
    return cell
