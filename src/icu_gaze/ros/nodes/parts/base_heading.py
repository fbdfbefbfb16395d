"""The topic on which the `expression` node tells a mobile base how it could help."""

from typing import Any

from std_msgs.msg import Float64

from icu_gaze.core.focus import Focus
from icu_gaze.ros.runtime.node import IcuNode

STALE = 2.0  # s; a focus that nobody renews may turn with the base, which would then never stop


class BaseHeading:
    """Publishes `base_heading` while help is wanted, and then one 0."""

    def __init__(self, node: IcuNode[Any]) -> None:
        self._publisher = node.create_publisher(Float64, "base_heading", 1)
        self._focus: Focus | None = None
        self._renewed = self._last = 0.0

    def advise(self, now: float, focus: Focus | None, heading: float) -> None:
        if focus is not self._focus:
            self._focus, self._renewed = focus, now
        if heading and now - self._renewed < STALE:
            self._send(heading)
        else:
            self.withdraw()

    def withdraw(self) -> None:
        if self._last:
            self._send(0.0)

    def _send(self, heading: float) -> None:
        self._last = heading
        self._publisher.publish(Float64(data=heading))
