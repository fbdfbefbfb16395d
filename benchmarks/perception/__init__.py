"""What perception costs, beside stock MediaPipe: `python -m benchmarks.perception`."""
