"""A simulated world: scenarios, a camera and servos."""
