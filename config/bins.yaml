# The example task, for the scenario of the same name.

/**/event_evaluator:
  ros__parameters:
    task: {plugin: "icu_gaze.evaluation.tasks.bins:PickInOrder"}
    showing: {enabled: false}

/**/selective_attention:
  ros__parameters:
    idle:
      gaito:
        object: {preference: 0.0}  # an idle look at a bin would be taken for a hint
