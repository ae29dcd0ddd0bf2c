<!-- Loads a torque law, and the trajectory controller in front of it, into a running
     ur_robot_driver. Both stay inactive, so nothing moves until you switch to them. -->
<launch>
  <arg name="law" default="computed-torque">
    <choice value="pd-gravity"/>
    <choice value="computed-torque"/>
    <choice value="adaptive"/>
  </arg>
  <let name="config" value="$(find-pkg-share armdraw_ros2_controllers)/config"/>
  <node pkg="controller_manager" exec="spawner" output="screen"
        args="torque_law torque_trajectory_controller --inactive
              --param-file $(var config)/ur5e.yaml --param-file $(var config)/$(var law).yaml"/>
</launch>
