/event_evaluator:
  ros__parameters:
    addressing:
      join_range: 2.5
      join_time: 1.0
    affect:
      anticipated: 0.5
      damping: 0.8
      decay_time: 4.0
      despair:
        after: 20.0
        enabled: true
        from_first_act: false
        growth_time: 20.0
      emotivector:
        error_time: 10.0
        forgetting_time: 20.0
        indifference: 0.1
        learning_time: 0.5
        least_tolerance: 0.25
      enabled: true
      mood_time: 30.0
      neutral_mood: 0.1
      salience_gain: 0.15
      surprise_gain: 0.3
    arrival:
      force: 0.8
      gaze_time: 1.2
    engagement:
      look_time: 0.7
      patience: 8.0
      range: 4.5
    field_of_view:
      height_deg: 135.0
      range: 15.0
      width_deg: 200.0
    force:
      distance_weight: 0.1
      progress_weight: 0.7
      user_weight: 0.2
    frame_prefix: ''
    head: bit_talking
    input_timeout: 1.0
    motion:
      floor: 0.2
      gaze_time: 1.2
      hand_floor: 0.5
      scale: 0.8
    objects_file: ''
    reach:
      hold: 0.15
      horizon: 0.6
      radius: 0.15
      spread: 0.5
    seed: 0
    showing:
      cone_deg: 20.0
      enabled: true
      gaze_time: 1.5
      hold: 0.4
      progress: 0.5
      repeat: 8.0
    social:
      approach_deg: 30.0
      approach_distance: 0.5
      approach_memory: 30.0
      approach_speed: 0.25
      approaching:
        gaze_time: 1.5
        progress: 0.4
        repeat: 1.0
      enabled: true
      greeting:
        gaze_time: 2.5
        progress: 0.8
        repeat: 2.0
      greeting_pause: 10.0
      look_time: 0.3
      looking:
        gaze_time: 2.5
        progress: 0.25
        repeat: 1.0
      speaking:
        gaze_time: 2.5
        progress: 0.6
        repeat: 1.0
    sound:
      force: 0.8
      gaze_time: 1.5
      match_deg: 20.0
    sources: ''
    staged:
      condition: anticipation
      delay: 0.2
      emotion_time: 2.0
      enabled: true
      force: 0.7
      gaze_time: 1.5
      hint:
        answer_time: 8.0
        cancelling: 1.0
        eye_contact: 0.0
        follow_through: 2.0
        force: 0.5
        interruptible: 1.0
        uninterruptible: 1.0
        wait: 6.0
        wait_spread: 0.33
      mistiming: 2.0
      patience: 10.0
      shown_from: 0.3
    start_type_description_service: true
    study:
      condition: icu
      player: ''
    task:
      anticipated_intensity: 0.6
      gaze_time: 1.5
      plugin: ''
    use_sim_time: false
    user_model:
      correct_weight: 0.4
      incorrect_weight: 0.4
      memory: 10
      punish_weight: 0.2
/selective_attention:
  ros__parameters:
    commands:
      glance_time: 1.0
    company:
      cue_memory: 2.5
      look_back_time: 1.2
      margin: 0.2
    conversation:
      enabled: true
      force: 0.5
      gaze_level: normal
      glance_period: 24.0
      group_glance: 1.5
      level_step: 0.15
      listening:
        at_partner: 2.5
        away: 1.6
        largest_deg: 22.7
      model: inferred
      nods_per_minute: 1.8
      random_period: 2.0
      simple_deg: 15.0
      speaking:
        at_partner: 1.8
        away: 2.1
        largest_deg: 27.5
      turn_time: 1.5
    driving:
      ahead_time: 3.0
      aside_time: 1.0
      enabled: true
      pitch: -0.15
      speed: 0.1
    exploring:
      calm_time: 2.0
      enabled: true
      gaze_time: 1.5
      revisit_after: 15.0
      scan_after: 12.0
      scan_after_in_company: 30.0
      scan_deg: 90.0
      slow_neck: 2.0
      walking_speed: 0.4
    fairness:
      deadline: 12.0
      enabled: true
      fatigue: 0.3
      glance_time: 1.0
      memory: 10.0
      waiting_gain: 0.015
    floor:
      handover_lead: 1.0
      hold: 3.0
      pause: 1.0
      speech_timeout: 30.0
      wakes: true
    frame_prefix: ''
    habituation:
      attenuation: 30.0
      hold: 3.0
      ignore_spread: 0.5
      ignore_time: 3.0
      level: 0.9
      longest_rhythm: 20.0
      per_source: true
      recovery_time: 30.0
      rise_time: 1.5
      timed: true
    head: bit_talking
    idle:
      gaito:
        approach_speed: 0.25
        central_deg: 60.0
        duration_spread: 2.0
        extroversion: 0.5
        memory: 20.0
        object:
          beyond:
            duration: 5.9
            probability: 0.68
          intimate:
            duration: 6.0
            probability: 1
          personal:
            duration: 5.13
            probability: 1
          preference: 1.0
          public:
            duration: 1.33
            probability: 1
          social:
            duration: 4.8
            probability: 0.64
        peripheral_deg: 180.0
        person:
          beyond:
            duration: 3.0
            probability: 0.25
          intimate:
            duration: 0.5
            probability: 0
          personal:
            duration: 2.43
            probability: 0.12
          preference: 1.0
          public:
            duration: 2.3
            probability: 0.23
          social:
            duration: 4.8
            probability: 0.47
        zones:
          intimate: 0.46
          personal: 1.2
          public: 7.6
          social: 3.7
      policy: gaito
      wander:
        glances: long
        long_time: 4.0
        pitch_deg: 15.0
        short_time: 1.5
        time_spread: 0.5
        yaw_deg: 45.0
      weighted:
        at_time: 2.0
        away_deg: 10.0
        away_time: 0.8
        cycle_spread: 0.35
        dwell: 3.0
        dwell_spread: 1.0
        look_away: true
        person_weight: 1.0
        speaker_gain: 3.0
    initiative:
      enabled: true
      force: 0.5
      glance_time: 1.0
      rounds: 2
      wait: 6.0
      wait_spread: 0.33
    input_timeout: 2.0
    interruptions: true
    point_head:
      hold: 5.0
      tolerance: 0.035
    policy: ''
    rules: ''
    seed: 0
    selection:
      endogenous_wait: 4.0
      exogenous_wait: 1.0
      gaze_spread: 0.25
      spontaneous_force: 0.2
    shortest_look: 0.5
    shortest_return: 1.0
    start_type_description_service: true
    startle:
      enabled: true
      familiarity: 0.5
      force: 0.7
      glance_time: 0.8
      newcomers: 3
      pause: 3.0
    use_sim_time: false
/expression:
  ros__parameters:
    blink:
      conversation_rate: 26.0
      duration: 0.19
      enabled: true
      human_rate: true
      rest_rate: 17.0
      sure_shift: 0.35
    body:
      delay: 1.5
      near_limit: 0.8
      return_delay: 5.0
    breathing:
      amplitude: 0.009
      enabled: true
      period: 4.0
    face:
      anger:
        brows: -1.0
        lids: -0.3
        whiskers: -0.4
      change_time: 0.2
      disgust:
        brows: -0.5
        lids: -0.6
        whiskers: -0.3
      fear:
        brows: 0.3
        lids: 1.0
        whiskers: -1.0
      joy:
        brows: 0.3
        lids: 0.3
        whiskers: 1.0
      lid_gain: 0.7
      lids_follow_eyes: true
      negative:
        brows: -1.0
        lids: -0.4
        whiskers: -1.0
      positive:
        brows: 0.4
        lids: 0.3
        whiskers: 1.0
      raise_brows: true
      raise_level: 0.7
      raise_time: 0.45
      sadness:
        brows: 0.8
        lids: -0.6
        whiskers: -1.0
      surprise:
        brows: 1.0
        lids: 1.0
        whiskers: 0.0
    fixation:
      dwell: 1.2
      enabled: true
      mouth_chance: 0.25
      size: 1.0
    frame_prefix: ''
    gesture:
      amplitude: 0.14
      enabled: true
      period: 0.5
      swings: 2.0
    head: bit_talking
    joint_timeout: 0.5
    mouth:
      accents: true
      offset: 0.0
      opening: 1.0
    neck:
      alignment: 0.5
      aversion_share: 0.5
      commanded:
        lag: 0.04
        speed: 1.9
      endogenous:
        lag: 0.04
        speed: 1.9
      exogenous:
        lag: 0.02
        speed: 3.0
      eye_comfort: 0.7
      follow_time: 0.3
      greatest_share: 0.9
      large_shift: 0.8
      least_share: 0.1
      small_shift: 0.2
      spontaneous:
        lag: 0.12
        speed: 0.9
    posture:
      anger:
        pitch: -0.14
        roll: 0.0
      disgust:
        pitch: 0.1
        roll: -0.2
      enabled: true
      fear:
        pitch: 0.14
        roll: -0.08
      joy:
        pitch: 0.12
        roll: 0.16
      mood_pitch: 0.1
      negative:
        pitch: -0.2
        roll: 0.0
      positive:
        pitch: 0.06
        roll: 0.14
      sadness:
        pitch: -0.32
        roll: -0.06
      surprise:
        pitch: 0.09
        roll: 0.0
    pursuit:
      catch_up: 0.05
      dead_band: 0.006
      forecast:
        acceleration_life: 0.8
        acceleration_time: 0.145
        enabled: true
        horizon: 0.5
        velocity_time: 0.28
      saccade_gap: 0.2
      settle_time: 1.2
      smoothing: 0.02
      start_distance: 0.026
      start_speed: 0.08
    rate: 50.0
    rest_when_alone: true
    saccade:
      profile: human
      slowdown: 1.0
    seed: 0
    servo:
      lag: 0.03
      noise: 0.005
      stall_time: 0.2
      tolerance: 0.12
    signs_of_life: true
    start_type_description_service: true
    use_sim_time: false
/simulator:
  ros__parameters:
    frame_prefix: ''
    head: bit_talking
    loop: true
    patience: 10.0
    scenario: conversation
    seed: 0
    servos:
      controller_rate: 200.0
      eye_speed: 6.981317007977318
      face_speed: 45.0
      lag: 0.03
      neck_speed: 3.141592653589793
    simulate_servos: true
    start_type_description_service: true
    tracking:
      appearance:
        different: 12.0
        memory: 90.0
        same: 6.0
      confirmations: 3
      gestures:
        dwell: 0.3
        grab_distance: 0.18
        point_extension: 0.92
        point_slope: 0.65
        raise_height: -0.08
        steadiness: 0.07
        wave_height: -0.15
        wave_pause: 0.5
        wave_swings: 4
        wave_width: 0.08
        wave_window: 1.8
      hands:
        confidence: 0.6
        depth_jitter: 0.1
        hold: 0.7
        jitter: 0.03
        window: 0.2
      ignore_zones: []
      looking:
        angle: 0.31
        hold: 0.6
        hysteresis: 0.05
        pitch_weight: 0.6
        smoothing: 0.05
      match_distance: 0.3
      memory: 60.0
      motion:
        agility: 0.7
        bearing_noise: 0.006
        coast_time: 1.5
        persistence: 3.0
        range_noise: 0.01
        sway: 0.015
        timing_noise: 0.015
      occlusion_time: 2.0
      speaking:
        hold: 0.25
        match_deg: 15.0
        movement: 1.45
        pause: 0.3
        window: 1.2
      stray_distance: 0.7
      visible_time: 0.5
    use_sim_time: false
