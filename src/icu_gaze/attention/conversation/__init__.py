"""Who is in the conversation, and whose turn it is."""
