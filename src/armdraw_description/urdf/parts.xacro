<?xml version="1.0"?>
<!-- What every arm's description is built from. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:arg name="paper_width" default="0.297"/>
  <xacro:arg name="paper_height" default="0.21"/>

  <material name="aluminium"><color rgba="0.78 0.79 0.8 1"/></material>
  <material name="grey"><color rgba="0.36 0.38 0.4 1"/></material>
  <material name="blue"><color rgba="0.49 0.68 0.82 1"/></material>
  <material name="black"><color rgba="0.1 0.1 0.12 1"/></material>
  <material name="white"><color rgba="1 1 0.98 1"/></material>

  <xacro:property name="drawn" value="${True}"/>

  <!-- A cylinder from `start` to `end` along one axis of its link, through (x, y, z). -->
  <xacro:macro name="tube" params="along start end radius colour x:=0 y:=0 z:=0 drawn:=^">
    <xacro:property name="middle" value="${(start + end) / 2}"/>
    <xacro:property name="shape">
      <origin
        xyz="${middle if along == 'x' else x} ${middle if along == 'y' else y} ${middle if along == 'z' else z}"
        rpy="${pi / 2 if along == 'y' else 0} ${pi / 2 if along == 'x' else 0} 0"/>
      <geometry><cylinder radius="${radius}" length="${fabs(end - start)}"/></geometry>
    </xacro:property>
    <xacro:if value="${drawn}">
      <visual><xacro:insert_block name="shape"/><material name="${colour}"/></visual>
    </xacro:if>
    <collision><xacro:insert_block name="shape"/></collision>
  </xacro:macro>

  <xacro:macro name="inertia" params="mass xyz ixx iyy izz ixy:=0 ixz:=0 iyz:=0 rpy:='0 0 0'">
    <inertial>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <mass value="${mass}"/>
      <inertia ixx="${ixx}" iyy="${iyy}" izz="${izz}" ixy="${ixy}" ixz="${ixz}" iyz="${iyz}"/>
    </inertial>
  </xacro:macro>

  <xacro:macro name="fixed" params="parent child xyz:='0 0 0' rpy:='0 0 0'">
    <joint name="${parent}-${child}" type="fixed">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="${xyz}" rpy="${rpy}"/>
    </joint>
  </xacro:macro>

  <!-- URDF demands an effort limit, so a joint without one gets a figure that nothing reaches.
       The speed is in degrees a second. -->
  <xacro:macro name="revolute" params="name parent child xyz roll:=0 turns:=1 speed:=180 effort:=1e9 damping:=0">
    <joint name="${name}" type="revolute">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="${xyz}" rpy="${roll} 0 0"/>
      <axis xyz="0 0 1"/>
      <limit lower="${-2 * pi * turns}" upper="${2 * pi * turns}" velocity="${radians(speed)}" effort="${effort}"/>
      <dynamics damping="${damping}" friction="0"/>
    </joint>
  </xacro:macro>

  <xacro:macro name="interfaces" params="name start:=0">
    <joint name="${name}">
      <command_interface name="position"/>
      <command_interface name="velocity"/>
      <command_interface name="effort"/>
      <state_interface name="position"><param name="initial_value">${start}</param></state_interface>
      <state_interface name="velocity"/>
      <state_interface name="effort"/>
    </joint>
  </xacro:macro>

  <!-- The frame is at the centre of the sheet's face, with z out of it. -->
  <xacro:macro name="paper" params="xyz rpy">
    <link name="paper">
      <visual>
        <origin xyz="0 0 -0.001" rpy="0 0 0"/>
        <geometry><box size="$(arg paper_width) $(arg paper_height) 0.001"/></geometry>
        <material name="white"/>
      </visual>
    </link>
    <xacro:fixed parent="base" child="paper" xyz="${xyz}" rpy="${rpy}"/>
  </xacro:macro>

  <!-- The stand and the last two frames of an arm that moves in the x-z plane of `base`. -->
  <xacro:macro name="vertical_plane" params="last_link">
    <link name="world"/>
    <link name="base_link"/>
    <link name="base">
      <xacro:tube along="y" start="-0.02" end="0.05" radius="0.08" colour="grey"/>
    </link>
    <link name="tool0"/>
    <!-- This pen is massless. It has no collision shape, from which MuJoCo would infer a mass. -->
    <link name="pen_tip">
      <visual>
        <origin xyz="0 0 -0.05" rpy="0 0 0"/>
        <geometry><cylinder radius="0.005" length="0.1"/></geometry>
        <material name="black"/>
      </visual>
    </link>
    <xacro:fixed parent="world" child="base_link"/>
    <xacro:fixed parent="base_link" child="base"/>
    <xacro:fixed parent="${last_link}" child="tool0" xyz="1 0 0"/>
    <xacro:fixed parent="tool0" child="pen_tip" rpy="0 ${pi} 0"/>
  </xacro:macro>
</robot>
