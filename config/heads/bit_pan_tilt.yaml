# Bit on a bare pan-tilt unit: it looks with its neck and shows emotion by posture.
version: 1
urdf: ../../urdf/bit.urdf.xacro
xacro_args: {variant: pan_tilt}

gaze_links: [left_eye, right_eye]
forward: +x
neck: [neck_pan, neck_tilt]
camera: camera_optical_frame
