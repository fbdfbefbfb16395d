cmake_minimum_required(VERSION 3.21)
project(interaction_skills)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_skills REQUIRED)
find_package(geometry_msgs REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME} action/LookAt.action
  DEPENDENCIES std_skills geometry_msgs)
include(../../cmake/wheel_includes.cmake)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
