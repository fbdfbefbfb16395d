<?xml version="1.0"?>
<!-- The four nodes, for a robot that already has a camera, a controller and /tf. -->
<launch>
  <arg name="camera" default="" description="A preset in launch/cameras. Empty reads image_raw."/>
  <arg name="fixed_frame" default="" description="Empty: odom if there is one, else the URDF's root."/>

  <group>
    <!-- A preset is a set of remaps, for perception and for the recorder. -->
    <include file="$(find-pkg-share icu_head)/launch/cameras/$(var camera).launch.xml"
             if="$(eval &quot;'$(var camera)' != ''&quot;)"/>
    <include file="$(find-pkg-share icu_head)/launch/stages.launch.xml"/>
    <include file="$(find-pkg-share icu_head)/launch/voice.launch.xml"/>
    <node pkg="icu_head" exec="perception" name="perception" namespace="$(var namespace)" output="screen">
      <param from="$(var params)"/>
      <param name="head" value="$(var head)" type="str"/>
      <param name="frame_prefix" value="$(var frame_prefix)" type="str"/>
      <param name="fixed_frame" value="$(var fixed_frame)" type="str"/>
      <param name="use_sim_time" value="$(var use_sim_time)"/>
    </node>
  </group>
</launch>
