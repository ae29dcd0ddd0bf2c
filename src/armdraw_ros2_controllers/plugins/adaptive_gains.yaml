# The gains of the adaptive controller. Gamma is the rate at which an estimate is learnt.
adaptive_gains:
  gains:
    slope:
      type: double_array
      default_value: [10.0]
      description: Lambda, 1/s, per joint.
    kd:
      type: double_array
      default_value: [5.0]
      description: K_D, N m s/rad, per joint.
    adapt:
      type: string
      default_value: all
      description: What is learnt. Every link and friction, the last link, or named_rates.
      validation: {one_of<>: [[all, payload, named]]}
    link_rate:
      type: double
      default_value: 1.0
      description: Gamma of each link's mass but the last.
      validation: {gt_eq<>: 0.0}
    payload_rate:
      type: double
      default_value: 1.0
      description: Gamma of the last link's mass.
      validation: {gt_eq<>: 0.0}
    link_size:
      type: double
      default_value: 0.2
      description: Scales Gamma from a link's mass to its moments, m.
      validation: {gt<>: 0.0}
    viscous_rate:
      type: double_array
      default_value: [1.0]
      description: Gamma of viscous friction, per joint.
    coulomb_rate:
      type: double_array
      default_value: [0.0]
      description: Gamma of Coulomb friction, per joint.
    coulomb_speed:
      type: double
      default_value: 0.002
      description: Rounds the step of Coulomb friction, rad/s.
      validation: {gt<>: 0.0}
    bounded:
      type: bool
      default_value: true
      description: Keep the estimates bounded and physical.
    max_extra_mass:
      type: double
      default_value: 10.0
      description: The bound on each link, kg.
      validation: {gt_eq<>: 0.0}
    max_friction:
      type: double_array
      default_value: [10.0]
      description: The bound on friction, N m and N m s/rad, per joint.
    named_rates:
      names:
        type: string_array
        default_value: []
        description: The estimates to learn, as JOINT/PARAMETER.
      values:
        type: double_array
        default_value: []
        description: Their Gammas.
        validation: {lower_element_bounds<>: 0.0}
    initial:
      names:
        type: string_array
        default_value: []
        description: The estimates that do not start at the nominal model, as JOINT/PARAMETER.
      values:
        type: double_array
        default_value: []
        description: Their first values.
