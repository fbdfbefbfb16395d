# Bit, the bundled head: a three-joint neck, two free eyes, lids, brows and whiskers.
version: 1
urdf: ../../urdf/bit.urdf.xacro

gaze_links: [left_eye, right_eye]
forward: +x
neck: [neck_pan, neck_tilt, neck_roll]
camera: camera_optical_frame

# Joint positions at the extremes of expression. The right side is linked to the left.
lids:
  - {joint: left_lid, closed: 1.75, open: 0, wide: -0.45}
brows:
  - {joint: left_brow, lowered: -0.4, neutral: 0, raised: 0.45}
whiskers:
  - {joint: left_whiskers, lowered: -0.6, neutral: 0, raised: 0.3}

joints:
  left_lid: {acceleration: 3000}  # enough for a blink of human length
