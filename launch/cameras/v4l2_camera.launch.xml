<?xml version="1.0"?>
<!-- v4l2_camera, started outside any namespace. It has no depth. -->
<launch>
  <set_remap from="image_raw" to="/image_raw"/>
  <set_remap from="camera_info" to="/camera_info"/>
</launch>
