<?xml version="1.0"?>
<!-- The four nodes, for a robot that already has a camera, a controller and /tf.
     For a bare head, `servos` and `source` add what it lacks. -->
<launch>
  <arg name="camera" default="" description="A preset in launch/cameras. Empty reads image_raw."/>
  <arg name="extra_cameras" default="" description="The namespaces of further cameras, with spaces between."/>
  <arg name="view" default="false" description="Serve the browser view."/>
  <arg name="servos" default="" description="The file that icu calibrate wrote. It starts the servo driver."/>
  <arg name="source" default="" description="A webcam's number, a URL or a video. It starts the camera node."/>
  <arg name="rotate" default="0" description="Turn its picture clockwise by this many degrees.">
    <choice value="0"/>
    <choice value="90"/>
    <choice value="180"/>
    <choice value="270"/>
  </arg>
  <arg name="mirror" default="false" description="Then swap left and right, for a camera that mirrors."/>
  <arg name="mount" default="fixed" description="Whether that webcam stands still or turns with the head.">
    <choice value="fixed"/>
    <choice value="head"/>
  </arg>

  <group>
    <!-- A preset is a set of remaps, for perception and for the recorder. -->
    <include file="$(find-pkg-share icu_head)/launch/cameras/$(var camera).launch.xml"
             if="$(eval &quot;'$(var camera)' != ''&quot;)"/>
    <include file="$(find-pkg-share icu_head)/launch/stages.launch.xml"/>
    <include file="$(find-pkg-share icu_head)/launch/voice.launch.xml"/>
    <include file="$(find-pkg-share icu_head)/launch/view.launch.xml"/>
    <node pkg="icu_head" exec="perception" name="perception" namespace="$(var namespace)" output="screen" respawn="true"
          unless="$(eval &quot;'$(var ros4hri)' == 'read'&quot;)">
      <param from="$(var params)"/>
      <param name="head" value="$(var head)" type="str"/>
      <param name="frame_prefix" value="$(var frame_prefix)" type="str"/>
      <param name="extra_cameras" value="$(var extra_cameras)" type="str"/>
      <param name="fixed_frame" value="$(var fixed_frame)" type="str"/>
      <param name="use_sim_time" value="$(var use_sim_time)"/>
    </node>
    <include file="$(find-pkg-share icu_head)/launch/servos.launch.xml"
             if="$(eval &quot;'''$(var servos)''' != ''&quot;)">
      <arg name="servos" value="$(var servos)"/>
    </include>
    <node pkg="icu_head" exec="camera" name="camera" namespace="$(var namespace)" output="screen" respawn="true"
          if="$(eval &quot;'''$(var source)''' != ''&quot;)">
      <param from="$(var params)"/>
      <param name="head" value="$(var head)" type="str"/>
      <param name="frame_prefix" value="$(var frame_prefix)" type="str"/>
      <param name="use_sim_time" value="$(var use_sim_time)"/>
      <param name="source" value="$(var source)" type="str"/>
      <param name="rotate" value="$(var rotate)"/>
      <param name="mirror" value="$(var mirror)"/>
      <param name="mount" value="$(var mount)" type="str"/>
      <param name="warp" value="false"/>
    </node>
  </group>
</launch>
