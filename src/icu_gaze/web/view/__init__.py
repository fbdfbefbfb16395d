"""The view: a 3D scene with its panels."""
