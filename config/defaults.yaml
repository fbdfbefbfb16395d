# What the launch files load unless they are given params:=FILE. Each parameter's default is built
# in, so this file only shows the form. `icu param dump NODE` prints all of a node's.

/**/event_evaluator:
  ros__parameters:
    force:
      distance_weight: 0.1
      progress_weight: 0.7
      user_weight: 0.2
