# A task told by task_progress: the player reaches for the wrong box, gets a hint, and gets it right.
version: 1
duration: 30
people:
  - {id: player, position: [1.5, 0.0, 1.6]}
objects:
  - {id: red_box, position: [1.0, 0.6, 1.0]}
  - {id: blue_box, position: [1.0, -0.6, 1.0]}
task_progress:
  - {t: 1, hint: {user: player, object: blue_box}}
  - {t: 3, user: player, object: red_box, progress: -0.5, cause: reach}
  - {t: 5, user: player, object: red_box, progress: -0.5, cause: grab, done: true, verdict: incorrect}
  - {t: 22, user: player, object: blue_box, progress: 0.8, cause: reach}
  - {t: 24, user: player, object: blue_box, progress: 0.8, cause: grab, done: true, verdict: correct,
     hint: {}}
