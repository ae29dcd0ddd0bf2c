"""Sentences that several labs' pages share."""

TWO_LINK_ARM = (
    "The arm has two links and moves in a vertical plane, with x level from its shoulder and y up. "
    "Its joint angles are q = (q1, q2)."
)

PD = (
    "Each law works from the error e, the desired joint angles less the measured ones. The law pd "
    "applies the torque τ = Kp e + Kd ė, like a spring and a damper. The law pd-gravity adds g(q), "
    "the torque that holds the arm's weight."
)

COMPUTED_TORQUE = (
    "The law computed-torque asks for the desired acceleration plus Kp e + Kd ė, and uses a model "
    "of the arm to find the torque that gives it."
)

ADAPTIVE = (
    "The adaptive law keeps an estimate θ̂ of the unknown parameters θ, and applies the torque "
    "τ = Y θ̂ − K_D s. Here s = −(ė + Λ e) joins the error e and its rate into one signal, and Y, "
    "the regressor, is the torque that the motion needs for each unit of each parameter. The "
    "estimate changes at the rate −Γ Yᵀ s. K_D, Λ and Γ are gains."
)

JACOBIAN = (
    "The Jacobian J is the matrix that turns the joints' speeds into the velocity of the tip."
)

SINGULARITY = (
    "A singularity is a pose in which the tip cannot move in some direction, however the joints "
    "turn."
)
