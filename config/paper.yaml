# iCu's published rules and nothing else. docs/attention.md and docs/how-it-works/motion.md explain each switch.
# The paper needs a task: without task_progress, there are only exogenous and spontaneous looks.

/**:
  ros__parameters:
    # event_evaluator
    force: {distance_weight: 0.1, progress_weight: 0.7, user_weight: 0.2}
    user_model: {memory: 10, correct_weight: 0.4, incorrect_weight: 0.4, punish_weight: 0.2}
    social: {enabled: false}
    showing: {enabled: false}
    affect: {enabled: false}
    staged: {enabled: false}
    arrival: {force: 0.0}
    sound: {force: 0.0}

    # selective_attention
    interruptions: false
    shortest_look: 0.0
    selection: {endogenous_wait: 3600.0, exogenous_wait: 3600.0, gaze_spread: 0.0}
    habituation: {timed: false, per_source: false}
    fairness: {enabled: false}
    startle: {enabled: false}
    conversation: {enabled: false}
    exploring: {enabled: false}
    driving: {enabled: false}
    idle:
      policy: wander
      wander: {glances: short}

    # expression
    rest_when_alone: false
    neck: {alignment: 1.0}
    pursuit:
      forecast: {enabled: false}
    blink: {human_rate: false}
    face: {lids_follow_eyes: false}
    fixation: {enabled: false}
    posture: {enabled: false}
    breathing: {enabled: false}
    gesture: {enabled: false}
    mouth: {accents: false}
