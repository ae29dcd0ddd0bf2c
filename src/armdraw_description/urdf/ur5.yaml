# The UR5 (CB3), read by ur.urdf.xacro and by armdraw_model. Metres, radians and kilograms.
# Lengths, masses and inertias are the maker's, as published in ur_description 3.5.1.
rate_hz: 125
home: [-0.2201, -1.3995, 2.0124, -2.1837, -1.5708, -0.2201]
dh: {d1: 0.089159, a2: -0.425, a3: -0.39225, d4: 0.10915, d5: 0.09465, d6: 0.0823}

# How far the two long tubes lie from the shoulder, along the parallel joint axes.
upper_arm_offset: 0.13585
forearm_offset: 0.0165

# Where ur_description's wrist meshes sit in their links.
wrist_mesh_xyz: ["0 0 -0.093", "0 0 -0.095", "0 0 -0.0818"]

# The centre of mass is in the link's frame. The tensor (ixx, iyy, izz, ixy, ixz, iyz) is about
# it, in axes turned by `turn`: roll, pitch and yaw in quarter turns.
links:
  shoulder:
    mass: 3.7
    centre: 0 -0.00193 -0.02561
    turn: [0, 0, 0]
    tensor: [0.01497236, 0.01497236, 0.01040625, 0, 0, 0]
  upper_arm:
    mass: 8.393
    centre: -0.2125 0 0.11336
    turn: [0, 1, 0]
    tensor: [0.13388584, 0.13388584, 0.0151074, 0, 0, 0]
  forearm:
    mass: 2.33
    centre: -0.24225 0 0.0265
    turn: [0, 1, 0]
    tensor: [0.0312168, 0.0312168, 0.004095, 0, 0, 0]
  wrist_1:
    mass: 1.219
    centre: 0 -0.01634 -0.0018
    turn: [0, 0, 0]
    tensor: [0.00201389, 0.00201389, 0.0021942, 0, 0, 0]
  wrist_2:
    mass: 1.219
    centre: 0 0.01634 -0.0018
    turn: [0, 0, 0]
    tensor: [0.00183104, 0.00183104, 0.0021942, 0, 0, 0]
  wrist_3:
    mass: 0.1879
    centre: 0 0 -0.001159
    turn: [0, 0, 0]
    tensor: [0.00008062, 0.00008062, 0.00013212, 0, 0, 0]
