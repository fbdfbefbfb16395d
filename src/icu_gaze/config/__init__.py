"""Parameters, plugins and the YAML files that people write."""
