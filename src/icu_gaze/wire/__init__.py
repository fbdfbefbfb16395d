"""Value types to message fields and back."""
