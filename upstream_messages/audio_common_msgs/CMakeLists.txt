cmake_minimum_required(VERSION 3.21)
project(audio_common_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME} msg/AudioData.msg msg/AudioInfo.msg)
include(../../cmake/wheel_includes.cmake)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
