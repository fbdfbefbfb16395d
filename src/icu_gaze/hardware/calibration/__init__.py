"""`icu calibrate`, which writes the servo file."""
