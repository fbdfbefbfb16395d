<?xml version="1.0"?>
<!-- Bit's masses, guessed for a printed head. Gazebo drops a moving link that has none. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <!-- A solid ball welded to a link. Gazebo merges the two. -->
  <xacro:macro name="mass" params="link kg radius xyz:='0 0 0'">
    <xacro:property name="moment" value="${0.4 * kg * radius ** 2}"/>
    <link name="${link}_mass">
      <inertial>
        <mass value="${kg}"/>
        <inertia ixx="${moment}" iyy="${moment}" izz="${moment}" ixy="0" ixz="0" iyz="0"/>
      </inertial>
    </link>
    <xacro:weld name="${link}_mass_weld" parent="${link}" child="${link}_mass" xyz="${xyz}"/>
  </xacro:macro>

  <xacro:macro name="face_masses" params="side">
    <xacro:mass link="${side}_eye_gimbal" kg="0.02" radius="0.03"/>
    <xacro:mass link="${side}_eye" kg="0.03" radius="0.035"/>
    <xacro:mass link="${side}_lid_link" kg="0.01" radius="0.037"/>
    <xacro:mass link="${side}_brow_link" kg="0.01" radius="0.04"/>
    <xacro:mass link="${side}_whiskers_link" kg="0.01" radius="0.05"/>
    <xacro:mass link="${side}_ear_link" kg="0.02" radius="0.04" xyz="0 0 0.05"/>
  </xacro:macro>

  <xacro:mass link="base_link" kg="12" radius="0.4" xyz="0 0 0.35"/>
  <xacro:mass link="neck_link" kg="0.12" radius="0.03"/>
  <xacro:mass link="neck_tilt_link" kg="0.12" radius="0.03"/>
  <xacro:mass link="head_link" kg="0.7" radius="0.11" xyz="0 0 0.068"/>
  <xacro:face_masses side="left"/>
  <xacro:face_masses side="right"/>
</robot>
