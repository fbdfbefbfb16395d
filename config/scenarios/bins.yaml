# A worker starts for the wrong bin, draws back, waits for a hint, and picks from both in order.
# It needs the task in config/bins.yaml.
version: 1
duration: 28
camera: {noise_deg: 0.2}
people:
  - id: worker
    position: [1.5, 0.0, 1.6]
    right_hand:
      - [0, 1.45, 0.0, 0.9]
      - [2, 1.45, 0.0, 0.9]
      - [3, 1.17, -0.28, 1.04]
      - [4, 1.45, 0.0, 0.9]
      - [16, 1.45, 0.0, 0.9]
      - [17.5, 1.05, 0.4, 1.1]
      - [18.5, 1.05, 0.4, 1.1]
      - [20, 1.45, 0.0, 0.9]
      - [21.5, 1.05, -0.4, 1.1]
      - [28, 1.05, -0.4, 1.1]
objects:
  - {id: bin_1, position: [1.05, 0.4, 1.1]}
  - {id: bin_2, position: [1.05, -0.4, 1.1]}
