"""What a bag says about the nodes that ran: their parameters and state, and the head."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from icu_gaze.head.model import Head
from icu_gaze.head.profile import load_head, parse_profile
from icu_gaze.messages.codec import read
from icu_gaze.messages.saved_state import SavedState
from icu_gaze.recording.bags.reader import Bag


@dataclass
class Context:
    """The nodes' saved parameters and states, and the head, as a bag holds them."""

    saved: dict[str, SavedState] = field(default_factory=dict)
    description: str = ""
    """What was on `robot_description`."""

    @property
    def has_head(self) -> bool:
        return "expression" in self.saved and bool(self.saved["expression"].urdf)

    def parameters(self, node: str) -> dict[str, object]:
        return dict(json.loads(self.saved[node].parameters)) if node in self.saved else {}

    def head(self) -> Head:
        """The recorded head, or else the default one."""
        if not self.has_head:
            return load_head()
        saved = self.saved["expression"]
        return parse_profile(saved.profile, Path("the recorded profile")).head(saved.urdf)

    @property
    def prefix(self) -> str:
        return str(self.parameters("expression").get("frame_prefix", ""))


def read_context(bag: Bag) -> Context:
    """The first that each node saved."""
    context = Context()
    for record in bag.records(["saved_state"]):
        saved = read(bag.decode(record), SavedState)
        context.saved.setdefault(saved.node, saved)
    for record in bag.records(["robot_description"]):
        context.description = bag.decode(record).data
    return context
