"""Reachy Mini's MuJoCo body among filmed people, under our gaze and under its own follower."""
