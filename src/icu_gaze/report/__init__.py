"""One HTML page that explains a run."""
