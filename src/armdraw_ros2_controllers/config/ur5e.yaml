# A torque law on a UR5e under ur_robot_driver, with the stock trajectory controller in front.
# A second file, such as computed-torque.yaml, chooses the law and gives its gains.
# No physical robot has run this.
torque_law:
  ros__parameters:
    joints:
      - shoulder_pan_joint
      - shoulder_lift_joint
      - elbow_joint
      - wrist_1_joint
      - wrist_2_joint
      - wrist_3_joint
    model:
      rotor_inertia: [1.9, 1.9, 1.9, 0.2, 0.2, 0.2]  # assumed: the maker publishes none
    robot:
      adds_gravity: true
      speed_scaling_interface: speed_scaling/speed_scaling_factor
      program_running_interface: gpio/program_running
    limits:
      torque_nm: [60.0, 60.0, 45.0, 10.0, 10.0, 10.0]
      saturation_s: 0.1
      speed_rad_s: [1.5]
      error_rad: [0.02]

torque_trajectory_controller:
  ros__parameters:
    type: joint_trajectory_controller/JointTrajectoryController
    joints:
      - shoulder_pan_joint
      - shoulder_lift_joint
      - elbow_joint
      - wrist_1_joint
      - wrist_2_joint
      - wrist_3_joint
    command_joints:
      - torque_law/shoulder_pan_joint
      - torque_law/shoulder_lift_joint
      - torque_law/elbow_joint
      - torque_law/wrist_1_joint
      - torque_law/wrist_2_joint
      - torque_law/wrist_3_joint
    command_interfaces: [position, velocity, acceleration]
    state_interfaces: [position, velocity]
    speed_scaling:
      state_interface: speed_scaling/speed_scaling_factor
    constraints:
      goal_time: 1.0
      shoulder_pan_joint: {trajectory: 0.03, goal: 0.03}
      shoulder_lift_joint: {trajectory: 0.03, goal: 0.03}
      elbow_joint: {trajectory: 0.03, goal: 0.03}
      wrist_1_joint: {trajectory: 0.03, goal: 0.03}
      wrist_2_joint: {trajectory: 0.03, goal: 0.03}
      wrist_3_joint: {trajectory: 0.03, goal: 0.03}
