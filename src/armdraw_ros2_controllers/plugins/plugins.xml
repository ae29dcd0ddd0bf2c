<library path="armdraw_ros2_controllers">
  <class name="armdraw_ros2_controllers/PdController" type="armdraw::PdController"
         base_class_type="controller_interface::ChainableControllerInterface">
    <description>Proportional and derivative feedback on each joint.</description>
  </class>
  <class name="armdraw_ros2_controllers/PdGravityController" type="armdraw::PdGravityController"
         base_class_type="controller_interface::ChainableControllerInterface">
    <description>The same, and the torque that carries the arm's weight.</description>
  </class>
  <class name="armdraw_ros2_controllers/ComputedTorqueController" type="armdraw::ComputedTorqueController"
         base_class_type="controller_interface::ChainableControllerInterface">
    <description>Feedback linearisation by the inverse dynamics.</description>
  </class>
  <class name="armdraw_ros2_controllers/AdaptiveController" type="armdraw::AdaptiveController"
         base_class_type="controller_interface::ChainableControllerInterface">
    <description>Slotine and Li's law, which learns masses and friction.</description>
  </class>
  <class name="armdraw_ros2_controllers/GuardedPositionController" type="armdraw::GuardedPositionController"
         base_class_type="controller_interface::ControllerInterface">
    <description>Forwards joint positions, and releases an arm that is stopped or jogged.</description>
  </class>
</library>
