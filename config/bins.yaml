# The example task, for the scenario of the same name.

/**/event_evaluator:
  ros__parameters:
    task: {plugin: "icu_gaze.evaluation.tasks.bins:PickInOrder"}
    showing: {enabled: false}
