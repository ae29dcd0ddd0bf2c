<?xml version="1.0"?>
<!-- The UR5 or UR5e with a pen and a sheet of paper. Links and joints are named as in ur_description. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro" name="$(arg robot)">
  <xacro:arg name="robot" default="ur5"/>
  <xacro:arg name="meshes" default="false"/>
  <xacro:arg name="pen_xyz" default="0 0 0.12"/>
  <xacro:arg name="pen_rpy" default="0 0 0"/>
  <xacro:arg name="pen_length" default="0.12"/>
  <xacro:arg name="paper_xyz" default="-0.5 0 0"/>
  <xacro:arg name="paper_rpy" default="0 0 -1.5707963267948966"/>
  <xacro:include filename="parts.xacro"/>

  <xacro:property name="robot" value="$(arg robot)"/>
  <xacro:property name="meshes" value="$(arg meshes)"/>
  <xacro:property name="pen" value="$(arg pen_length)"/>
  <xacro:property name="figures" value="${xacro.load_yaml(robot + '.yaml')}"/>
  <xacro:property name="dh" value="${figures.dh}"/>
  <xacro:property name="upper" value="${figures.upper_arm_offset}"/>
  <xacro:property name="fore" value="${figures.forearm_offset}"/>
  <xacro:property name="drawn" value="${str(meshes).lower() != 'true'}"/>

  <xacro:macro name="mesh" params="file xyz:='0 0 0' rpy:='0 0 0'">
    <xacro:unless value="${drawn}">
      <visual>
        <origin xyz="${xyz}" rpy="${rpy}"/>
        <geometry><mesh filename="package://ur_description/meshes/${robot}/visual/${file}.dae"/></geometry>
      </visual>
    </xacro:unless>
  </xacro:macro>

  <xacro:macro name="makers_inertia" params="link">
    <xacro:property name="body" value="${figures.links[link]}"/>
    <xacro:inertia mass="${body.mass}" xyz="${body.centre}"
      rpy="${body.turn[0] * pi / 2} ${body.turn[1] * pi / 2} ${body.turn[2] * pi / 2}"
      ixx="${body.tensor[0]}" iyy="${body.tensor[1]}" izz="${body.tensor[2]}"
      ixy="${body.tensor[3]}" ixz="${body.tensor[4]}" iyz="${body.tensor[5]}"/>
  </xacro:macro>

  <link name="world"/>
  <link name="base_link"/>
  <link name="base"/>
  <link name="base_link_inertia">
    <xacro:inertia mass="4.0" xyz="0 0 0" ixx="0.0044" iyy="0.0044" izz="0.0072"/>
    <xacro:mesh file="base" rpy="0 0 ${pi}"/>
    <xacro:tube along="z" start="0" end="0.016" radius="0.074" colour="aluminium"/>
    <xacro:tube along="z" start="0.016" end="${dh.d1 - 0.064}" radius="0.06" colour="aluminium"/>
  </link>
  <link name="shoulder_link">
    <xacro:makers_inertia link="shoulder"/>
    <xacro:mesh file="shoulder" rpy="0 0 ${pi}"/>
    <xacro:tube along="z" start="-0.064" end="0.052" radius="0.059" colour="grey"/>
    <xacro:tube along="z" start="0.052" end="0.068" radius="0.057" colour="blue"/>
    <xacro:tube along="y" start="-0.071" end="0" radius="0.058" colour="grey"/>
  </link>
  <link name="upper_arm_link">
    <xacro:makers_inertia link="upper_arm"/>
    <xacro:mesh file="upperarm" xyz="0 0 ${upper}" rpy="${pi / 2} 0 ${-pi / 2}"/>
    <xacro:tube along="z" start="0.072" end="${upper + 0.05}" radius="0.059" colour="grey"/>
    <xacro:tube along="z" start="${upper + 0.05}" end="${upper + 0.065}" radius="0.057" colour="blue"/>
    <xacro:tube along="x" start="0" end="${dh.a2}" z="${upper}" radius="0.043" colour="aluminium"/>
    <xacro:tube along="z" start="0.072" end="${upper + 0.05}" x="${dh.a2}" radius="0.059" colour="grey"/>
    <xacro:tube along="z" start="${upper + 0.05}" end="${upper + 0.065}" x="${dh.a2}" radius="0.057" colour="blue"/>
  </link>
  <link name="forearm_link">
    <xacro:makers_inertia link="forearm"/>
    <xacro:mesh file="forearm" xyz="0 0 ${fore}" rpy="${pi / 2} 0 ${-pi / 2}"/>
    <xacro:tube along="z" start="${fore - 0.04}" end="0.071" radius="0.055" colour="grey"/>
    <xacro:tube along="x" start="0" end="${dh.a3}" z="${fore}" radius="0.036" colour="aluminium"/>
    <xacro:tube along="z" start="${fore - 0.042}" end="${fore + 0.046}" x="${dh.a3}" radius="0.039" colour="grey"/>
    <xacro:tube along="z" start="${fore - 0.054}" end="${fore - 0.042}" x="${dh.a3}" radius="0.037" colour="blue"/>
  </link>
  <link name="wrist_1_link">
    <xacro:makers_inertia link="wrist_1"/>
    <xacro:mesh file="wrist1" xyz="${figures.wrist_mesh_xyz[0]}" rpy="${pi / 2} 0 0"/>
    <xacro:tube along="z" start="${fore + 0.047 - dh.d4}" end="0" radius="0.038" colour="grey"/>
    <xacro:tube along="y" start="-0.047" end="0.044" radius="0.039" colour="grey"/>
    <xacro:tube along="y" start="0.044" end="0.056" radius="0.037" colour="blue"/>
  </link>
  <link name="wrist_2_link">
    <xacro:makers_inertia link="wrist_2"/>
    <xacro:mesh file="wrist2" xyz="${figures.wrist_mesh_xyz[1]}"/>
    <xacro:tube along="z" start="${0.048 - dh.d5}" end="0" radius="0.038" colour="grey"/>
    <xacro:tube along="y" start="-0.044" end="0.047" radius="0.039" colour="grey"/>
    <xacro:tube along="y" start="-0.056" end="-0.044" radius="0.037" colour="blue"/>
  </link>
  <link name="wrist_3_link">
    <xacro:makers_inertia link="wrist_3"/>
    <xacro:mesh file="wrist3" xyz="${figures.wrist_mesh_xyz[2]}" rpy="${pi / 2} 0 0"/>
    <xacro:tube along="z" start="${0.048 - dh.d6}" end="-0.006" radius="0.038" colour="aluminium"/>
    <xacro:tube along="z" start="-0.006" end="0" radius="0.0315" colour="aluminium"/>
  </link>
  <link name="flange"/>
  <link name="tool0"/>
  <link name="pen_tip">
    <xacro:inertia mass="0.02" xyz="0 0 ${-pen / 2}"
      ixx="${0.02 * pen * pen / 12}" iyy="${0.02 * pen * pen / 12}" izz="4e-7"/>
    <xacro:tube along="z" start="${-pen}" end="${-0.75 * pen}" radius="0.011" colour="blue" drawn="${True}"/>
    <xacro:tube along="z" start="${-0.75 * pen}" end="-0.012" radius="0.006" colour="black" drawn="${True}"/>
    <xacro:tube along="z" start="-0.012" end="0" radius="0.0015" colour="black" drawn="${True}"/>
  </link>

  <xacro:fixed parent="world" child="base_link"/>
  <xacro:fixed parent="base_link" child="base" rpy="0 0 ${pi}"/>
  <xacro:fixed parent="base_link" child="base_link_inertia" rpy="0 0 ${pi}"/>
  <xacro:revolute name="shoulder_pan_joint" parent="base_link_inertia" child="shoulder_link"
    xyz="0 0 ${dh.d1}" effort="150"/>
  <xacro:revolute name="shoulder_lift_joint" parent="shoulder_link" child="upper_arm_link"
    xyz="0 0 0" roll="${pi / 2}" effort="150"/>
  <xacro:revolute name="elbow_joint" parent="upper_arm_link" child="forearm_link"
    xyz="${dh.a2} 0 0" turns="0.5" effort="150"/>
  <xacro:revolute name="wrist_1_joint" parent="forearm_link" child="wrist_1_link"
    xyz="${dh.a3} 0 ${dh.d4}" effort="28"/>
  <xacro:revolute name="wrist_2_joint" parent="wrist_1_link" child="wrist_2_link"
    xyz="0 ${-dh.d5} 0" roll="${pi / 2}" effort="28"/>
  <xacro:revolute name="wrist_3_joint" parent="wrist_2_link" child="wrist_3_link"
    xyz="0 ${dh.d6} 0" roll="${-pi / 2}" effort="28"/>
  <xacro:fixed parent="wrist_3_link" child="flange" rpy="0 ${-pi / 2} ${-pi / 2}"/>
  <xacro:fixed parent="flange" child="tool0" rpy="${pi / 2} 0 ${pi / 2}"/>
  <xacro:fixed parent="tool0" child="pen_tip" xyz="$(arg pen_xyz)" rpy="$(arg pen_rpy)"/>
  <xacro:paper xyz="$(arg paper_xyz)" rpy="$(arg paper_rpy)"/>

  <ros2_control name="${robot}" type="system">
    <hardware><plugin>mock_components/GenericSystem</plugin></hardware>
    <xacro:interfaces name="shoulder_pan_joint" start="${figures.home[0]}"/>
    <xacro:interfaces name="shoulder_lift_joint" start="${figures.home[1]}"/>
    <xacro:interfaces name="elbow_joint" start="${figures.home[2]}"/>
    <xacro:interfaces name="wrist_1_joint" start="${figures.home[3]}"/>
    <xacro:interfaces name="wrist_2_joint" start="${figures.home[4]}"/>
    <xacro:interfaces name="wrist_3_joint" start="${figures.home[5]}"/>
  </ros2_control>
</robot>
