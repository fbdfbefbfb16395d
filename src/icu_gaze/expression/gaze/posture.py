"""What the neck does besides looking: posture and breathing."""

import math
from dataclasses import dataclass
from functools import partial

from icu_gaze.config.params import number, switch
from icu_gaze.core.focus import Focus
from icu_gaze.expression.curves import Glide, State, Wish, summed
from icu_gaze.expression.gaze.line_of_sight import eye_reach
from icu_gaze.head.model import Head

BREATH_FADE = 1.5  # s
SWAY_PERIOD = 1.7  # s; about the length of a phrase


@dataclass(frozen=True)
class Carriage:
    pitch: float = number(0, -0.6, 0.6, "rad", "How far this expression raises the head.")
    roll: float = number(0, -0.6, 0.6, "rad", "How far it tips the head to one side.")


@dataclass(frozen=True)
class PostureParams:
    """The parameters `posture.*` of the `expression` node."""

    enabled: bool = switch(True, "Show the expression in how the head is held.")
    positive: Carriage = Carriage(pitch=0.06, roll=0.14)
    negative: Carriage = Carriage(pitch=-0.2)
    surprise: Carriage = Carriage(pitch=0.09)
    joy: Carriage = Carriage(pitch=0.12, roll=0.16)
    sadness: Carriage = Carriage(pitch=-0.32, roll=-0.06)
    anger: Carriage = Carriage(pitch=-0.14)
    fear: Carriage = Carriage(pitch=0.14, roll=-0.08)
    disgust: Carriage = Carriage(pitch=0.1, roll=-0.2)
    confusion: Carriage = Carriage(pitch=0.03, roll=0.3)
    despair: Carriage = Carriage(pitch=-0.45, roll=-0.25)
    mood_pitch: float = number(0.1, 0, 0.6, "rad", "How far the best mood raises the head.")
    listening_roll: float = number(
        0.1, -0.6, 0.6, "rad", "How far a head without eyes tips to listen; thinking reverses it."
    )
    speaking_roll: float = number(0.08, 0, 0.6, "rad", "How far it rocks with its own speech.")


@dataclass(frozen=True)
class BreathingParams:
    """The parameters `breathing.*` of the `expression` node."""

    enabled: bool = switch(
        True, "Raise and lower the head a little, if the eyes can make up for it."
    )
    amplitude: float = number(0.009, 0, 0.1, "rad", "How far, either way.")
    period: float = number(4, 1, 20, "s", "The length of a breath.")


def carriage(focus: Focus, params: PostureParams) -> tuple[float, float]:
    """The pitch and roll that show the focus's expression or emotion, and the mood."""
    if not params.enabled:
        return 0.0, 0.0
    name, intensity = focus.shown
    full: Carriage = Carriage() if name == "neutral" else getattr(params, name)
    return full.pitch * intensity + params.mood_pitch * focus.affect.mood, full.roll * intensity


def conversation_roll(t: float, state: str, loudness: float, params: PostureParams) -> float:
    """For a head that has no eyes to show its part in a conversation. Rolling keeps its aim."""
    tipped = params.listening_roll * ((state == "listening") - (state == "thinking"))
    rocked = params.speaking_roll * loudness * math.sin(math.tau * t / SWAY_PERIOD)
    return (tipped + rocked) * params.enabled


class Breath:
    """A slow rise and fall, which is added to wherever the neck is going."""

    def __init__(self, head: Head) -> None:
        tilt = head.neck.by_role.get("tilt")
        self._joint = tilt.joint if tilt and any(eye_reach(head)[1]) else ""
        self._depth = Glide(0.0)
        self._time = self._phase = self._pace = 0.0

    def step(self, t: float, awake: bool, params: BreathingParams) -> None:
        self._phase = (self._phase + self._pace * (t - self._time)) % math.tau
        self._time, self._pace = t, math.tau / params.period
        self._depth.to(params.amplitude if awake and params.enabled else 0.0, t, BREATH_FADE)

    def at(self, joint: str, t: float) -> State:
        if joint != self._joint:
            return 0.0, 0.0
        (depth, growth), phase = self._depth.at(t), self._phase + self._pace * (t - self._time)
        sine, cosine = math.sin(phase), math.cos(phase)
        return depth * sine, growth * sine + depth * self._pace * cosine

    def added_to(self, joint: str, wish: Wish) -> Wish:
        if joint != self._joint or self._depth.wish(self._time) == 0:
            return wish
        return summed(wish, partial(self.at, joint))
