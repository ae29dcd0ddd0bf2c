# The error obeys ë + Kd ė + Kp e = 0. kp is in 1/s² and kd in 1/s: one number, or one for each
# joint. kd = 2 √kp is critical damping. Every UR has the UR5's gains.
ur5: &ur5
  kp: 3600
  kd: 120
planar2: *ur5
any: *ur5  # an arm from a file
pendulum:
  kp: 100
  kd: 20
