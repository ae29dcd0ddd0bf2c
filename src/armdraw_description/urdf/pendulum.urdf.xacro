<?xml version="1.0"?>
<!-- A pendulum that obeys  theta1 q'' + theta2 q' + theta3 cos q = torque,  with q from the horizontal. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro" name="pendulum">
  <xacro:arg name="theta1" default="2"/>
  <xacro:arg name="theta2" default="0.5"/>
  <xacro:arg name="theta3" default="3"/>
  <xacro:arg name="paper_xyz" default="1 0 0"/>
  <xacro:arg name="paper_rpy" default="1.5707963267948966 0 0"/>
  <xacro:include filename="parts.xacro"/>

  <xacro:property name="theta1" value="$(arg theta1)"/>
  <xacro:property name="theta3" value="$(arg theta3)"/>
  <!--
    theta1 = own_inertia + mass offset^2  and  theta3 = mass g offset  leave the mass free. This one
    keeps at least half of theta1 for the body's own inertia, which must be positive.
  -->
  <xacro:property name="mass" value="${max(1.0, 2 * (theta3 / 9.81) ** 2 / theta1)}"/>
  <xacro:property name="offset" value="${theta3 / (9.81 * mass)}"/>
  <xacro:property name="own_inertia" value="${theta1 - mass * offset ** 2}"/>

  <xacro:vertical_plane last_link="rod_link"/>
  <link name="rod_link">
    <xacro:inertia mass="${mass}" xyz="${offset} 0 0"
      ixx="${own_inertia}" iyy="${own_inertia}" izz="${own_inertia}"/>
    <xacro:tube along="z" start="0.02" end="0.14" radius="0.05" colour="blue"/>
    <xacro:tube along="x" start="0" end="1" z="0.1" radius="0.02" colour="aluminium"/>
  </link>
  <xacro:revolute name="pivot_joint" parent="base" child="rod_link" xyz="0 0 0" roll="${pi / 2}"
    damping="$(arg theta2)"/>
  <xacro:paper xyz="$(arg paper_xyz)" rpy="$(arg paper_rpy)"/>

  <ros2_control name="pendulum" type="system">
    <hardware><plugin>mock_components/GenericSystem</plugin></hardware>
    <xacro:interfaces name="pivot_joint"/>
  </ros2_control>
</robot>
