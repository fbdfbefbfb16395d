"""Value types, geometry, transforms over time and parameter declarations."""
