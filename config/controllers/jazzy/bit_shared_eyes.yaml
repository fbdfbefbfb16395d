# ros2_control controllers for the head `bit_shared_eyes`, on Jazzy, Kilted and Lyrical.
# The expression node's `joint_trajectory` must be remapped to `head_controller/joint_trajectory`.
/**/controller_manager:
  ros__parameters:
    update_rate: 200  # a saccade can be over in 25 ms
    joint_state_broadcaster:
      type: joint_state_broadcaster/JointStateBroadcaster
    head_controller:
      type: joint_trajectory_controller/JointTrajectoryController

/**/head_controller:
  ros__parameters:
    joints:
      - neck_pan
      - neck_tilt
      - neck_roll
      - left_eye_tilt
      - left_eye_pan
      - left_lid
      - left_brow
      - left_whiskers
    command_interfaces: [position]
    state_interfaces: [position, velocity]
    # Continue each message from the last set point. From the measured state, a servo that lags
    # would saw-tooth.
    interpolate_from_desired_state: true
    # After a restart, hold the head where it is, not where it was last sent.
    set_last_command_interface_value_as_state_on_activation: false
    # From 6.8 on, splicing makes the speed ripple whenever a message is late or unstamped.
    allow_trajectory_replacement: false
    allow_nonzero_velocity_at_trajectory_end: false
