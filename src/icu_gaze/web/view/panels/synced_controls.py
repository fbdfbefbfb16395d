"""Controls that show a value which lives in another node."""

import math
from typing import Any

ECHO = 0.8  # seconds for which an edit stands, while the old value may still be on its way back


class SyncedControl:
    """A control that follows a value. It is polled, so only the last of many edits counts."""

    def __init__(self, handle: Any) -> None:
        self.handle = handle
        self._known = handle.value
        self._edited = -math.inf

    def edit(self, t: float) -> Any:
        """What the user has made of it since the last call, or None."""
        if (value := self.handle.value) == self._known:
            return None
        self._known, self._edited = value, t
        return value

    def show(self, value: object, t: float) -> None:
        if self.handle.value == self._known != value and t - self._edited > ECHO:
            self.handle.value = value
            self._known = self.handle.value
