"""Every name on the graph. They are relative, so a whole graph can run in a namespace."""

# The driver's, which the plant offers too.
JOINT_STATES = "joint_states"
ROBOT_DESCRIPTION = "robot_description"
SPEED_SCALING = "speed_scaling_state_broadcaster/speed_scaling"
ROBOT_MODE = "io_and_status_controller/robot_mode"
SAFETY_MODE = "io_and_status_controller/safety_mode"
PROGRAM_RUNNING = "io_and_status_controller/robot_program_running"
SET_SPEED_SLIDER = "io_and_status_controller/set_speed_slider"
ZERO_SENSOR = "io_and_status_controller/zero_ftsensor"
WRENCH = "force_torque_sensor_broadcaster/wrench"
TCP_POSE = "tcp_pose_broadcaster/pose"
SOFTWARE_VERSION = "ur_configuration_controller/get_robot_software_version"
LIST_CONTROLLERS = "controller_manager/list_controllers"
SWITCH_CONTROLLER = "controller_manager/switch_controller"
SET_MANAGER_PARAMETERS = "controller_manager/set_parameters"
TRAJECTORY_CONTROLLERS = ("scaled_joint_trajectory_controller", "joint_trajectory_controller")
PASSTHROUGH_CONTROLLER = "passthrough_trajectory_controller"
PASSTHROUGH_INTERFACE = "trajectory_passthrough/transfer_state"
FORWARD_POSITION_CONTROLLER = "forward_position_controller"
FORWARD_EFFORT_CONTROLLER = "forward_effort_controller"

# Ours.
DRAW = "draw"
FOLLOW_PEN_PATH = "follow_pen_path"
ARM = "arm"
PAUSE = "pause"
CONTINUE = "continue"
STOP = "stop"
TOUCH = "touch"
DRAW_STATUS = "draw_status"
PEN_PATH = "pen_path"
INK = "ink"
SCENE = "scene"
PATH_ERROR = "path_error"
REFERENCE = "joint_reference"
CONTROL_EFFORT = "control_effort"
ESTIMATES = "parameter_estimates"
HEARTBEAT = "heartbeat"
DIAGNOSTICS = "diagnostics"
ALARM = "alarm"
LOCKSTEP = "lockstep"
START_RUN = "start_run"
FINISH_RUN = "finish_run"

# The cell's world, whose z axis points up. A driver's description may not know the mounting.
LEVEL_FRAME = "level"

# The simulated arm's node. A simulation moves no arm of another name.
PLANT = "plant"
PEN_STATES = f"{PLANT}/pen_states"

# The torque node, which is also the controller under whose name it offers a trajectory action.
TORQUE_CONTROLLER = "torque_controller"
ENGAGE_TORQUE = f"{TORQUE_CONTROLLER}/engage"

# A C++ guard in the driver, which takes the forward position controller's place.
GUARDED_POSITION_CONTROLLER = "guarded_position_controller"

# A C++ torque law in the driver, and the trajectory controller that runs in front of it.
TORQUE_LAW = "torque_law"
TORQUE_LAW_STATUS = f"{TORQUE_LAW}/status"
TORQUE_TRAJECTORY_CONTROLLER = "torque_trajectory_controller"


def controller_service(step: str) -> str:
    """Name the manager's service that will ``load``, ``configure`` or ``unload`` a controller."""
    return f"controller_manager/{step}_controller"


def trajectory_action(controller: str) -> str:
    """Name a trajectory controller's action."""
    return f"{controller}/follow_joint_trajectory"


def commands_topic(controller: str) -> str:
    """Name a forward controller's input."""
    return f"{controller}/commands"
