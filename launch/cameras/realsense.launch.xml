<?xml version="1.0"?>
<!-- realsense2_camera, started with align_depth.enable:=true. -->
<launch>
  <set_remap from="image_raw" to="/camera/camera/color/image_raw"/>
  <set_remap from="camera_info" to="/camera/camera/color/camera_info"/>
  <set_remap from="depth/image_raw" to="/camera/camera/aligned_depth_to_color/image_raw"/>
</launch>
