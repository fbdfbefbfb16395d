cmake_minimum_required(VERSION 3.21)
project(hri_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME} msg/IdsList.msg msg/NormalizedRegionOfInterest2D.msg
  DEPENDENCIES std_msgs)
include(../../cmake/wheel_includes.cmake)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
