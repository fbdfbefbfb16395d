"""Scores, sweeps, figures, reports and videos of runs."""
