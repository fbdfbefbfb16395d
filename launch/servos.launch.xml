<?xml version="1.0"?>
<!-- The servo driver and the head's frames, for a head without ros2_control. `robot` includes this. -->
<launch>
  <arg name="servos" description="The file that icu calibrate wrote."/>
  <arg name="head" default="bit" description="A head profile: a file, or a bundled one's name."/>
  <arg name="params" default="$(find-pkg-share icu_head)/config/defaults.yaml"
       description="A parameter file. Launch arguments win over it."/>
  <arg name="namespace" default="" description="For every node and topic."/>
  <arg name="frame_prefix" default="" description="Put before every frame of this robot."/>
  <arg name="use_sim_time" default="false" description="Follow /clock."/>

  <set_env name="ICU_RUN" value="$(anon icu_run)"/>
  <node pkg="icu_head" exec="servo_driver" name="servo_driver" namespace="$(var namespace)" output="screen" respawn="true">
    <param from="$(var params)"/>
    <param name="head" value="$(var head)" type="str"/>
    <param name="servos" value="$(var servos)" type="str"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <remap from="joint_trajectory" to="$(var trajectory joint_trajectory)"/>
  </node>
  <node pkg="icu_head" exec="state_publisher" name="state_publisher" namespace="$(var namespace)" output="screen" respawn="true">
    <param from="$(var params)"/>
    <param name="head" value="$(var head)" type="str"/>
    <param name="frame_prefix" value="$(var frame_prefix)" type="str"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>
</launch>
