# The listed arms have the law's own defaults. docs/controllers.md describes every key.
# For an arm from a file. [factor, size] is a multiple of that size of the arm.
any:
  damping: [150, touch]
  kp: 40000
  kd: 400
