"""Sound: its sources, voice activity, direction and loudness."""
