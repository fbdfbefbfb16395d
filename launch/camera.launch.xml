<?xml version="1.0"?>
<!-- A simulated head that watches real people, through a webcam or in a video. -->
<launch>
  <arg name="source" default="0" description="A camera's number or URL, or a video file, which loops."/>
  <arg name="rotate" default="0" description="Turn its picture clockwise by this many degrees.">
    <choice value="0"/>
    <choice value="90"/>
    <choice value="180"/>
    <choice value="270"/>
  </arg>
  <arg name="mirror" default="false" description="Then swap left and right, for a camera that mirrors."/>
  <arg name="mount" default="fixed" description="On the head, the picture turns with it.">
    <choice value="fixed"/>
    <choice value="head"/>
  </arg>
  <arg name="warp" default="true" description="False for a webcam that really is on the head."/>
  <include file="$(find-pkg-share icu_head)/launch/sim.launch.xml">
    <arg name="scenario" value="none"/>
  </include>
  <include file="$(find-pkg-share icu_head)/launch/voice.launch.xml"/>

  <node pkg="icu_head" exec="camera" name="camera" namespace="$(var namespace)" output="screen" respawn="true">
    <param from="$(var params)"/>
    <param name="head" value="$(var head)" type="str"/>
    <param name="frame_prefix" value="$(var frame_prefix)" type="str"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <param name="source" value="$(var source)" type="str"/>
    <param name="rotate" value="$(var rotate)"/>
    <param name="mirror" value="$(var mirror)"/>
    <param name="mount" value="$(var mount)" type="str"/>
    <param name="warp" value="$(var warp)"/>
  </node>
  <node pkg="icu_head" exec="perception" name="perception" namespace="$(var namespace)" output="screen" respawn="true"
        unless="$(eval &quot;'$(var ros4hri)' == 'read'&quot;)">
    <param from="$(var params)"/>
    <param name="head" value="$(var head)" type="str"/>
    <param name="frame_prefix" value="$(var frame_prefix)" type="str"/>
    <param name="fixed_frame" value="$(var fixed_frame)" type="str"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>
</launch>
