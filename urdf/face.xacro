<?xml version="1.0"?>
<!-- Bit's face. One servo moves both lids, one both brows, and one the whiskers and ears. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="face">
    <link name="head_link">
      <xacro:ball radius="0.112" xyz="0 0 0.068" colour="fur"/>
      <xacro:ball radius="0.066" xyz="0.012 0.052 0.042" colour="fur"/>
      <xacro:ball radius="0.066" xyz="0.012 -0.052 0.042" colour="fur"/>
      <xacro:ball radius="0.025" xyz="0.098 0.019 0.027" colour="cream"/>
      <xacro:ball radius="0.025" xyz="0.098 -0.019 0.027" colour="cream"/>
      <xacro:ball radius="0.019" xyz="0.092 0 0.008" colour="cream"/>
      <xacro:ball radius="0.0105" xyz="0.117 0 0.044" colour="pink"/>
      <xacro:ball radius="0.007" xyz="0.086 0 0.135" colour="teal"/>
    </link>
    <xacro:half side="left" y="1"/>
    <xacro:half side="right" y="-1"/>
  </xacro:macro>

  <xacro:macro name="half" params="side y">
    <xacro:property name="socket" value="0.082 ${y * 0.046} 0.08"/>

    <link name="${side}_eye_gimbal"/>
    <xacro:hinge name="${side}_eye_tilt" parent="head_link" child="${side}_eye_gimbal"
                 xyz="${socket}" axis="0 1 0" moves="${lively}"
                 lower="${radians(-30)}" upper="${radians(30)}" velocity="${radians(400)}"
                 follows="${'left_eye_tilt' if shared else ''}"/>
    <link name="${side}_eye">
      <xacro:ball radius="0.035" colour="white"/>
      <xacro:ball radius="0.031" xyz="0.005 0 0" colour="teal"/>
      <xacro:ball radius="0.0275" xyz="0.009 0 0" colour="black"/>
      <xacro:ball radius="0.0048" xyz="0.0308 0.007 0.008" colour="white"/>
    </link>
    <xacro:hinge name="${side}_eye_pan" parent="${side}_eye_gimbal" child="${side}_eye"
                 axis="0 0 1" moves="${lively}"
                 lower="${radians(-40)}" upper="${radians(40)}" velocity="${radians(400)}"
                 follows="${'left_eye_pan' if shared else ''}"/>

    <!-- A ball set off the eye's centre covers just a cap of it, as a lid does. -->
    <link name="${side}_lid_link">
      <xacro:ball radius="0.0372" xyz="-0.0065 0 0.0038" colour="dark_fur"/>
    </link>
    <xacro:hinge name="${side}_lid" parent="head_link" child="${side}_lid_link" xyz="${socket}"
                 axis="0 1 0" lower="-0.45" upper="2.1" velocity="45"
                 moves="${lively}" follows="left_lid"/>

    <!-- It pivots beyond its outer end, so it lifts as it rises and frowns as it falls. -->
    <link name="${side}_brow_link">
      <xacro:rod radius="0.0052" length="0.038" xyz="0.018 ${y * -0.042} 0.006"
                 rpy="${pi / 2} 0 ${y * 0.3}" colour="brown"/>
      <xacro:ball radius="0.0052" xyz="0.0236 ${y * -0.0602} 0.006" colour="brown"/>
      <xacro:ball radius="0.0052" xyz="0.0124 ${y * -0.0238} 0.006" colour="brown"/>
    </link>
    <xacro:hinge name="${side}_brow" parent="head_link" child="${side}_brow_link"
                 xyz="0.078 ${y * 0.09} 0.124" rpy="${y * -0.14} 0 0" axis="${-y} 0 0"
                 lower="-0.4" upper="0.45"
                 velocity="8" moves="${lively}" follows="left_brow"/>

    <link name="${side}_whiskers_link">
      <xacro:whisker y="${y}" fan="0.2"/>
      <xacro:whisker y="${y}" fan="0"/>
      <xacro:whisker y="${y}" fan="-0.2"/>
    </link>
    <xacro:hinge name="${side}_whiskers" parent="head_link" child="${side}_whiskers_link"
                 xyz="0.11 ${y * 0.022} 0.025" axis="${y} 0 0"
                 lower="-0.6" upper="0.3" velocity="8" moves="${lively}" follows="left_whiskers"/>

    <link name="${side}_ear_link">
      <xacro:block size="0.018 0.075 0.075" xyz="0 0 0.055" rpy="${pi / 4} 0 0" colour="fur"/>
      <xacro:block size="0.004 0.054 0.054" xyz="0.008 0 0.055" rpy="${pi / 4} 0 0" colour="pink"/>
    </link>
    <xacro:hinge name="${side}_ear" parent="head_link" child="${side}_ear_link"
                 xyz="0.012 ${y * 0.04} 0.108" rpy="${y * -0.52} 0 0" axis="${y} 0 0"
                 lower="-0.6" upper="0.3" velocity="8" moves="${lively}" follows="left_whiskers"/>
  </xacro:macro>

  <xacro:macro name="whisker" params="y fan">
    <xacro:rod radius="0.0013" length="0.1" xyz="0 ${y * 0.062 * cos(fan)} ${0.062 * sin(fan)}"
               rpy="${pi / 2 + y * fan} 0 0" colour="brown"/>
  </xacro:macro>
</robot>
