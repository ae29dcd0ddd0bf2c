<?xml version="1.0"?>
<!--
  The textbook two-link arm, in the vertical x-z plane of `base`. Each link is 1 m and 1 kg, with
  0.1 kg m^2 about its middle. Angles rise from the horizontal; the second is relative to the first.
-->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro" name="planar2">
  <xacro:arg name="paper_xyz" default="1.2 0 0.4"/>
  <xacro:arg name="paper_rpy" default="1.5707963267948966 0 0"/>
  <xacro:include filename="parts.xacro"/>

  <xacro:macro name="bar" params="name z">
    <link name="${name}">
      <xacro:inertia mass="1" xyz="0.5 0 0" ixx="0.1" iyy="0.1" izz="0.1"/>
      <xacro:tube along="z" start="0.02" end="0.14" radius="0.05" colour="blue"/>
      <xacro:tube along="x" start="0" end="1" z="${z}" radius="0.02" colour="aluminium"/>
    </link>
  </xacro:macro>

  <xacro:vertical_plane last_link="forearm_link"/>
  <xacro:bar name="upper_arm_link" z="0.05"/>
  <xacro:bar name="forearm_link" z="0.1"/>
  <xacro:revolute name="shoulder_joint" parent="base" child="upper_arm_link" xyz="0 0 0" roll="${pi / 2}"/>
  <xacro:revolute name="elbow_joint" parent="upper_arm_link" child="forearm_link" xyz="1 0 0"/>
  <xacro:paper xyz="$(arg paper_xyz)" rpy="$(arg paper_rpy)"/>

  <ros2_control name="planar2" type="system">
    <hardware><plugin>mock_components/GenericSystem</plugin></hardware>
    <xacro:interfaces name="shoulder_joint"/>
    <xacro:interfaces name="elbow_joint"/>
  </ros2_control>
</robot>
