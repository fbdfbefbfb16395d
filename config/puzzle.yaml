# Bit as the word puzzle needs it: quick to hint, and never looking at a letter for no reason.

/**/event_evaluator:
  ros__parameters:
    showing: {enabled: false}  # an arm held out to the board is a move, not a point
    motion: {hand_floor: 2.0}
    staged:
      hint: {wait: 1.5}

/**/selective_attention:
  ros__parameters:
    selection: {endogenous_wait: 2.5}
    exploring: {enabled: false}
    idle:
      wander: {pitch_deg: 0.0}  # between the rows of the board
      gaito:
        object: {preference: 0.0}
