<?xml version="1.0"?>
<!-- Replaces `hinge` for Gazebo. There, a joint under velocity commands can stick at a stop,
     or coast past its goal at its speed limit. So both lie beyond what expression asks. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="hinge" params="name parent child axis lower upper velocity
                                    xyz:='0 0 0' rpy:='0 0 0' moves:=true follows:=''">
    <joint name="${name}" type="${'revolute' if moves else 'fixed'}">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <xacro:if value="${moves}">
        <axis xyz="${axis}"/>
        <limit lower="${lower - 0.2}" upper="${upper + 0.2}" velocity="${2 * velocity}" effort="4"/>
        <xacro:if value="${follows not in ('', name)}"><mimic joint="${follows}"/></xacro:if>
      </xacro:if>
    </joint>
  </xacro:macro>
</robot>
