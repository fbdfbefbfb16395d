"""How well the head looks at things, beside an easing follower: `python -m benchmarks.gaze`."""
