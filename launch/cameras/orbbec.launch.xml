<?xml version="1.0"?>
<!-- orbbec_camera, started with depth_registration:=true. -->
<launch>
  <set_remap from="image_raw" to="/camera/color/image_raw"/>
  <set_remap from="camera_info" to="/camera/color/camera_info"/>
  <set_remap from="depth/image_raw" to="/camera/depth/image_raw"/>
</launch>
