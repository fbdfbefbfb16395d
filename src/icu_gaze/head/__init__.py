"""The head as data: its URDF, its profile, its kinematics and its trajectories."""
