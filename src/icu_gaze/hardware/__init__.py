"""Real servos: their buses, their calibration, and a driver that keeps them safe."""
