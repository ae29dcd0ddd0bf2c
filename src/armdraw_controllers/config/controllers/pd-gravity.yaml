# τ = Kp e + Kd ė + g(q), with the gains of pd.
# kp is in N m/rad and kd in N m s/rad: one number, or one for each joint.
# Every UR has the UR5's gains. Those named in `scaled` are multiplied by its gain_scale.
scaled: [kp, kd]
ur5:
  kp: [4000, 6000, 4000, 600, 600, 300]
  kd: [180, 220, 120, 15, 15, 10]
planar2:
  kp: [8000, 4000]
  kd: [300, 90]
pendulum:
  kp: 100
  kd: 20
# For an arm from a file. [factor, size] is a multiple of that size of the arm.
any:
  kp: [8000, inertia]
  kd: [110, inertia]
