"""Bags and a run's folder."""
