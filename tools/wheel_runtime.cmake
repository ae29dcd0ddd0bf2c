# Included after project() when an interface package is built on the ROS wheels.

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)

# rclpy uses the C type support alone, and the C++ one takes longer to build than all the rest.
list(FILTER AMENT_EXTENSIONS_rosidl_generate_idl_interfaces EXCLUDE REGEX "^[a-z_]+_cpp:")

# The wheels name include folders that exist only on the machine that built them.
function(drop_missing_include_folders)
  get_directory_property(targets IMPORTED_TARGETS)
  foreach(target ${targets})
    get_property(folders TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
    list(FILTER folders EXCLUDE REGEX "^/opt/python/")
    set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${folders})
  endforeach()
endfunction()
cmake_language(DEFER CALL drop_missing_include_folders)
