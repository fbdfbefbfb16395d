"""What other software tells attention and expression."""

from dataclasses import dataclass

from icu_gaze.core.errors import InputError, not_among
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.gestures import name_and_size
from icu_gaze.core.system.limits import LARGEST_NUMBER

STATES = ("idle", "listening", "thinking", "speaking", "asleep")


@dataclass(frozen=True, slots=True)
class Conversation:
    """The state of the robot's dialogue, and with whom. An empty partner lets the head choose."""

    state: str = "idle"
    partner: str = ""

    def __post_init__(self) -> None:
        if self.state not in STATES:
            raise not_among("conversation state", self.state, STATES)


@dataclass(frozen=True, slots=True)
class SpeechLevel:
    """The loudness of the robot's own voice now, as an RMS amplitude from 0 to 1."""

    data: float

    def __post_init__(self) -> None:
        if not 0 <= self.data < LARGEST_NUMBER:
            raise InputError(f"a speech level must be 0 or more, not {self.data}")


@dataclass(frozen=True, slots=True)
class Speech:
    """The start or end of the robot's own speech."""

    speaking: bool
    addressee: str = ""
    expected_end: float | None = None
    yields_turn: bool = False


@dataclass(frozen=True, slots=True)
class UnseenVoice:
    """Whether perception hears a voice that fits nobody in view."""

    data: bool


@dataclass(frozen=True, slots=True)
class LookAt:
    """A commanded look, as the action of this name describes it. Sent again, it moves the point."""

    id: str
    position: Vec3 = Vec3()
    """In the fixed frame."""
    target: str = ""
    glance: bool = False
    duration: float = 0.0
    priority: int = 0
    max_speed: float = 0.0

    def __post_init__(self) -> None:
        for name in ("duration", "max_speed"):
            if not 0 <= getattr(self, name) < LARGEST_NUMBER:
                raise InputError(f"{name} must be 0 or more, not {getattr(self, name)}")


@dataclass(frozen=True, slots=True)
class CancelLook:
    """A request to end the commanded look with this id."""

    id: str


@dataclass(frozen=True, slots=True)
class Gesture:
    """A request for `nod`, `shake` or a gesture of the profile. `nod 1.5` is a larger one."""

    data: str

    def __post_init__(self) -> None:
        name_and_size(self.data)


Request = Conversation | Speech | LookAt | CancelLook | Gesture | UnseenVoice
