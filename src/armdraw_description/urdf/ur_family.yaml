# Every UR that armdraw knows, read by ur.urdf.xacro and by armdraw_model. Metres, radians and
# kilograms, unless a key says otherwise. A list of six has one value for each joint.
#
# Universal Robots' figures, as published in ur_description 3.5.1 (BSD-3-Clause):
#   dh, speed_deg_s, torque_nm
#   endless_wrist      true where the last joint has no end stop
#   links              mass, centre of mass (x y z), and inertia about it (xx yy zz xy xz yz), all in
#                      the link's frame
#   meshes             where ur_description's meshes sit in their links, and which model's they are:
#                      `tubes` for the upper arm and forearm, and `joints` for the rest
# Rounded from the outline of the maker's shapes, for our cylinders:
#   offsets            how far the upper arm's and forearm's tubes lie from the shoulder, along the
#                      parallel joint axes
#   radii              of the foot, the joints' housings and the two tubes
# Fitted round the maker's visual meshes and its collision meshes' vertices, for the plan's check:
#   capsules_mm        from, to and radius, along the z axis of a joint's link. The two tubes run
#                      along x, at the z that comes fourth. A `foot` is a dome over the base's plate
#                      and its cable gland.
# Our own, since the maker publishes none:
#   acceleration       a limit that the motors' torque can meet all over the default sheet
#   rotor_inertia      assumed, and growing with the joint's torque
#   gain_scale         the inertia that each joint moves at home, as a multiple of a UR5's
#   paper_distance     from the base to the default sheet's centre
#   home               a 120 mm pen stands upright, 80 mm above that centre

ur3:
  dh: {d1: 0.1519, a2: -0.24365, a3: -0.21325, d4: 0.11235, d5: 0.08535, d6: 0.0819}
  speed_deg_s: [180, 180, 180, 360, 360, 360]
  torque_nm: [56, 56, 28, 12, 12, 12]
  endless_wrist: true
  acceleration: [8, 8, 8, 15, 15, 15]
  rotor_inertia: [0.51, 0.51, 0.2, 0.064, 0.064, 0.064]
  gain_scale: [0.31, 0.27, 0.15, 0.36, 0.33, 0.32]
  paper_distance: 0.37
  home: [-0.3085, -1.2403, 1.7308, -2.0613, -1.5708, -0.3085]
  offsets: {upper_arm: 0.1198, forearm: 0.0275}
  radii: {base: 0.064, shoulder: 0.046, upper_arm: 0.033, elbow: 0.039, forearm: 0.027, wrist: 0.032}
  capsules_mm:
    {base: [-151, 30, 52], shoulder: [44, 153, 51], upper_arm: [-191, -32, 48, 120],
     elbow: [42, 148, 46], forearm: [-193, -34, 35, 28], wrist_1: [-118, -22, 34],
     wrist_2: [-114, -35, 37], wrist_3: [-102, -20, 40], foot: [-352, -252, 171]}
  meshes:
    {joints: ur3, tubes: ur3, upper_arm: 0.1198, forearm: 0.0275,
     wrists: ["0 0 -0.085", "0 0 -0.083", "0 -0.002 -0.082"]}
  links:
    shoulder: 2  0 0 -0.02  0.00809317 0.00809317 0.005625 0 0 0
    upper_arm: 3.42  -0.11365 0 0.1157  0.00961875 0.02172849 0.02172849 0 0 0
    forearm: 1.26  -0.16325 0 0.0238  0.00354375 0.00654681 0.00654681 0 0 0
    wrist_1: 0.8  0 -0.01 0  0.00161064 0.00161064 0.00225 0 0 0
    wrist_2: 0.8  0 0.01 0  0.00157217 0.00157217 0.00225 0 0 0
    wrist_3: 0.35  0 0 -0.02  0.00013627 0.00013627 0.0001792 0 0 0

ur5:
  dh: {d1: 0.089159, a2: -0.425, a3: -0.39225, d4: 0.10915, d5: 0.09465, d6: 0.0823}
  speed_deg_s: [180, 180, 180, 180, 180, 180]
  torque_nm: [150, 150, 150, 28, 28, 28]
  endless_wrist: false
  acceleration: [8, 8, 8, 15, 15, 15]
  rotor_inertia: [1.9, 1.9, 1.9, 0.2, 0.2, 0.2]
  gain_scale: [1, 1, 1, 1, 1, 1]
  paper_distance: 0.5
  home: [-0.2201, -1.3995, 2.0124, -2.1837, -1.5708, -0.2201]
  offsets: {upper_arm: 0.13585, forearm: 0.0165}
  radii: {base: 0.075, shoulder: 0.06, upper_arm: 0.043, elbow: 0.06, forearm: 0.038, wrist: 0.039}
  capsules_mm:
    {base: [-79, 37, 67], shoulder: [56, 177, 66], upper_arm: [-374, -38, 61, 135],
     elbow: [42, 163, 72], forearm: [-366, -49, 42, 15], wrist_1: [-132, -25, 41],
     wrist_2: [-131, -36, 42], wrist_3: [-113, -20, 45], foot: [-289, -189, 161]}
  meshes:
    {joints: ur5, tubes: ur5, upper_arm: 0.13585, forearm: 0.0165,
     wrists: ["0 0 -0.093", "0 0 -0.095", "0 0 -0.0818"]}
  links:
    shoulder: 3.7  0 -0.00193 -0.02561  0.01497236 0.01497236 0.01040625 0 0 0
    upper_arm: 8.393  -0.2125 0 0.11336  0.0151074 0.13388584 0.13388584 0 0 0
    forearm: 2.33  -0.24225 0 0.0265  0.004095 0.0312168 0.0312168 0 0 0
    wrist_1: 1.219  0 -0.01634 -0.0018  0.00201389 0.00201389 0.0021942 0 0 0
    wrist_2: 1.219  0 0.01634 -0.0018  0.00183104 0.00183104 0.0021942 0 0 0
    wrist_3: 0.1879  0 0 -0.001159  0.00008062 0.00008062 0.00013212 0 0 0

ur10:
  dh: {d1: 0.1273, a2: -0.612, a3: -0.5723, d4: 0.163941, d5: 0.1157, d6: 0.0922}
  speed_deg_s: [120, 120, 180, 180, 180, 180]
  torque_nm: [330, 330, 150, 56, 56, 56]
  endless_wrist: false
  acceleration: [6, 6, 8, 15, 15, 15]
  rotor_inertia: [5.5, 5.5, 1.9, 0.51, 0.51, 0.51]
  gain_scale: [3.1, 3, 1.7, 2.5, 2.5, 2.6]
  paper_distance: 0.7
  home: [-0.2364, -1.2773, 2.1036, -2.3972, -1.5708, -0.2364]
  offsets: {upper_arm: 0.176, forearm: 0.049}
  radii: {base: 0.075, shoulder: 0.075, upper_arm: 0.054, elbow: 0.06, forearm: 0.043, wrist: 0.046}
  capsules_mm:
    {base: [-110, 23, 99], shoulder: [96, 228, 84], upper_arm: [-483, -45, 78, 176],
     elbow: [48, 173, 97], forearm: [-549, -98, 47, 48], wrist_1: [-152, -30, 49],
     wrist_2: [-153, -25, 49], wrist_3: [-133, -23, 48]}
  meshes:
    {joints: ur10, tubes: ur10, upper_arm: 0.220941, forearm: 0.049042,
     wrists: ["0 0 -0.1149", "0 0 -0.1158", "0 0.001 -0.0922"]}
  links:
    shoulder: 7.1  0.021 -0.027 0  0.03408 0.02156 0.03529 0.00425 0.00002 -0.00008
    upper_arm: 12.7  -0.232 0 0.158  0.02814 0.77068 0.76943 0.00005 -0.01561 0.00002
    forearm: 4.27  -0.3323 0 0.068  0.01014 0.30928 0.30646 0.00008 0.00916 0
    wrist_1: 2  0 -0.018 0.007  0.00296 0.00258 0.00222 0 -0.00001 0.00024
    wrist_2: 2  0 0.018 -0.007  0.00296 0.00258 0.00222 0 0.00001 0.00024
    wrist_3: 0.365  0 0 -0.026  0.0004 0.00041 0.00034 0 0 0

ur3e:
  dh: {d1: 0.15185, a2: -0.24355, a3: -0.2132, d4: 0.13105, d5: 0.08535, d6: 0.0921}
  speed_deg_s: [180, 180, 180, 360, 360, 360]
  torque_nm: [54, 54, 28, 9, 9, 9]
  endless_wrist: true
  acceleration: [8, 8, 8, 15, 15, 15]
  rotor_inertia: [0.48, 0.48, 0.2, 0.044, 0.044, 0.044]
  gain_scale: [0.3, 0.27, 0.15, 0.25, 0.23, 0.22]
  paper_distance: 0.375
  home: [-0.357, -1.2637, 1.7093, -2.0165, -1.5708, -0.357]
  offsets: {upper_arm: 0.12, forearm: 0.027}
  radii: {base: 0.064, shoulder: 0.047, upper_arm: 0.043, elbow: 0.039, forearm: 0.035, wrist: 0.032}
  capsules_mm:
    {base: [-151, 9, 66], shoulder: [66, 156, 51], upper_arm: [-199, -28, 48, 120],
     elbow: [49, 154, 43], forearm: [-186, -27, 37, 27], wrist_1: [-137, -24, 35],
     wrist_2: [-113, -33, 35], wrist_3: [-111, -21, 39]}
  meshes:
    {joints: ur3e, tubes: ur3e, upper_arm: 0.12, forearm: 0.027,
     wrists: ["0 0 -0.104", "0 0 -0.08535", "0 0 -0.0921"]}
  links:
    shoulder: 1.98  0 0 -0.02  0.0027657 0.0025626 0.0021501 0.0000149 0.0000096 -0.0001873
    upper_arm: 3.4445  -0.11355 0 0.1157  0.0042623 0.0460284 0.0448947 -0.0000409 -0.001496 -0.0000129
    forearm: 1.437  -0.1632 0 0.0238  0.0010511 0.0113396 0.0110895 0 -0.0000331 0.0000022
    wrist_1: 0.871  0 -0.01 0  0.0008174 0.0005497 0.0006844 -0.0000021 -0.0000005 -0.0000617
    wrist_2: 0.805  0 0.01 0  0.0006059 0.0003831 0.0005837 -0.0000006 0.0000006 0.0000271
    wrist_3: 0.261  0 0 -0.02  0.000108 0.0001086 0.0001371 -0.0000001 -0.0000001 -0.0000002

ur5e: &ur5e
  dh: {d1: 0.1625, a2: -0.425, a3: -0.3922, d4: 0.1333, d5: 0.0997, d6: 0.0996}
  speed_deg_s: [180, 180, 180, 180, 180, 180]
  torque_nm: [150, 150, 150, 28, 28, 28]
  endless_wrist: false
  acceleration: [8, 8, 8, 15, 15, 15]
  rotor_inertia: [1.9, 1.9, 1.9, 0.2, 0.2, 0.2]
  gain_scale: [1, 1, 1, 1, 1, 1]
  paper_distance: 0.5
  home: [-0.2699, -1.3264, 2.1044, -2.3488, -1.5708, -0.2699]
  offsets: {upper_arm: 0.138, forearm: 0.007}
  radii: {base: 0.075, shoulder: 0.06, upper_arm: 0.05, elbow: 0.06, forearm: 0.049, wrist: 0.039}
  capsules_mm:
    {base: [-154, 18, 78], shoulder: [70, 186, 63], upper_arm: [-385, -31, 60, 138],
     elbow: [27, 174, 68], forearm: [-343, -47, 52, 7], wrist_1: [-164, -30, 42],
     wrist_2: [-135, -34, 43], wrist_3: [-135, -23, 46]}
  meshes:
    {joints: ur5e, tubes: ur5e, upper_arm: 0.138, forearm: 0.007,
     wrists: ["0 0 -0.127", "0 0 -0.0997", "0 -0.0005 -0.0989"]}
  links:
    shoulder: 3.761  0 -0.00193 -0.02561  0.0070021 0.00657286 0.00648091 0.00001053 0.00000073 -0.00049994
    upper_arm: 8.058  -0.2125 0 0.11336  0.01505885 0.33388086 0.33247207 -0.000054 0.00000563 -0.00000181
    forearm: 2.846  -0.2422 0 0.0265  0.00399632 0.07879254 0.0784851 -0.00001365 0.00137272 -0.0000066
    wrist_1: 1.37  0 -0.01634 -0.0018  0.00165491 0.00126279 0.00135962 0.00000438 -0.00000282 -0.00010157
    wrist_2: 1.3  0 0.01634 -0.0018  0.00135617 0.00096614 0.00127827 0.00000444 0.00000274 0.00005048
    wrist_3: 0.365  0 0 -0.001159  0.00018694 0.00018908 0.00025756 0.00000006 -0.00000017 -0.00000092

ur7e: *ur5e

ur10e: &ur10e
  dh: {d1: 0.1807, a2: -0.6127, a3: -0.57155, d4: 0.17415, d5: 0.11985, d6: 0.11655}
  speed_deg_s: [120, 120, 180, 180, 180, 180]
  torque_nm: [330, 330, 150, 54, 54, 54]
  endless_wrist: false
  acceleration: [6, 6, 8, 15, 15, 15]
  rotor_inertia: [5.5, 5.5, 1.9, 0.48, 0.48, 0.48]
  gain_scale: [3.2, 3, 1.7, 2.4, 2.4, 2.4]
  paper_distance: 0.7
  home: [-0.2514, -1.2415, 2.1309, -2.4602, -1.5708, -0.2514]
  offsets: {upper_arm: 0.1762, forearm: 0.0393}
  radii: {base: 0.095, shoulder: 0.076, upper_arm: 0.069, elbow: 0.06, forearm: 0.053, wrist: 0.047}
  capsules_mm:
    {base: [-173, 30, 97], shoulder: [88, 235, 82], upper_arm: [-526, -35, 77, 176],
     elbow: [73, 209, 70], forearm: [-513, -43, 62, 41], wrist_1: [-175, -32, 50],
     wrist_2: [-164, -36, 49], wrist_3: [-152, -30, 54]}
  meshes:
    {joints: ur10e, tubes: ur10e, upper_arm: 0.1762, forearm: 0.0393,
     wrists: ["0 0 -0.135", "0 0 -0.12", "0 -0.0005 -0.1168"]}
  links:
    shoulder: 7.369  0.021 -0.027 0  0.03408 0.02156 0.03529 0.00425 0.00002 -0.00008
    upper_arm: 13.051  -0.2327 0 0.158  0.02814 0.77068 0.76943 0.00005 -0.01561 0.00002
    forearm: 3.989  -0.33155 0 0.068  0.01014 0.30928 0.30646 0.00008 0.00916 0
    wrist_1: 2.1  0 -0.018 0.007  0.00296 0.00258 0.00222 0 -0.00001 0.00024
    wrist_2: 1.98  0 0.018 -0.007  0.00296 0.00258 0.00222 0 0.00001 0.00024
    wrist_3: 0.615  0 0 -0.026  0.0004 0.00041 0.00034 0 0 0

ur12e: *ur10e

ur16e:
  dh: {d1: 0.1807, a2: -0.4784, a3: -0.36, d4: 0.17415, d5: 0.11985, d6: 0.11655}
  speed_deg_s: [120, 120, 180, 180, 180, 180]
  torque_nm: [330, 330, 150, 54, 54, 54]
  endless_wrist: false
  acceleration: [6, 6, 8, 15, 15, 15]
  rotor_inertia: [5.5, 5.5, 1.9, 0.48, 0.48, 0.48]
  gain_scale: [2.9, 2.6, 1.2, 2.4, 2.4, 2.4]
  paper_distance: 0.6
  home: [-0.2945, -1.0656, 1.9691, -2.4743, -1.5708, -0.2945]
  offsets: {upper_arm: 0.176, forearm: 0.04}
  radii: {base: 0.095, shoulder: 0.076, upper_arm: 0.07, elbow: 0.06, forearm: 0.054, wrist: 0.047}
  capsules_mm:
    {base: [-173, 30, 97], shoulder: [82, 242, 80], upper_arm: [-398, -34, 78, 176],
     elbow: [72, 213, 67], forearm: [-301, -38, 63, 43], wrist_1: [-180, -31, 50],
     wrist_2: [-162, -37, 49], wrist_3: [-152, -31, 54]}
  meshes:
    {joints: ur10e, tubes: ur16e, upper_arm: 0.176, forearm: 0.04,
     wrists: ["0 0 -0.135", "0 0 -0.12", "0 -0.0005 -0.1168"]}
  links:
    shoulder: 7.369  0 -0.03 -0.016  0.03351 0.021 0.03374 0.00001 0.00002 -0.00374
    upper_arm: 10.45  -0.1764 0 0.16  0.02796 0.47558 0.47635 -0.0001 -0.0072 0.00003
    forearm: 4.321  -0.166 0 0.065  0.01091 0.1206 0.11714 0.00006 0.01012 0.00001
    wrist_1: 2.18  0 -0.011 -0.009  0.00609 0.00579 0.00245 0 -0.00001 -0.00083
    wrist_2: 2.033  0 0.012 -0.018  0.00389 0.00363 0.00219 0 0.00001 0.00045
    wrist_3: 0.907  0 0 -0.044  0.00117 0.00118 0.00084 0 0 0

ur8long:
  dh: {d1: 0.2186, a2: -0.8989, a3: -0.7149, d4: 0.1824, d5: 0.1361, d6: 0.1434}
  speed_deg_s: [180, 180, 240, 300, 300, 300]
  torque_nm: [433, 433, 204, 70, 70, 70]
  endless_wrist: false
  acceleration: [5, 5, 8, 15, 15, 15]
  rotor_inertia: [7.9, 7.9, 2.9, 0.68, 0.68, 0.68]
  gain_scale: [6.1, 6.3, 2.8, 3.4, 3.4, 3.4]
  paper_distance: 0.95
  home: [-0.1932, -1.0144, 2.1188, -2.6751, -1.5708, -0.1932]
  offsets: {upper_arm: 0.221, forearm: 0.046}
  radii: {base: 0.102, shoulder: 0.075, upper_arm: 0.062, elbow: 0.06, forearm: 0.05, wrist: 0.045}
  capsules_mm:
    {base: [-205, 2, 105], shoulder: [114, 225, 88], upper_arm: [-821, -54, 77, 221],
     elbow: [44, 225, 69], forearm: [-712, -32, 62, 46], wrist_1: [-84, -28, 49],
     wrist_2: [-144, -37, 49], wrist_3: [-159, -22, 52]}
  meshes:
    {joints: ur15, tubes: ur8long, upper_arm: 0.109, forearm: 0.134242,
     wrists: ["0 0 -0.0502", "0 0 -0.064", "0 0 -0.0715"]}
  links:
    shoulder: 9.9883  0.000024 -0.025304 -0.033309  0.051334 0.034263 0.047702 0.000016 0.000025 -0.008805
    upper_arm: 17.0738  -0.333471 -0.000074 0.19542  0.056709 2.44012 2.432744 0.000292 -0.054852 -0.000014
    forearm: 7.6393  -0.298798 0.000058 0.065663  0.022148 0.633274 0.625889 0.000052 0.019779 0.000003
    wrist_1: 2.089  0.000025 -0.016413 -0.019695  0.004339 0.003912 0.002548 -0.000001 0.000019 -0.000706
    wrist_2: 2.0869  0.000025 0.015886 -0.01996  0.004288 0.003927 0.002566 -0.000003 -0.000017 0.000716
    wrist_3: 1.0666  -0.000018 -0.000112 -0.053397  0.001406 0.001404 0.001002 -0.000003 0.00001 -0.000024

ur15:
  dh: {d1: 0.2186, a2: -0.6475, a3: -0.5164, d4: 0.1824, d5: 0.1361, d6: 0.1434}
  speed_deg_s: [180, 180, 240, 300, 300, 300]
  torque_nm: [433, 433, 204, 70, 70, 70]
  endless_wrist: false
  acceleration: [6, 6, 8, 15, 15, 15]
  rotor_inertia: [7.9, 7.9, 2.9, 0.68, 0.68, 0.68]
  gain_scale: [4.6, 4.3, 2, 3.4, 3.4, 3.4]
  paper_distance: 0.75
  home: [-0.2457, -1.0557, 2.0708, -2.5859, -1.5708, -0.2457]
  offsets: {upper_arm: 0.221, forearm: 0.046}
  radii: {base: 0.102, shoulder: 0.075, upper_arm: 0.061, elbow: 0.06, forearm: 0.051, wrist: 0.045}
  capsules_mm:
    {base: [-205, 2, 105], shoulder: [113, 226, 87], upper_arm: [-570, -52, 77, 221],
     elbow: [46, 221, 70], forearm: [-514, -39, 62, 46], wrist_1: [-84, -29, 49],
     wrist_2: [-144, -37, 49], wrist_3: [-159, -22, 52]}
  meshes:
    {joints: ur15, tubes: ur15, upper_arm: 0.1, forearm: 0.125,
     wrists: ["0 0 -0.0502", "0 0 -0.064", "0 0 -0.0715"]}
  links:
    shoulder: 9.9883  0.000024 -0.025304 -0.033309  0.051334 0.034263 0.047702 0.000016 0.000025 -0.008805
    upper_arm: 14.9255  -0.228491 -0.000083 0.192787  0.048202 1.188499 1.182771 0.000232 -0.032135 -0.000017
    forearm: 6.1015  -0.210929 0.000019 0.070552  0.018481 0.303502 0.296843 -0.000005 0.013601 0.000003
    wrist_1: 2.089  0.000025 -0.016413 -0.019695  0.004339 0.003912 0.002548 -0.000001 0.000019 -0.000706
    wrist_2: 2.0869  0.000025 0.015886 -0.01996  0.004288 0.003927 0.002566 -0.000003 -0.000017 0.000716
    wrist_3: 1.0666  -0.000018 -0.000112 -0.053397  0.001406 0.001404 0.001002 -0.000003 0.00001 -0.000024

ur18:
  dh: {d1: 0.2186, a2: -0.475, a3: -0.3389, d4: 0.1824, d5: 0.1361, d6: 0.1434}
  speed_deg_s: [180, 180, 240, 300, 300, 300]
  torque_nm: [433, 433, 204, 70, 70, 70]
  endless_wrist: false
  acceleration: [6, 6, 8, 15, 15, 15]
  rotor_inertia: [7.9, 7.9, 2.9, 0.68, 0.68, 0.68]
  gain_scale: [3.9, 3.4, 1.5, 3.4, 3.4, 3.4]
  paper_distance: 0.6
  home: [-0.3089, -1.0253, 2.0043, -2.5498, -1.5708, -0.3089]
  offsets: {upper_arm: 0.221, forearm: 0.046}
  radii: {base: 0.102, shoulder: 0.075, upper_arm: 0.06, elbow: 0.06, forearm: 0.052, wrist: 0.045}
  capsules_mm:
    {base: [-205, 2, 105], shoulder: [104, 230, 83], upper_arm: [-395, -48, 78, 220],
     elbow: [46, 222, 70], forearm: [-334, -39, 62, 46], wrist_1: [-89, -24, 48],
     wrist_2: [-144, -39, 49], wrist_3: [-159, -20, 52]}
  meshes:
    {joints: ur15, tubes: ur18, upper_arm: 0.109, forearm: 0.134242,
     wrists: ["0 0 -0.0502", "0 0 -0.064", "0 0 -0.0715"]}
  links:
    shoulder: 9.9883  0.000024 -0.025304 -0.033309  0.051334 0.034263 0.047702 0.000016 0.000025 -0.008805
    upper_arm: 14.2009  -0.166336 -0.000088 0.190204  0.045094 0.630805 0.625724 0.000179 -0.024705 -0.00002
    forearm: 5.52  -0.139248 0.000021 0.073101  0.016891 0.129732 0.123451 0 0.009081 0.000003
    wrist_1: 2.089  0.000025 -0.016413 -0.019695  0.004339 0.003912 0.002548 -0.000001 0.000019 -0.000706
    wrist_2: 2.0869  0.000025 0.015886 -0.01996  0.004288 0.003927 0.002566 -0.000003 -0.000017 0.000716
    wrist_3: 1.0666  -0.000018 -0.000112 -0.053397  0.001406 0.001404 0.001002 -0.000003 0.00001 -0.000024

ur20:
  dh: {d1: 0.2363, a2: -0.862, a3: -0.7287, d4: 0.201, d5: 0.1593, d6: 0.1543}
  speed_deg_s: [120, 120, 150, 210, 210, 210]
  torque_nm: [738, 738, 433, 107, 107, 107]
  endless_wrist: false
  acceleration: [5, 5, 8, 15, 15, 15]
  rotor_inertia: [16, 16, 7.9, 1.2, 1.2, 1.2]
  gain_scale: [10, 10, 5.6, 6.1, 6, 6]
  paper_distance: 0.95
  home: [-0.2132, -1.0677, 2.1319, -2.635, -1.5708, -0.2132]
  offsets: {upper_arm: 0.26, forearm: 0.043}
  radii: {base: 0.123, shoulder: 0.09, upper_arm: 0.083, elbow: 0.075, forearm: 0.064, wrist: 0.05}
  capsules_mm:
    {base: [-220, 3, 126], shoulder: [133, 193, 103], upper_arm: [-774, 4, 95, 260],
     elbow: [35, 261, 84], forearm: [-657, -47, 78, 44], wrist_1: [-161, -28, 53],
     wrist_2: [-166, -41, 55], wrist_3: [-174, -23, 57]}
  meshes:
    {joints: ur20, tubes: ur20, upper_arm: 0.26, forearm: 0.043,
     wrists: ["0 0 -0.0775", "0 0 -0.0749", "0 0 -0.07"]}
  links:
    shoulder: 16.343  0 -0.0062 -0.061  0.08866 0.08418 0.07632 0.00011 -0.00011 -0.0072
    upper_arm: 29.632  -0.3394 0 0.2098  0.1467 4.6659 4.6348 0.00019 -0.05163 0.00004
    forearm: 7.879  -0.4053 0 0.0604  0.02612 0.75763 0.75327 -0.00005 -0.02898 -0.00001
    wrist_1: 3.054  0 -0.0393 -0.0026  0.00555 0.00402 0.00537 0.00002 -0.00001 -0.00036
    wrist_2: 3.126  0 0.0379 -0.0024  0.00586 0.00427 0.00578 -0.00002 0.00001 0.00037
    wrist_3: 0.926  0 0 -0.0293  0.00092 0.00091 0.00117 0 0 0

ur30:
  dh: {d1: 0.2363, a2: -0.637, a3: -0.5037, d4: 0.201, d5: 0.1593, d6: 0.1543}
  speed_deg_s: [120, 120, 150, 210, 210, 210]
  torque_nm: [738, 738, 433, 107, 107, 107]
  endless_wrist: false
  acceleration: [6, 6, 8, 15, 15, 15]
  rotor_inertia: [16, 16, 7.9, 1.2, 1.2, 1.2]
  gain_scale: [8.1, 6.9, 4.2, 6.1, 6, 6]
  paper_distance: 0.75
  home: [-0.2713, -1.0577, 2.1078, -2.621, -1.5708, -0.2713]
  offsets: {upper_arm: 0.26, forearm: 0.043}
  radii: {base: 0.123, shoulder: 0.09, upper_arm: 0.075, elbow: 0.075, forearm: 0.057, wrist: 0.05}
  capsules_mm:
    {base: [-216, 3, 126], shoulder: [126, 204, 100], upper_arm: [-546, 3, 95, 259],
     elbow: [37, 262, 86], forearm: [-432, -52, 79, 43], wrist_1: [-160, -29, 54],
     wrist_2: [-166, -41, 55], wrist_3: [-174, -23, 57]}
  meshes:
    {joints: ur20, tubes: ur30, upper_arm: 0.26, forearm: 0.043,
     wrists: ["0 0 -0.0775", "0 0 -0.0749", "0 0 -0.07"]}
  links:
    shoulder: 16.343  -0.0001 -0.0069 -0.06  0.03351 0.021 0.03374 0.00001 0.00002 -0.00374
    upper_arm: 28.542  -0.2476 0 0.2103  0.02796 0.47558 0.47635 -0.0001 -0.0072 0.00003
    forearm: 7.156  -0.278 0 0.0629  0.01091 0.1206 0.11714 0.00006 0.01012 0.00001
    wrist_1: 3.054  0 -0.0353 -0.0048  0.00609 0.00579 0.00245 0 -0.00001 -0.00083
    wrist_2: 3.126  0 0.0341 -0.0046  0.00389 0.00363 0.00219 0 -0.00001 0.00045
    wrist_3: 0.926  0 0 -0.0293  0.00117 0.00118 0.00084 0 0 0
