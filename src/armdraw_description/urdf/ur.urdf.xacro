<?xml version="1.0"?>
<!-- Any UR of ur_family.yaml, with a pen and a sheet of paper. Links and joints are named as in ur_description. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:arg name="robot" default="ur5"/>
  <xacro:attribute name="name" value="$(arg robot)"/>
  <!-- armdraw_model has read the table already, and passes the row, which halves xacro's time. -->
  <xacro:arg name="figures" default="xacro.load_yaml('ur_family.yaml')[robot]"/>
  <xacro:arg name="meshes" default="false"/>
  <xacro:arg name="pen_xyz" default="0 0 0.12"/>
  <xacro:arg name="pen_rpy" default="0 0 0"/>
  <xacro:arg name="pen_length" default="0.12"/>
  <xacro:arg name="paper_xyz" default="usual"/>
  <xacro:arg name="paper_rpy" default="0 0 -1.5707963267948966"/>
  <xacro:include filename="parts.xacro"/>

  <xacro:property name="robot" value="$(arg robot)"/>
  <xacro:property name="meshes" value="$(arg meshes)"/>
  <xacro:property name="pen" value="$(arg pen_length)"/>
  <xacro:property name="figures" value="${xacro.dotify($(arg figures))}"/>
  <xacro:property name="dh" value="${figures.dh}"/>
  <xacro:property name="upper" value="${figures.offsets.upper_arm}"/>
  <xacro:property name="fore" value="${figures.offsets.forearm}"/>
  <xacro:property name="radii" value="${figures.radii}"/>
  <xacro:property name="shoulder" value="${radii.shoulder}"/>
  <xacro:property name="elbow" value="${radii.elbow}"/>
  <xacro:property name="wrist" value="${radii.wrist}"/>
  <xacro:property name="paper_xyz" value="$(arg paper_xyz)"/>
  <xacro:property name="usual_paper_xyz" value="${-figures.paper_distance} 0 0"/>
  <xacro:property name="drawn" value="${str(meshes).lower() != 'true'}"/>

  <xacro:macro name="mesh" params="file of:=joints xyz:='0 0 0' rpy:='0 0 0'">
    <xacro:unless value="${drawn}">
      <visual>
        <origin xyz="${xyz}" rpy="${rpy}"/>
        <geometry><mesh filename="package://ur_description/meshes/${figures.meshes[of]}/visual/${file}.dae"/></geometry>
      </visual>
    </xacro:unless>
  </xacro:macro>

  <xacro:macro name="makers_inertia" params="link">
    <xacro:property name="body" value="${figures.links[link].split()}"/>
    <xacro:inertia mass="${body[0]}" xyz="${body[1]} ${body[2]} ${body[3]}"
      ixx="${body[4]}" iyy="${body[5]}" izz="${body[6]}" ixy="${body[7]}" ixz="${body[8]}" iyz="${body[9]}"/>
  </xacro:macro>

  <!-- A joint's housing, from `start` to its blue cap, which lies one radius beyond `centre`. -->
  <xacro:macro name="housing" params="along start centre radius x:=0">
    <xacro:property name="outward" value="${radius if centre > start else -radius}"/>
    <xacro:tube along="${along}" x="${x}" radius="${radius}" colour="grey"
      start="${start}" end="${centre + 0.9 * outward}"/>
    <xacro:tube along="${along}" x="${x}" radius="${radius - 0.002}" colour="blue"
      start="${centre + 0.9 * outward}" end="${centre + 1.15 * outward}"/>
  </xacro:macro>

  <xacro:macro name="ur_joint" params="index name parent child xyz roll:=0 turns:=1">
    <xacro:revolute name="${name}" parent="${parent}" child="${child}" xyz="${xyz}" roll="${roll}"
      turns="${turns}" speed="${figures.speed_deg_s[index]}" effort="${figures.torque_nm[index]}"/>
  </xacro:macro>

  <link name="world"/>
  <link name="base_link"/>
  <link name="base"/>
  <link name="base_link_inertia">
    <xacro:inertia mass="4.0" xyz="0 0 0" ixx="0.0044" iyy="0.0044" izz="0.0072"/>
    <xacro:mesh file="base" rpy="0 0 ${pi}"/>
    <xacro:tube along="z" start="0" end="0.016" radius="${radii.base}" colour="aluminium"/>
    <xacro:tube along="z" start="0.016" end="${dh.d1 - 1.1 * shoulder}" radius="${shoulder}" colour="aluminium"/>
  </link>
  <link name="shoulder_link">
    <xacro:makers_inertia link="shoulder"/>
    <xacro:mesh file="shoulder" rpy="0 0 ${pi}"/>
    <xacro:housing along="z" start="${-1.1 * shoulder}" centre="0" radius="${shoulder}"/>
    <xacro:tube along="y" start="${1.1 * shoulder - upper}" end="0" radius="${shoulder - 0.001}" colour="grey"/>
  </link>
  <link name="upper_arm_link">
    <xacro:makers_inertia link="upper_arm"/>
    <xacro:mesh file="upperarm" of="tubes" xyz="0 0 ${figures.meshes.upper_arm}" rpy="${pi / 2} 0 ${-pi / 2}"/>
    <xacro:housing along="z" start="${upper - 1.08 * shoulder}" centre="${upper}" radius="${shoulder}"/>
    <xacro:tube along="x" start="0" end="${dh.a2}" z="${upper}" radius="${radii.upper_arm}" colour="aluminium"/>
    <xacro:housing along="z" start="${upper - 1.08 * elbow}" centre="${upper}" x="${dh.a2}" radius="${elbow}"/>
  </link>
  <link name="forearm_link">
    <xacro:makers_inertia link="forearm"/>
    <xacro:mesh file="forearm" of="tubes" xyz="0 0 ${figures.meshes.forearm}" rpy="${pi / 2} 0 ${-pi / 2}"/>
    <xacro:tube along="z" start="${fore - radii.forearm - 0.002}" end="${upper - 1.1 * elbow}" radius="${elbow - 0.002}" colour="grey"/>
    <xacro:tube along="x" start="0" end="${dh.a3}" z="${fore}" radius="${radii.forearm}" colour="aluminium"/>
    <xacro:housing along="z" start="${fore + 1.18 * wrist}" centre="${fore - 0.2 * wrist}" x="${dh.a3}" radius="${wrist}"/>
  </link>
  <link name="wrist_1_link">
    <xacro:makers_inertia link="wrist_1"/>
    <xacro:mesh file="wrist1" xyz="${figures.meshes.wrists[0]}" rpy="${pi / 2} 0 0"/>
    <xacro:tube along="z" start="${fore + 1.2 * wrist - dh.d4}" end="0" radius="${wrist - 0.001}" colour="grey"/>
    <xacro:housing along="y" start="${-1.2 * wrist}" centre="${0.2 * wrist}" radius="${wrist}"/>
  </link>
  <link name="wrist_2_link">
    <xacro:makers_inertia link="wrist_2"/>
    <xacro:mesh file="wrist2" xyz="${figures.meshes.wrists[1]}"/>
    <xacro:tube along="z" start="${1.22 * wrist - dh.d5}" end="0" radius="${wrist - 0.001}" colour="grey"/>
    <xacro:housing along="y" start="${1.2 * wrist}" centre="${-0.2 * wrist}" radius="${wrist}"/>
  </link>
  <link name="wrist_3_link">
    <xacro:makers_inertia link="wrist_3"/>
    <xacro:mesh file="wrist3" xyz="${figures.meshes.wrists[2]}" rpy="${pi / 2} 0 0"/>
    <xacro:tube along="z" start="${1.22 * wrist - dh.d6}" end="-0.006" radius="${wrist - 0.001}" colour="aluminium"/>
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
  <xacro:ur_joint index="0" name="shoulder_pan_joint" parent="base_link_inertia" child="shoulder_link"
    xyz="0 0 ${dh.d1}"/>
  <xacro:ur_joint index="1" name="shoulder_lift_joint" parent="shoulder_link" child="upper_arm_link"
    xyz="0 0 0" roll="${pi / 2}"/>
  <xacro:ur_joint index="2" name="elbow_joint" parent="upper_arm_link" child="forearm_link"
    xyz="${dh.a2} 0 0" turns="0.5"/>
  <xacro:ur_joint index="3" name="wrist_1_joint" parent="forearm_link" child="wrist_1_link"
    xyz="${dh.a3} 0 ${dh.d4}"/>
  <xacro:ur_joint index="4" name="wrist_2_joint" parent="wrist_1_link" child="wrist_2_link"
    xyz="0 ${-dh.d5} 0" roll="${pi / 2}"/>
  <!-- An endless wrist gets limits that nothing reaches: as a continuous joint, it would have two
       coordinates in Pinocchio. -->
  <xacro:ur_joint index="5" name="wrist_3_joint" parent="wrist_2_link" child="wrist_3_link"
    xyz="0 ${dh.d6} 0" roll="${-pi / 2}" turns="${1e6 if figures.endless_wrist else 1}"/>
  <xacro:fixed parent="wrist_3_link" child="flange" rpy="0 ${-pi / 2} ${-pi / 2}"/>
  <xacro:fixed parent="flange" child="tool0" rpy="${pi / 2} 0 ${pi / 2}"/>
  <xacro:fixed parent="tool0" child="pen_tip" xyz="$(arg pen_xyz)" rpy="$(arg pen_rpy)"/>
  <xacro:paper xyz="${usual_paper_xyz if paper_xyz == 'usual' else paper_xyz}" rpy="$(arg paper_rpy)"/>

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
