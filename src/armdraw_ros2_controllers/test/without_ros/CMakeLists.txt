# What ./check builds: the laws, as a Python module and under a counter of allocations.
cmake_minimum_required(VERSION 3.20)
project(laws_without_ros LANGUAGES CXX)

add_subdirectory(../../laws laws)
target_compile_options(laws PUBLIC -Werror)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED)
pybind11_add_module(native_laws NO_EXTRAS bindings.cpp)
target_link_libraries(native_laws PRIVATE laws)

add_executable(count_allocations count_allocations.cpp)
target_link_libraries(count_allocations PRIVATE laws ${CMAKE_DL_LIBS})

# Only the laws need to be fast, and these two compile in half the time unoptimised.
set_source_files_properties(bindings.cpp count_allocations.cpp PROPERTIES COMPILE_OPTIONS -O0)
