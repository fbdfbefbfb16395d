"""Actions and topics that belong to one node."""
