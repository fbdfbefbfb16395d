<?xml version="1.0"?>
<!-- The colours, shapes and joints that Bit is made of. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <material name="fur"><color rgba="0.96 0.62 0.26 1"/></material>
  <material name="dark_fur"><color rgba="0.85 0.48 0.17 1"/></material>
  <material name="cream"><color rgba="1 0.94 0.82 1"/></material>
  <material name="pink"><color rgba="0.96 0.56 0.58 1"/></material>
  <material name="brown"><color rgba="0.3 0.17 0.1 1"/></material>
  <material name="wine"><color rgba="0.55 0.16 0.2 1"/></material>
  <material name="white"><color rgba="1 1 1 1"/></material>
  <material name="teal"><color rgba="0.1 0.6 0.56 1"/></material>
  <material name="black"><color rgba="0.04 0.04 0.06 1"/></material>
  <material name="gold"><color rgba="0.98 0.8 0.2 1"/></material>
  <material name="slate"><color rgba="0.3 0.34 0.4 1"/></material>

  <xacro:macro name="ball" params="radius colour xyz:='0 0 0'">
    <visual>
      <origin xyz="${xyz}"/>
      <geometry><sphere radius="${radius}"/></geometry>
      <material name="${colour}"/>
    </visual>
  </xacro:macro>

  <xacro:macro name="rod" params="radius length colour xyz rpy:='0 0 0'">
    <visual>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <geometry><cylinder radius="${radius}" length="${length}"/></geometry>
      <material name="${colour}"/>
    </visual>
  </xacro:macro>

  <!-- A round line through some points, whose y is multiplied by `y` for the other side. -->
  <xacro:macro name="stroke" params="radius colour y points">
    <xacro:property name="a" value="${[points[0][0], y * points[0][1], points[0][2]]}"/>
    <xacro:ball radius="${radius}" xyz="${a[0]} ${a[1]} ${a[2]}" colour="${colour}"/>
    <xacro:if value="${len(points) > 1}">
      <xacro:property name="d" value="${[points[1][0] - a[0], y * points[1][1] - a[1], points[1][2] - a[2]]}"/>
      <xacro:rod radius="${radius}" length="${hypot(d[0], d[1], d[2])}" colour="${colour}"
                 xyz="${a[0] + d[0] / 2} ${a[1] + d[1] / 2} ${a[2] + d[2] / 2}"
                 rpy="0 ${atan2(hypot(d[0], d[1]), d[2])} ${atan2(d[1], d[0])}"/>
      <xacro:stroke radius="${radius}" colour="${colour}" y="${y}" points="${points[1:]}"/>
    </xacro:if>
  </xacro:macro>

  <xacro:macro name="block" params="size colour xyz rpy:='0 0 0'">
    <visual>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <geometry><box size="${size}"/></geometry>
      <material name="${colour}"/>
    </visual>
  </xacro:macro>

  <xacro:macro name="weld" params="name parent child xyz:='0 0 0' rpy:='0 0 0'">
    <joint name="${name}" type="fixed">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="${xyz}" rpy="${rpy}"/>
    </joint>
  </xacro:macro>

  <!-- A joint with a servo of its own, or linked to the joint that it follows. -->
  <xacro:macro name="hinge" params="name parent child axis lower upper velocity
                                    xyz:='0 0 0' rpy:='0 0 0' moves:=true follows:=''">
    <xacro:if value="${moves}">
      <joint name="${name}" type="revolute">
        <parent link="${parent}"/>
        <child link="${child}"/>
        <origin xyz="${xyz}" rpy="${rpy}"/>
        <axis xyz="${axis}"/>
        <limit lower="${lower}" upper="${upper}" velocity="${velocity}" effort="2"/>
        <xacro:if value="${follows not in ('', name)}"><mimic joint="${follows}"/></xacro:if>
      </joint>
    </xacro:if>
    <xacro:unless value="${moves}">
      <xacro:weld name="${name}" parent="${parent}" child="${child}" xyz="${xyz}" rpy="${rpy}"/>
    </xacro:unless>
  </xacro:macro>
</robot>
