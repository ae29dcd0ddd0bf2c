# Dempster's segment fractions, as tabulated in D. A. Winter, Biomechanics and Motor Control of
# Human Movement. `armdraw gait --segments FILE` overrides any of them.
#
#   mass                of the body's mass
#   centre_of_mass      of the segment's length, from its proximal end
#   radius_of_gyration  of the segment's length, about the centre of mass

foot:  # ankle to fifth metatarsal
  mass: 0.0145
  centre_of_mass: 0.5
  radius_of_gyration: 0.475
shank:  # knee to ankle
  mass: 0.0465
  centre_of_mass: 0.433
  radius_of_gyration: 0.302
thigh:  # hip to knee
  mass: 0.1
  centre_of_mass: 0.433
  radius_of_gyration: 0.323
