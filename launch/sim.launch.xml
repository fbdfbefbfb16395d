<?xml version="1.0"?>
<!-- A simulated head among the people of a scenario. -->
<launch>
  <arg name="scenario" default="lobby"
       description="A scenario: a file, or a bundled one's name. With none, only the head is simulated."/>
  <arg name="narrate" default="true" description="Print whom the head attends to, and why."/>
  <arg name="force" default="false" description="Run even beside what looks like a real head, which may then move."/>
  <set_env name="ICU_SIMULATED" value="1" unless="$(var force)"/>
  <include file="$(find-pkg-share icu_head)/launch/stages.launch.xml"/>
  <include file="$(find-pkg-share icu_head)/launch/view.launch.xml"/>
  <let name="scenario" value="none" if="$(eval &quot;'$(var ros4hri)' == 'read'&quot;)"/>

  <node pkg="icu_head" exec="simulator" name="simulator" namespace="$(var namespace)" output="screen" respawn="true">
    <param from="$(var params)"/>
    <param name="head" value="$(var head)" type="str"/>
    <param name="frame_prefix" value="$(var frame_prefix)" type="str"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <param name="scenario" value="$(var scenario)" type="str"/>
    <remap from="joint_trajectory" to="$(var trajectory)"/>
  </node>
  <node pkg="icu_head" exec="state_publisher" name="state_publisher" namespace="$(var namespace)" output="screen" respawn="true">
    <param from="$(var params)"/>
    <param name="head" value="$(var head)" type="str"/>
    <param name="frame_prefix" value="$(var frame_prefix)" type="str"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>
  <node pkg="icu_head" exec="narrator" name="narrator" namespace="$(var namespace)" output="screen" respawn="true" if="$(var narrate)">
    <param from="$(var params)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>
</launch>
