# A two-link arm of your own:  armdraw draw batman --robot examples/two-link.yaml
convention: standard
base: {rpy: [90 deg, 0, 0]}  # It moves in a vertical plane, under gravity.
joints:
  - {a: 0.4, alpha: 0, d: 0, theta: q1, mass: 2.0}
  - {a: 0.3, alpha: 0, d: 0, theta: q2, mass: 1.5}
