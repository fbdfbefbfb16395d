"""What a node tells `icu launch` through its output, and what that tells `icu study`."""

import os

READY = "ICU_NODE_READY"
"""With this variable set, it waits for a line of input, and prints this once it is up."""
COMPLAINT = "error: "
"""Begins the line in which it names bad input before it ends."""
BAD_INPUT = 2
"""Its exit code then."""
NOTICE = "notice: "
"""Begins a line that whoever runs a study must see, such as the address of a page."""
TAGGED = "ICU_LAUNCH_TAGGED"
"""With this variable set, the launch begins each line with its kind and a tab."""


def announce(words: str) -> None:
    print(NOTICE + words if os.environ.get(READY) else words, flush=True)
