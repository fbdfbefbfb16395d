# A minute at a reception desk: a visitor, a passer-by, and a second visitor who joins in.
version: 1
duration: 60
camera: {latency: 0.1, noise_deg: 0.2}
people:
  - id: visitor
    path: [[2, 5.0, 2.0, 1.65], [6, 1.4, 0.5, 1.65], [50, 1.4, 0.5, 1.65], [55, 5.0, 3.5, 1.65]]
    looking: [[3, 30], [34, 50]]
    waving: [[6, 8], [48, 50]]
    speaking: [[9, 13], [30, 34], [44, 47]]
    pointing: [[31, 33, 0.9, 1.2, 1.0]]
  - id: passer_by
    path: [[18, 3.5, -4.0, 1.75], [24, 3.5, 4.0, 1.75]]
  - id: child
    path: [[23, 4.0, -3.0, 1.15], [26, 1.2, -0.7, 1.15], [52, 1.2, -0.7, 1.15], [56, 5.0, 2.0, 1.15]]
    looking: [[24, 52]]
    waving: [[26.5, 28.5]]
    speaking: [[40, 43]]
objects:
  - {id: map, position: [0.9, 1.2, 1.0]}
  - {id: plant, position: [1.8, -1.6, 0.8]}
speech:
  - {from: 13.5, to: 19, addressee: visitor, yields_turn: true}
  - {from: 35, to: 39.5, addressee: child, yields_turn: true}
