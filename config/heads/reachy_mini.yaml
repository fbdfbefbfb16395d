# Pollen Robotics' Reachy Mini: no eyes, two antennas, and a body that turns. See docs/reachy-mini.md.
version: 1
urdf: ../../urdf/reachy_mini.urdf.xacro
driver: reachy_mini

gaze_links: [camera_link]
forward: +x
neck: [neck_pan, neck_tilt, neck_roll]
waist: body_yaw
camera: camera_optical_frame

# The right one is first, as in the SDK. They stop short of upright, where their gears rattle.
antennas:
  - {joint: right_antenna, lowered: -2.7, neutral: -0.7, raised: -0.17}
  - {joint: left_antenna, lowered: 2.7, neutral: 0.7, raised: 0.17}

joints:
  body_yaw: {velocity: 1.2, acceleration: 3}
  right_antenna: {acceleration: 60}
  left_antenna: {acceleration: 60}
