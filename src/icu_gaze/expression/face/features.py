"""Lids, brows, whiskers and antennas, each at a level from -1 (shut, lowered) to 1 (raised)."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from icu_gaze.config.params import number, switch
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import clamp
from icu_gaze.expression.curves import Glide, State, Wish, least_time
from icu_gaze.expression.face.blinks import Blink
from icu_gaze.head.model import Head

LOWEST_LIDS = -0.6  # only a blink or sleep may hide the pupils
DOZING = 1.0  # s in which the lids fall shut
FLUTTER = 0.4  # of their level, by which antennas rise at the loudest speech


@dataclass(frozen=True)
class FacePose:
    lids: float = number(0, -1, 1, "", "The lids at full intensity, from shut to wide.")
    brows: float = number(0, -1, 1, "", "The brows at full intensity, from lowered to raised.")
    whiskers: float = number(0, -1, 1, "", "The whiskers at full intensity, likewise.")


@dataclass(frozen=True)
class FaceParams:
    """The parameters `face.*` of the `expression` node."""

    positive: FacePose = FacePose(lids=0.3, brows=0.4, whiskers=1.0)
    negative: FacePose = FacePose(lids=-0.4, brows=-1.0, whiskers=-1.0)
    surprise: FacePose = FacePose(lids=1.0, brows=1.0, whiskers=0.0)
    joy: FacePose = FacePose(lids=0.3, brows=0.3, whiskers=1.0)
    sadness: FacePose = FacePose(lids=-0.6, brows=0.8, whiskers=-1.0)
    anger: FacePose = FacePose(lids=-0.3, brows=-1.0, whiskers=-0.4)
    fear: FacePose = FacePose(lids=1.0, brows=0.3, whiskers=-1.0)
    disgust: FacePose = FacePose(lids=-0.6, brows=-0.5, whiskers=-0.3)
    confusion: FacePose = FacePose(lids=-0.15, brows=-0.3, whiskers=-0.3)
    despair: FacePose = FacePose(lids=-0.6, brows=1.0, whiskers=-1.0)
    listening: FacePose = FacePose(lids=0.15, brows=0.3, whiskers=0.2)
    thinking: FacePose = FacePose(lids=-0.1, brows=-0.3, whiskers=-0.2)
    change_time: float = number(0.2, 0.05, 3, "s", "How long the face takes to change.")
    raise_brows: bool = switch(True, "Raise the brows for a moment at a change of target.")
    raise_level: float = number(0.7, 0, 1, "", "How far.")
    raise_time: float = number(0.45, 0.05, 5, "s", "For how long.")
    lids_follow_eyes: bool = switch(True, "Lower and raise the lids with the eyes.")
    lid_gain: float = number(0.7, 0, 4, "1/rad", "The lids' level for each radian of eye pitch.")


def quickest_blink(head: Head) -> float:
    """The least time in which all the lids can shut."""
    times = [0.0]
    for lid in head.lids:
        joint, way = head.joints[lid.joint], abs(lid.low - lid.neutral)
        times += [1.5 * way / joint.velocity, math.sqrt(6 * way / joint.acceleration)]
    return max(times)


class FacialFeatures:
    """Moves the lids, brows, whiskers and antennas to show an expression."""

    def __init__(self, head: Head, states: Mapping[str, State]) -> None:
        self._head = head
        features = (*head.lids, *head.brows, *head.whiskers, *head.antennas)
        self._glides = {feature.joint: Glide(states[feature.joint][0]) for feature in features}
        self._raised_at = -math.inf

    def raise_brows(self, t: float) -> None:
        self._raised_at = t

    def step(
        self,
        t: float,
        focus: Focus,
        eye_pitch: float,
        blink: Blink | None,
        loudness: float,
        params: FaceParams,
    ) -> dict[str, Wish]:
        lids = brows = whiskers = 0.0
        name, intensity = focus.shown
        if name != "neutral":
            look: FacePose = getattr(params, name)
            lids, brows, whiskers = (intensity * x for x in (look.lids, look.brows, look.whiskers))
        if (state := focus.conversation.state) in ("listening", "thinking"):
            look, rest = getattr(params, state), 1 - intensity
            lids, brows = lids + rest * look.lids, brows + rest * look.brows
            whiskers += rest * look.whiskers
        # Antennas stand in for a whole face. Sad brows rise too, so those count least.
        perk = clamp(lids + whiskers + brows / 2, -1.0, 1.0)
        is_puzzled = name == "confusion" or state == "thinking"
        antennas = [abs(perk) if is_puzzled else perk, perk]
        if params.raise_brows and t < self._raised_at + params.raise_time:
            brows = max(brows, params.raise_level)
            antennas = [max(each, params.raise_level) for each in antennas]
        antennas = [min(1.0, max(x, -x * LOWEST_LIDS) + FLUTTER * loudness) for x in antennas]
        follow = params.lid_gain * eye_pitch * params.lids_follow_eyes
        upper, lower = (clamp(lids + way * follow, min(lids, LOWEST_LIDS), 1.0) for way in (1, -1))

        head, duration = self._head, params.change_time
        if focus.cause == "asleep":
            upper, lower, brows, whiskers, duration = -1.0, -1.0, 0.0, 0.0, DOZING
            antennas = [-1.0, -1.0]
        levels = dict.fromkeys(head.lids, upper) | dict.fromkeys(head.lower_lids, lower)
        levels |= dict.fromkeys(head.brows, brows) | dict.fromkeys(head.whiskers, whiskers)
        levels |= {each: antennas[i % 2] for i, each in enumerate(head.antennas)}
        for feature, level in levels.items():
            self._move(feature.joint, feature.position(level), t, duration)
        wishes = {name: glide.wish(t) for name, glide in self._glides.items()}
        if blink:
            for lid in head.lids:
                wishes[lid.joint] = _blinking(self._glides[lid.joint], lid.low, blink)
        return wishes

    def _move(self, name: str, goal: float, t: float, duration: float) -> None:
        glide, joint = self._glides[name], self._head.joints[name]
        if goal != glide.goal:
            needed = least_time(goal - glide.at(t)[0], joint.velocity, joint.acceleration)
            glide.to(goal, t, max(duration, needed))


def _blinking(lid: Glide, shut: float, blink: Blink) -> Wish:
    def at(t: float) -> State:
        (position, velocity), (closed, closing) = lid.at(t), blink.closure(t)
        way = shut - position
        return position + way * closed, velocity * (1 - closed) + way * closing

    return at
