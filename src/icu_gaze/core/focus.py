"""What attention tells expression. The messages of the same names describe each field."""

from dataclasses import dataclass
from typing import Literal

from icu_gaze.core.emotions import Affect
from icu_gaze.core.events import Event, Expression, Kind, SideInput
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.requests import Conversation

ConversationRole = Literal["speaking", "listening", ""]
"""The robot's part, while the gaze is at its partner or away from them by that part's timing."""


@dataclass(frozen=True, slots=True)
class Claim:
    """An event that competed for the gaze, and how strongly."""

    event: Event
    strength: float
    habituation: float = 0.0


@dataclass(frozen=True, slots=True)
class Focus:
    """Attention's output for one step: where to look, why, and with what expression."""

    stamp: float
    frame: str
    position: Vec3
    target: str = ""
    is_person: bool = False
    velocity: Vec3 = Vec3()
    measured: float = 0.0
    since: float = 0.0
    kind: Kind = "endogenous"
    cause: str = ""
    force: float = 0.0
    reason: str = ""
    claims: tuple[Claim, ...] = ()
    expression: Expression = "neutral"
    intensity: float = 0.0
    affect: Affect = Affect()
    gesture: str = ""
    aversion_yaw: float = 0.0
    aversion_pitch: float = 0.0
    head_alignment: float | None = None
    max_speed: float | None = None
    saccade_speed: float = 1.0
    in_company: bool = False
    in_conversation: bool = False
    answers: float = 0.0
    consumed: tuple[SideInput, ...] = ()
    role: ConversationRole = ""
    """Not in the message: it has a topic of its own."""
    conversation: Conversation = Conversation()
    """Likewise. It is the state that holds, and the partner that the head has."""

    @property
    def shown(self) -> tuple[str, float]:
        """The event's expression or the emotion, whichever is stronger, and how strong."""
        own = 0.0 if self.expression == "neutral" else self.intensity
        if self.affect.basic and self.affect.intensity > own:
            has_own_face = self.affect.emotion in ("confusion", "despair")
            return self.affect.emotion if has_own_face else self.affect.basic, self.affect.intensity
        return self.expression, own

    @property
    def averted(self) -> bool:
        return bool(self.aversion_yaw or self.aversion_pitch)


@dataclass(frozen=True, slots=True)
class GazeRole:
    """A change of `Focus.role`."""

    stamp: float
    frame: str
    role: ConversationRole
