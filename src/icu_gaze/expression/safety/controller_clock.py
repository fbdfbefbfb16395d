"""Whether trajectories may be stamped, which needs the controller's clock to agree with ours."""

from collections import deque

WINDOW = 1.0  # s
BEHIND, AHEAD = 0.1, 0.02  # s; behind is the safer side, and cannot be told from a delay
RIPPLE = 1.7  # times the planned speed, which a controller can reach without stamps


class ControllerClock:
    """Compares the stamps of the joints' readings with the times at which they are heard."""

    def __init__(self) -> None:
        self.offset = 0.0
        """How far its clock is ahead, or 0 while that does no harm."""
        self._leads: deque[tuple[float, float]] = deque()

    @property
    def behind(self) -> float:
        """By how much it may yet be behind, beyond the offset."""
        return max(0.0, self.offset - self._leads[0][1]) if self._leads else 0.0

    def taken(self, stamp: float, heard: float) -> float:
        """When a reading was taken, by our clock. Its stamp may be missing, or a third clock's."""
        return stamp - self.offset if abs(stamp - self.offset - heard) < WINDOW else heard

    def hear(self, stamp: float, now: float) -> bool:
        """Whether the offset has changed. The quickest reading of late tells the most."""
        leads, lead = self._leads, stamp - now
        while leads and leads[-1][1] <= lead:
            leads.pop()
        leads.append((now, lead))
        while leads[0][0] < now - WINDOW:
            leads.popleft()
        lead = leads[0][1]
        if -BEHIND <= lead - self.offset <= AHEAD:
            return False
        self.offset = 0.0 if -BEHIND <= lead <= AHEAD else lead
        return True
