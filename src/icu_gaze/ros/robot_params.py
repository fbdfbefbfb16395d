"""The parameters that tell a node which robot it is on. A node's `Params` inherits them."""

from dataclasses import dataclass

from icu_gaze.core.params import text


@dataclass(frozen=True)
class RobotParams:
    head: str = text("bit", "The head profile: a file, or a bundled one's name.", read_only=True)
    frame_prefix: str = text("", "Put before every frame of this robot.", read_only=True)
