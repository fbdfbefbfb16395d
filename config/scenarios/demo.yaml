# For `make demo`: two friends play with the head, and it shows most of what it can.
version: 1
duration: 48
camera: {latency: 0.05, noise_deg: 0.1}
people:
  - id: Eva
    path: [[0, 0.72, 0.55, 1.58], [14, 0.72, 0.55, 1.58], [16, 0.6, 0.62, 1.58],
           [43, 0.6, 0.62, 1.58], [46, 0.72, 0.55, 1.58], [48, 0.72, 0.55, 1.58]]
    looking: [[0, 17], [21, 48]]
    waving: [[0.3, 3], [40, 42.5]]
    speaking: [[8, 11], [32, 34.5]]
    pointing: [[17, 19.5, 0.5, 0.22, 1.17]]
    left_hand: [[26, 0.7, 0.45, 0.85], [27, 0.52, 0.27, 1.15], [28.3, 0.52, 0.27, 1.15],
                [29.3, 0.7, 0.45, 0.85]]
    facing: [[17, 21, 0.5, 0.22, 1.17]]
  - id: Sam
    path: [[2, 0.3, -3.0, 1.35], [4.5, 0.7, -0.55, 1.35], [44, 0.7, -0.55, 1.35],
           [47, 0.3, -3.0, 1.35]]
    looking: [[3, 44]]
    waving: [[4.7, 7.2], [42.5, 44]]
    speaking: [[22, 24.5]]
    right_hand: [[29, 0.8, -0.35, 0.65], [30.3, 0.55, -0.27, 1.1], [31.5, 0.55, -0.27, 1.1],
                 [32.5, 0.8, -0.35, 0.65]]
  - id: courier
    path: [[34, 0.2, 3.5, 1.72], [36.5, -0.9, 1.2, 1.72], [40, -0.9, -3.5, 1.72]]
objects:
  - {id: yarn, position: [0.5, 0.22, 1.17]}
  - {id: fish, position: [0.5, -0.25, 1.17]}
speech:
  - {from: 11.5, to: 15, addressee: Eva, yields_turn: true}
task_progress:
  - {t: 19, hint: {user: Sam, object: fish}}
  - {t: 27, user: Eva, object: yarn, progress: -0.8, cause: grab, done: true, verdict: incorrect}
  - {t: 30.5, user: Sam, object: fish, progress: 1, cause: grab, done: true, verdict: correct, hint: {}}
emotions:
  - {t: 1.5, name: joy}
  - {t: 6, name: joy}
  - {t: 18, name: surprise}
  - {t: 35, name: fear, intensity: 0.8}
  - {t: 45, name: sadness, intensity: 0.8}
