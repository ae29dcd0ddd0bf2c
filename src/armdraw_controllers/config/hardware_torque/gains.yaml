# Each plugin's gains over the network, where a torque acts some milliseconds late. They replace
# those of config/controllers/, key by key. They were tried on the simulated plant only.
# They are a UR5e's, and are scaled to another UR as those are.
pd-gravity:
  kp: [3000, 4000, 2500, 300, 300, 250]
  kd: [150, 180, 120, 11, 11, 10]
computed-torque:
  kp: 1200
  kd: 55
adaptive:
  slope: 15
  kd: [130, 150, 100, 8, 8, 8]
  link_rate: 5
  payload_rate: 20
  viscous_rate: [200, 200, 200, 20, 20, 20]
  coulomb_rate: [100, 100, 100, 10, 10, 10]
  coulomb_speed: 0.05
  max_extra_mass: 2
  max_friction: [3, 3, 3, 0.5, 0.5, 0.5]
