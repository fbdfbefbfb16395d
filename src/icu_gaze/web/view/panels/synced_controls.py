"""Controls that show a value which lives in another node."""

import math
from typing import Any

ECHO = 0.8  # seconds for which an edit stands, while the old value may still be on its way back


class SyncedControl:
    """A control that follows a value. It is polled, so only the last of many edits counts."""

    def __init__(self, handle: Any, settle: float = 0.0) -> None:
        """An edit counts when it has stood for `settle` seconds, so that half a number does not."""
        self.handle = handle
        self._settle = settle
        self._known = handle.value
        self._edited = -math.inf
        self._unsent = False

    def edit(self, t: float) -> Any:
        """What the user has made of it since the last call, or None."""
        if (value := self.handle.value) != self._known:
            self._known, self._edited, self._unsent = value, t, True
        if self._unsent and t - self._edited >= self._settle:
            self._unsent = False
            return self._known
        return None

    def show(self, value: object, t: float) -> None:
        untouched = self.handle.value == self._known and not self._unsent
        if untouched and value != self._known and t - self._edited > self._settle + ECHO:
            self.handle.value = value
            self._known = self.handle.value
