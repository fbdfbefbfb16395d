<?xml version="1.0"?>
<!-- depthai_ros_driver in its RGBD pipeline, with stereo.i_align_depth on. -->
<launch>
  <set_remap from="image_raw" to="/oak/rgb/image_raw"/>
  <set_remap from="camera_info" to="/oak/rgb/camera_info"/>
  <set_remap from="depth/image_raw" to="/oak/stereo/image_raw"/>
</launch>
