"""A run's folder of CSV files."""
