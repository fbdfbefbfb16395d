<?xml version="1.0"?>
<!-- Reachy Mini on a desk, with a serial neck in place of its parallel platform. The root is on the floor. -->
<robot name="reachy_mini" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:arg name="desk_height" default="0.75"/>
  <xacro:property name="desk" value="$(arg desk_height)"/>
  <xacro:include filename="parts.xacro"/>

  <link name="base_link">
    <xacro:rod radius="0.2" length="0.02" xyz="0 0 0.01" colour="slate"/>
    <xacro:rod radius="0.03" length="${desk}" xyz="0 0 ${desk / 2 - 0.01}" colour="slate"/>
    <xacro:rod radius="0.25" length="0.02" xyz="0 0 ${desk - 0.01}" colour="slate"/>
    <xacro:rod radius="0.063" length="0.02" xyz="0 0 ${desk + 0.01}" colour="black"/>
  </link>

  <!-- The body could reach 160 degrees, but the daemon swings it right round once the head passes 180. -->
  <link name="body_link">
    <xacro:rod radius="0.078" length="0.08" xyz="0 0 0.06" colour="white"/>
    <xacro:ball radius="0.078" xyz="0 0 0.098" colour="white"/>
    <xacro:ball radius="0.008" xyz="0.075 0 0.07" colour="slate"/>
  </link>
  <xacro:hinge name="body_yaw" parent="base_link" child="body_link" xyz="0 0 ${desk}" axis="0 0 1"
               lower="${radians(-120)}" upper="${radians(120)}" velocity="${radians(90)}"/>

  <!-- All three turn about the origin of the SDK's head frame. Each could go further alone, but
       the platform's six motors reach every combination of these ranges. -->
  <link name="neck_link"/>
  <xacro:hinge name="neck_pan" parent="body_link" child="neck_link" xyz="0 0 0.177" axis="0 0 1"
               lower="${radians(-45)}" upper="${radians(45)}" velocity="${radians(150)}"/>
  <link name="neck_tilt_link"/>
  <xacro:hinge name="neck_tilt" parent="neck_link" child="neck_tilt_link" axis="0 1 0"
               lower="${radians(-32)}" upper="${radians(28)}" velocity="${radians(150)}"/>
  <link name="head_link">
    <xacro:rod radius="0.046" length="0.06" xyz="-0.004 0 0.048" rpy="${pi / 2} 0 0" colour="white"/>
    <xacro:ball radius="0.046" xyz="-0.004 0.03 0.048" colour="white"/>
    <xacro:ball radius="0.046" xyz="-0.004 -0.03 0.048" colour="white"/>
    <xacro:rod radius="0.019" length="0.014" xyz="0.039 0.032 0.051" rpy="0 ${pi / 2} 0" colour="black"/>
    <xacro:rod radius="0.019" length="0.014" xyz="0.039 -0.032 0.051" rpy="0 ${pi / 2} 0" colour="black"/>
    <xacro:ball radius="0.005" xyz="0.041 0 0.051" colour="black"/>
  </link>
  <xacro:hinge name="neck_roll" parent="neck_tilt_link" child="head_link" axis="1 0 0"
               lower="${radians(-12)}" upper="${radians(12)}" velocity="${radians(150)}"/>

  <!-- Their angles are the SDK's: 0 is upright, and the right one falls outward as its angle falls. -->
  <xacro:macro name="antenna" params="side y">
    <link name="${side}_antenna_link">
      <xacro:stroke radius="0.002" colour="black" y="${y}" points="${[[0, 0, 0], [-0.002, 0.01, 0.165]]}"/>
      <xacro:ball radius="0.01" colour="black"/>
    </link>
    <xacro:hinge name="${side}_antenna" parent="head_link" child="${side}_antenna_link"
                 xyz="-0.037 ${y * 0.052} 0.072" axis="-0.861 ${y * 0.497} 0.105"
                 lower="${min(0, y * 3.05)}" upper="${max(0, y * 3.05)}" velocity="6"/>
  </xacro:macro>
  <xacro:antenna side="right" y="-1"/>
  <xacro:antenna side="left" y="1"/>

  <link name="camera_link"/>
  <xacro:weld name="camera_mount" parent="head_link" child="camera_link" xyz="0.0437 0 0.0512"/>
  <link name="camera_optical_frame"/>
  <xacro:weld name="camera_optical" parent="camera_link" child="camera_optical_frame"
              rpy="${-pi / 2} 0 ${-pi / 2}"/>
</robot>
