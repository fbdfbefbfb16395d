"""Values to and from messages, and saved state with its migrations."""
