# The laws, and the loop that guards them: Eigen and Pinocchio, and no ROS.
find_package(pinocchio REQUIRED)
find_package(urdfdom REQUIRED)

add_library(laws STATIC adaptive.cpp dynamics.cpp effort_loop.cpp law.cpp physical_links.cpp
  position_guard.cpp stall_bridge.cpp)
set_target_properties(laws PROPERTIES POSITION_INDEPENDENT_CODE ON)
# To read Eigen's headers once. Pinocchio's are read beside them, on another core.
set_target_properties(laws PROPERTIES UNITY_BUILD ON)
set_source_files_properties(dynamics.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_features(laws PUBLIC cxx_std_17)
target_compile_options(laws PUBLIC -Wall -Wextra -Wpedantic -Wshadow -Wconversion)
target_include_directories(laws PUBLIC ..)
target_link_libraries(laws
  PUBLIC Eigen3::Eigen
  PRIVATE pinocchio::pinocchio_parsers urdfdom::urdfdom_model)
