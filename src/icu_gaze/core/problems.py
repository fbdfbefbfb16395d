"""Problems and outcomes. Each has a code, which programs read, and words, which people do."""

from dataclasses import dataclass
from typing import Literal, cast

ProblemCode = Literal[
    "other",
    # Inputs and outputs
    "no_input",
    "dropped_input",
    "no_controller",
    "recording_stopped",
    "plugin_failed",
    # Cameras and microphones
    "no_images",
    "bad_encoding",
    "no_calibration",
    "no_depth",
    "too_dark",
    "wrong_direction",
    "no_microphone",
    "no_audio",
    # The robot's description and frames
    "no_urdf",
    "wrong_head",
    "no_transform",
    "stale_transform",
    # Joints and servos
    "not_ready",
    "joints_unreported",
    "not_following",
    "out_of_range",
    "jammed",
    "overheated",
    "bad_voltage",
    "servo_fault",
]
OutcomeCode = Literal[
    "done",
    "cancelled",
    "replaced",
    "outranked",
    "lost",
    "out of reach",
    "time jumped back",
    "refused",
    "not supported",
]


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that is wrong. One without words is no problem, and is false."""

    code: ProblemCode = "other"
    words: str = ""

    def __bool__(self) -> bool:
        return bool(self.words)

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a commanded look ended. Its text is the `outcome` of the `look_at` action."""

    code: OutcomeCode
    words: str = ""

    def __str__(self) -> str:
        return f"{self.code}: {self.words}" if self.words else self.code

    @staticmethod
    def parse(text: str) -> "Outcome":
        code, _, words = text.partition(": ")
        return Outcome(cast(OutcomeCode, code), words)
