cmake_minimum_required(VERSION 3.20)
project(ur_dashboard_msgs)

include(../interfaces.cmake)
declare_interfaces()
