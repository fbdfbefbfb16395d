<?xml version="1.0"?>
<package format="3">
  <name>std_skills</name>
  <version>0.0.1</version>
  <description>What all skills share, wire-compatible with ROS4HRI's, for installs from wheels.</description>
  <maintainer email="maintainers@icu-head.invalid">The icu_head maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <member_of_group>rosidl_interface_packages</member_of_group>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
