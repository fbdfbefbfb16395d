"""Prints whom the head attends to, and why."""

from icu_head import msg

from icu_gaze.analysis.narration import Narration
from icu_gaze.config.catalog import NarratorNodeParams
from icu_gaze.core.focus import Focus
from icu_gaze.ros.runtime.node import IcuNode


class NarratorNode(IcuNode[NarratorNodeParams]):
    """The `narrator` node."""

    def __init__(self) -> None:
        super().__init__("narrator")
        self._narration = Narration()
        self.receive(msg.Focus, "focus", Focus, self._tell)

    def _tell(self, focus: Focus) -> None:
        if self.params.enabled:
            self._narration.tell(focus)
