<?xml version="1.0"?>
<!-- The recorder, which every launch file can start. -->
<launch>
  <arg name="record" default="" description="Record a bag into this new folder."/>
  <arg name="record_images" default="false" description="Record the camera's images too."/>

  <node pkg="icu_head" exec="recorder" name="recorder" namespace="$(var namespace)" output="screen"
        if="$(eval &quot;'''$(var record)''' != ''&quot;)">
    <param from="$(var params)"/>
    <param name="out" value="$(var record)" type="str"/>
    <param name="images" value="$(var record_images)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <remap from="joint_trajectory" to="$(var trajectory)"/>
  </node>
</launch>
