<?xml version="1.0"?>
<!-- The browser view. Include it after stages.launch.xml, or launch it alone beside a robot. -->
<launch>
  <arg name="view" default="true" description="Serve the browser view."/>
  <arg name="view_host" default="127.0.0.1" description="Its address. On any other it is read-only."/>
  <arg name="view_port" default="8080" description="If it is busy, the next free one."/>
  <arg name="view_control" default="false" description="Let anyone who can reach it move the robot."/>
  <arg name="view_open" default="false" description="Open it in a browser."/>
  <arg name="head" default="bit" description="A head profile: a file, or a bundled one's name."/>
  <arg name="params" default="$(find-pkg-share icu_head)/config/defaults.yaml" description="A parameter file."/>
  <arg name="namespace" default="" description="The robot's."/>
  <arg name="use_sim_time" default="false" description="Follow /clock."/>

  <group if="$(var view)">
    <node pkg="icu_head" exec="view" name="view" namespace="$(var namespace)" output="screen" respawn="true">
      <param from="$(var params)"/>
      <param name="head" value="$(var head)" type="str"/>
      <param name="use_sim_time" value="$(var use_sim_time)"/>
      <param name="host" value="$(var view_host)" type="str"/>
      <param name="port" value="$(var view_port)"/>
      <param name="allow_control" value="$(var view_control)"/>
      <param name="open_browser" value="$(var view_open)"/>
    </node>
    <!-- For the page's button, where the stages were launched without a recorder. -->
    <include file="$(find-pkg-share icu_head)/launch/record.launch.xml"
             if="$(eval &quot;'''$(var record alone)''' == ''&quot;)">
      <arg name="stand_by" value="true"/>
    </include>
  </group>
</launch>
