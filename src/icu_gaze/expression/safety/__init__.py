"""The joints' limits, and what their readings say."""
