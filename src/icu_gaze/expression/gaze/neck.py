"""The neck: it starts after the eyes, moves with least jerk, and takes its share of a shift."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from icu_gaze.config.params import number, require_rising
from icu_gaze.core.errors import InputError
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import clamp, easing
from icu_gaze.expression.curves import PEAK_SPEED, Glide, State, Wish, least_time, smooth_step
from icu_gaze.expression.gaze.line_of_sight import Bearing, bearing_of, eye_reach
from icu_gaze.head.model import Head

SHORT_TURN = 0.3  # rad; shorter turns are no quicker than this one
TRAIL = 0.6  # of its duration, by which a glide trails a goal that keeps moving
ADRIFT = 0.03  # rad between a glide and its joint, from which the glide starts over
LARGEST_AVERSION = 0.12  # rad; a narrow camera on the head must keep the partner in its picture
MARGIN = 0.95  # of the joint's limits


@dataclass(frozen=True)
class Pace:
    speed: float = number(1.9, 0.05, 10, "rad/s", "The neck's top speed for this kind of event.")
    lag: float = number(0.04, 0, 1, "s", "How long after the eyes it sets off.")


@dataclass(frozen=True)
class NeckParams:
    """The parameters `neck.*` of the `expression` node."""

    alignment: float = number(
        0.5,
        0,
        1,
        "",
        "0 turns the head only as far as it must, 0.5 as people do, and 1 fully.",
        common=True,
    )
    small_shift: float = number(0.2, 0, 3, "rad", "Up to this, the head takes its least share.")
    large_shift: float = number(0.8, 0, 3, "rad", "From this on, it takes its greatest share.")
    least_share: float = number(0.1, 0, 1, "", "The head's share of a small shift.")
    greatest_share: float = number(0.9, 0, 1, "", "The head's share of a large shift.")
    eye_comfort: float = number(0.7, 0, 1, "", "How much of their range the eyes may be left at.")
    follow_time: float = number(0.3, 0.1, 3, "s", "How softly the neck follows a moving target.")
    aversion_share: float = number(
        0.5, 0, 1, "", "How much of a look away the neck makes, in a head with no eyes to do it."
    )
    exogenous: Pace = Pace(speed=3.0, lag=0.02)
    endogenous: Pace = Pace()
    spontaneous: Pace = Pace(speed=0.9, lag=0.12)
    commanded: Pace = Pace()

    def __post_init__(self) -> None:
        if self.small_shift >= self.large_shift:
            raise InputError("neck.small_shift must be less than neck.large_shift")
        require_rising(self, "neck", "least_share", "greatest_share")


def alignment_of(focus: Focus, params: NeckParams) -> float:
    return params.alignment if focus.head_alignment is None else focus.head_alignment


def aversion_of(focus: Focus, params: NeckParams) -> tuple[float, float]:
    """The yaw and pitch of a look away, for a head that has no eyes to make it."""
    size = math.hypot(focus.aversion_yaw, focus.aversion_pitch)
    share = min(params.aversion_share, LARGEST_AVERSION / size) if size else 0.0
    return share * focus.aversion_yaw, share * focus.aversion_pitch


def head_share(shift: float, alignment: float, params: NeckParams) -> float:
    """The part of a gaze shift that the head makes."""
    size = (shift - params.small_shift) / (params.large_shift - params.small_shift)
    natural = (
        params.least_share + (params.greatest_share - params.least_share) * smooth_step(size)[0]
    )
    if alignment < 0.5:
        return natural * 2 * alignment
    return natural + (1 - natural) * (2 * alignment - 1)


class Neck:
    """Plans the neck's turn towards the target."""

    def __init__(self, head: Head, states: Mapping[str, State]) -> None:
        self._head = head
        self._eye_reach = eye_reach(head)
        self._glides = {name: Glide(states[name][0]) for name in head.neck_joints}
        self._last = Bearing(0.0, 0.0, 1.0)
        self._left_to_eyes = 0.0, 0.0
        self._raised = 0.0
        self._freed: set[str] = set()
        self._sets_off: float | None = None
        self._solved: tuple[tuple[Bearing, float], dict[str, float]] | None = None

    def facing(self, states: Mapping[str, State], distance: float) -> Bearing:
        """The point that the head faces at about `distance`."""
        chain = self._head.neck
        motion = chain.motion({name: states[name][0] for name in self._glides})
        point = motion.apply(chain.ray.origin + chain.ray.direction * distance)
        pan = chain.by_role.get("pan")
        return bearing_of(self._head, point, pan.angle(states[pan.joint][0]) if pan else 0.0)

    def shift(self, t: float, facing: Bearing, pace: Pace) -> None:
        """Begin a new gaze shift. Until its lag is over, the neck carries on as it was."""
        self._last = facing._replace(pitch=facing.pitch - self._raised)
        if self._sets_off is None:
            self._sets_off = t + (pace.lag if self._head.eyes else 0.0)

    def free(self, joint: str) -> None:
        """A joint that was held may move again. If it is the neck's, it sets off from rest."""
        self._freed.add(joint)

    def step(
        self,
        t: float,
        target: Bearing,
        posture: tuple[float, float],
        focus: Focus,
        states: Mapping[str, State],
        params: NeckParams,
    ) -> dict[str, Wish]:
        """`posture` is a pitch and a roll. `states` are the joints' without any gesture."""
        if self._sets_off is None or t >= self._sets_off - 1e-6:
            self._share_out(target, alignment_of(focus, params), params)
            goals = self._aim(self._heading(target, posture[0], params), posture[1])
            self._glide(t, goals, focus, states, params)
        return {name: glide.wish(t) for name, glide in self._glides.items()}

    def _share_out(self, target: Bearing, alignment: float, params: NeckParams) -> None:
        """Decide how much of the target's latest move is left to the eyes."""
        move = target.yaw - self._last.yaw, target.pitch - self._last.pitch
        size, self._last = math.hypot(*move), target
        share = head_share(size, alignment, params)
        # Each bit of a pursuit is a small shift, but the head joins in as it goes on.
        kept = 1 - easing(size * min(1.0, 2 * alignment), params.small_shift)
        if self._sets_off is not None:
            kept = 0.0
        comfort = params.eye_comfort
        yaw, pitch = (
            clamp(old * kept + new * (1 - share), low * comfort, high * comfort)
            for old, new, (low, high) in zip(self._left_to_eyes, move, self._eye_reach, strict=True)
        )
        self._left_to_eyes = yaw, pitch

    def _heading(self, target: Bearing, raised: float, params: NeckParams) -> Bearing:
        yaw, pitch = target.yaw - self._left_to_eyes[0], self._left_to_eyes[1] - raised
        down, up = self._eye_reach[1]
        if down < up:  # eyes that can tilt must stay on target, whatever the posture
            pitch = clamp(pitch, down * params.eye_comfort, up * params.eye_comfort)
        self._raised = self._left_to_eyes[1] - pitch
        if "pan" in self._head.neck.by_role:
            # Offset eyes need a little more or less than the pan joint's own angle.
            low, high = self._head.neck.reach("pan")
            yaw = clamp(yaw, low - 0.1, high + 0.1)
        return Bearing(yaw, clamp(target.pitch - pitch, -math.pi / 2, math.pi / 2), target.distance)

    def _aim(self, facing: Bearing, roll: float) -> dict[str, float]:
        if not self._solved or self._solved[0] != (facing, roll):
            chain = self._head.neck
            # Eyes make up for what a slight roll does to the aim, which spares solving for it.
            goals = chain.aim(
                facing.point, near_pan=facing.yaw, roll=0 if self._head.eyes else roll
            )
            if hinge := chain.by_role.get("roll"):
                goals[hinge.joint] = hinge.position(clamp(roll, hinge.low, hinge.high))
            self._solved = (facing, roll), {**self._head.rest, **goals}
        return self._solved[1]

    def _glide(
        self,
        t: float,
        goals: Mapping[str, float],
        focus: Focus,
        states: Mapping[str, State],
        params: NeckParams,
    ) -> None:
        glides, shifting = self._glides, self._sets_off is not None
        self._sets_off = None
        adrift = {name for name in glides if abs(glides[name].at(t)[0] - states[name][0]) > ADRIFT}
        adrift, self._freed = adrift | (self._freed & glides.keys()), set()
        if not adrift and all(goals[name] == glide.goal for name, glide in glides.items()):
            return
        # A goal that only creeps on must not put off the arrival of the turn that is under way.
        afresh = shifting or bool(adrift)
        turns = {n: goals[n] - (states[n][0] if afresh else g.goal) for n, g in glides.items()}
        turn, pace = math.hypot(*turns.values()), getattr(params, focus.kind)
        if shifting:
            duration = PEAK_SPEED * math.hypot(turn, SHORT_TURN) / pace.speed
        else:
            remaining = max(glide.arrival for glide in glides.values()) - t
            duration = max(remaining, params.follow_time, PEAK_SPEED * turn / pace.speed)
        for name, distance in turns.items():
            joint = self._head.joints[name]
            speed = MARGIN * min(joint.velocity, focus.max_speed or math.inf)
            duration = max(duration, least_time(distance, speed, MARGIN * joint.acceleration))
        for name, glide in glides.items():
            glide.to(goals[name], t, duration, states[name] if name in adrift else None)
