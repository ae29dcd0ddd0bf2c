cmake_minimum_required(VERSION 3.20)
project(control_msgs)

include(../interfaces.cmake)
declare_interfaces(builtin_interfaces std_msgs trajectory_msgs)
