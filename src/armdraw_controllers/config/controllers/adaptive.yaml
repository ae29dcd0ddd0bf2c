# Slotine and Li's law. docs/controllers.md describes every key.
# Every UR has the UR5's gains. Those named in `scaled` are multiplied by its gain_scale.
scaled: [kd, viscous_rate, coulomb_rate]
ur5:
  slope: 40
  kd: [300, 300, 150, 20, 20, 10]
  link_rate: 20
  payload_rate: 200
  viscous_rate: [1000, 1000, 1000, 200, 200, 200]
  coulomb_rate: [500, 500, 500, 50, 50, 50]
planar2:
  slope: 40
  kd: [400, 120]
  link_size: 1
  link_rate: 20
  payload_rate: 50
  viscous_rate: 1000
  coulomb_rate: 1000
# For an arm from a file. [factor, size] is a multiple of that size of the arm.
any:
  slope: 40
  kd: [50, inertia]
  link_size: [1, length]
  link_rate: [5, mass]
  payload_rate: [50, mass]
  viscous_rate: [500, inertia]
  coulomb_rate: [200, inertia]
  max_extra_mass: [10, heft]
  max_friction: [10, heft]
