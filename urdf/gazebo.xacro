<?xml version="1.0"?>
<!-- Bit in Gazebo: its anchor, its camera and its controllers. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <!-- Here, and not as a `world` link, so that base_link stays the root of the frames. -->
  <gazebo>
    <joint name="anchor" type="fixed">
      <parent>world</parent>
      <child>base_link</child>
    </joint>
  </gazebo>

  <!-- A Gazebo camera looks along x, but its images are in the optical frame. -->
  <gazebo reference="camera_link">
    <sensor name="camera" type="rgbd_camera">
      <topic>bit/camera</topic>
      <update_rate>15</update_rate>
      <always_on>true</always_on>
      <gz_frame_id>camera_optical_frame</gz_frame_id>
      <camera>
        <optical_frame_id>camera_optical_frame</optical_frame_id>
        <horizontal_fov>${radians(70)}</horizontal_fov>
        <image><width>640</width><height>480</height></image>
        <clip><near>0.1</near><far>10</far></clip>
      </camera>
    </sensor>
  </gazebo>

  <xacro:property name="controllers" value="$(arg controllers)"/>
  <xacro:if value="${controllers != ''}">
    <gazebo>
      <plugin filename="gz_ros2_control-system" name="gz_ros2_control::GazeboSimROS2ControlPlugin">
        <parameters>${controllers}</parameters>
        <!-- The share of its error that a joint makes up in each 5 ms. This gives the lag of 30 ms
             that expression's servo.lag expects. -->
        <position_proportional_gain>0.17</position_proportional_gain>
      </plugin>
    </gazebo>
  </xacro:if>
</robot>
