"""What a node tells `icu launch` through its output."""

READY = "ICU_NODE_READY"
"""With this variable set, it waits for a line of input, and prints this once it is up."""
COMPLAINT = "error: "
"""Begins the line in which it names bad input before it ends."""
BAD_INPUT = 2
"""Its exit code then."""
