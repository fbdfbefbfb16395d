"""What a node hands to a recording. The message of this name describes each field."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class SavedState:
    """One node's parameters and state, from which a replay takes over."""

    stamp: float
    frame: str
    node: str
    parameters: str
    state: str = ""
    profile: str = ""
    urdf: str = ""
