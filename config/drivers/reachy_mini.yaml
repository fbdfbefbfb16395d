# The defaults of a run on Reachy Mini. Your own parameter file goes on top of them.

/**/perception:
  ros__parameters:
    # The daemon gives 10 images a second, and lips must be read in every one of them.
    budget: {face_rate: 15.0, frame_time: 0.09}

/**/selective_attention:
  ros__parameters:
    # A scan goes along with the body, so one that strained the neck would turn the body right round.
    exploring: {scan_deg: 70.0}

/**/expression:
  ros__parameters:
    # Its MuJoCo body trails a fast turn by up to 0.3 rad, and must not be taken for jammed.
    servo: {lag: 0.2, tolerance: 0.4}
    # Its neck is short of reach, and its body swings no arms.
    body: {delay: 0.3}
