cmake_minimum_required(VERSION 3.20)
project(armdraw_ros2_controllers LANGUAGES C CXX)

# Unoptimised, Eigen is too slow for a real-time loop.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

foreach(package
    ament_cmake control_msgs controller_interface generate_parameter_library pluginlib
    realtime_tools std_msgs trajectory_msgs)
  find_package(${package} REQUIRED)
endforeach()

add_subdirectory(laws)

add_library(${PROJECT_NAME} SHARED
  plugins/controllers.cpp plugins/guarded_position_controller.cpp plugins/torque_controller.cpp)
set_target_properties(${PROJECT_NAME} PROPERTIES UNITY_BUILD ON)  # To read rclcpp's headers once.
foreach(parameters adaptive_gains controller feedback_gains)
  generate_parameter_library(${parameters} plugins/${parameters}.yaml)
  set_target_properties(${parameters} PROPERTIES SYSTEM ON)
  target_link_libraries(${PROJECT_NAME} PRIVATE ${parameters})
endforeach()
target_link_libraries(${PROJECT_NAME} PRIVATE
  laws controller_interface::controller_interface pluginlib::pluginlib
  realtime_tools::realtime_tools ${control_msgs_TARGETS} ${std_msgs_TARGETS}
  ${trajectory_msgs_TARGETS})
pluginlib_export_plugin_description_file(controller_interface plugins/plugins.xml)

add_library(armdraw_loopback SHARED loopback/bind_to_loopback.cpp)

install(TARGETS ${PROJECT_NAME} armdraw_loopback LIBRARY DESTINATION lib)
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME})

if(BUILD_TESTING)
  find_package(ament_cmake_gtest REQUIRED)
  find_package(controller_manager REQUIRED)
  ament_add_gtest(test_plugins test/test_plugins.cpp TIMEOUT 300)
  add_executable(time_update test/time_update.cpp)
  foreach(program test_plugins time_update)
    target_include_directories(${program} PRIVATE .)
    target_compile_options(${program} PRIVATE -O0)  # They compile faster, and the plugins stay fast.
    target_link_libraries(${program} controller_manager::controller_manager
      ${control_msgs_TARGETS} ${trajectory_msgs_TARGETS} ${CMAKE_DL_LIBS})
  endforeach()
  target_compile_definitions(test_plugins PRIVATE TEST_FOLDER="${PROJECT_SOURCE_DIR}/test")
  install(TARGETS time_update DESTINATION lib/${PROJECT_NAME})
endif()

ament_package()
