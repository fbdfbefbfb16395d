"""The rule for the stamps of a stream of inputs."""

import math

MAX_SKEW = 1.0  # seconds
LONGEST_STEP = 0.5  # seconds; a gap in the input is not time spent doing what was last seen


class StampGate:
    """Lets through only stamps that increase, and repairs those from a clock that is off."""

    def __init__(self) -> None:
        self.dropped = 0
        self.restamped = 0
        self.latest = -math.inf

    def admit(self, stamp: float, now: float) -> float | None:
        """The stamp to use, or None to drop the input."""
        if abs(stamp - now) > MAX_SKEW:
            self.restamped += 1
            stamp = now
        if stamp <= self.latest:
            self.dropped += 1
            return None
        self.latest = stamp
        return stamp
