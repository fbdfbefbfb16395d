"""Focus in, joint motion out.

The neck, the eyes and the face each make a wish for their joints. The limiter turns the wishes
into a trajectory that the head can follow.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

from icu_gaze.core.chance import stream
from icu_gaze.core.emotions import Affect
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Pose, Vec3, clamp
from icu_gaze.core.requests import SpeechLevel
from icu_gaze.expression.curves import Wish, state_of
from icu_gaze.expression.face.blinks import Blinks
from icu_gaze.expression.face.features import FacialFeatures, quickest_blink
from icu_gaze.expression.face.gestures import Gestures
from icu_gaze.expression.face.mouth import Mouth
from icu_gaze.expression.gaze.body_turn import BodyTurn
from icu_gaze.expression.gaze.eyes import Eyes
from icu_gaze.expression.gaze.fixation import Fixation
from icu_gaze.expression.gaze.line_of_sight import Bearing
from icu_gaze.expression.gaze.neck import TRAIL, Neck, alignment_of, aversion_of
from icu_gaze.expression.gaze.posture import Breath, carriage, conversation_roll
from icu_gaze.expression.gaze.target import FARTHEST, Target, usable
from icu_gaze.expression.params import ExpressionParams
from icu_gaze.expression.safety.feedback import unmeasured
from icu_gaze.expression.safety.limiter import SHORTEST_STEP
from icu_gaze.expression.safety.supervisor import Supervisor
from icu_gaze.head.model import Head
from icu_gaze.head.trajectory import Point, Trajectory

POINTS = (1, 2, 3)  # ticks ahead; the last two are used only if a message is late
LONGEST_GAP = 0.5  # s between steps, after which the head may have been moved by someone else
SHORTEST_STAMPED = 0.25  # s; a controller refuses a stamped trajectory that has already ended
LONGEST_REST = 0.2  # s for which a head at rest keeps its plan, if nothing changes
AHEAD = 3.0  # m to the point that a head looks at before its first focus


class Animator:
    """The expression stage: it turns the focus into a trajectory for the head's joints."""

    def __init__(self, head: Head, params: ExpressionParams = ExpressionParams()) -> None:  # noqa: B008
        self.head = head
        self.params = params
        self.neck_share = 1.0
        """How much of its speed limit the neck may use."""
        self.next_step: float | None = None
        """When the next trajectory is due, for a `Stream`. Points then lie whole ticks from it."""
        self._run: _Run | None = None
        self._received: Focus | None = None
        self._aim: tuple[Focus, Pose] | None = None
        self._random = _RandomStreams(params.seed)

    @property
    def held(self) -> list[str]:
        """The joints that do not follow their commands."""
        followers = self._run.supervisor.followers if self._run else {}
        return [name for name, follower in followers.items() if follower.held]

    @property
    def running(self) -> bool:
        return self._run is not None

    def hear(self, level: SpeechLevel) -> None:
        if self._run:
            self._run.mouth.hear(level.data)

    def doubt(self) -> None:
        """Let the head stop, and go on from where it is then measured."""
        if self._run:
            self._run.supervisor.doubt()

    @property
    def base_heading(self) -> float:
        """How far to its left a mobile base should turn to help the neck, or 0 if it need not."""
        return self._run.body.base_heading if self._run else 0.0

    def reset(self) -> None:
        """Start again from wherever the joints are measured at the next step."""
        self._run = None

    def step(
        self,
        t: float,
        focus: Focus | None,
        measured: Mapping[str, float],
        mount: Pose,
        measured_age: float | Mapping[str, float] = 0.0,
    ) -> Trajectory | None:
        """The next command, or None while the position of a joint is unknown or in doubt.

        `mount` is the mount link's pose in the focus's frame. Without a focus the head looks
        ahead, and through a focus that makes no sense it keeps to the one before.
        """
        if not math.isfinite(t) or unmeasured(self.head, measured):
            self.reset()
            return None
        if self._run and 0 <= t - self._run.time < 1e-6:
            return None
        if self._run is None or not 0 < t - self._run.time <= LONGEST_GAP:
            self._run = _Run(self.head, t - 1 / self.params.rate, measured)
        if self._random.seed != self.params.seed:
            self._random = _RandomStreams(self.params.seed)
        if not isinstance(measured_age, Mapping):
            measured_age = dict.fromkeys(self.head.joints, measured_age)
        self._run.observe(t, measured, measured_age, self.params)
        if self._run.supervisor.unsafe:
            return None
        focus, mount = self._choose(focus, mount)
        early = 0.0 if self.next_step is None else (t - self.next_step) % (1 / self.params.rate)
        return self._run.command(focus, mount, self.neck_share, early, self._random, self.params)

    def stamped(self, trajectory: Trajectory, back: float = 0.0) -> Trajectory:
        """The last step's trajectory, tied to the clock, and beginning `back` before that step.

        ros2_control shifts an unstamped one by up to a period, so that a stream of them ripples.
        """
        if self._run is None or (stamp := self._run.time - back) <= 0:
            return trajectory
        past = self._run.supervisor.limiter.since(stamp)
        points = [Point(max(time - stamp, 0.0), p, v) for time, p, v, *_ in past]
        points += (Point(time + back, p, v) for time, p, v, *_ in trajectory.points)
        if points[-1].time < SHORTEST_STAMPED:
            points.append(points[-1]._replace(time=SHORTEST_STAMPED + SHORTEST_STEP))
        return Trajectory(trajectory.joints, tuple(points), stamp)

    def _choose(self, focus: Focus | None, mount: Pose) -> tuple[Focus, Pose]:
        if focus is None:
            self._aim = self._received = None
        elif mount.position.norm() < FARTHEST and abs(math.hypot(*mount.orientation) - 1) < 0.01:
            known = self._aim[0] if self._aim and focus is self._received else usable(focus)
            if known:
                self._aim, self._received = (known, mount), focus
        if self._aim:
            return self._aim
        ahead = self.head.face_at_rest.apply(Vec3(AHEAD, 0.0, 0.0))
        return Focus(0.0, "", ahead, kind="spontaneous", head_alignment=1.0), Pose()


class _RandomStreams:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.blinks, self.fixation = stream(seed, "blinks"), stream(seed, "fixation")
        self.syllables = stream(seed, "syllables")


class _Run:
    """One unbroken stretch of motion, which begins at the measured pose."""

    def __init__(self, head: Head, t: float, measured: Mapping[str, float]) -> None:
        self.time = self._commanded = t
        self._dt = 0.0
        self.supervisor = Supervisor(head, t, measured)
        self._head = head
        self._limiter = self.supervisor.limiter
        self._target = Target(head)
        self.body = BodyTurn(head, self._limiter.states)
        self._neck, self._breath = Neck(head, self._limiter.states), Breath(head)
        self._gestures, self.mouth = Gestures(head), Mouth()
        self._eyes, self._fixation = Eyes(head), Fixation()
        self._face, self._blinks = (
            FacialFeatures(head, self._limiter.states),
            Blinks(quickest_blink(head)),
        )
        self._offset = 0.0, 0.0
        self._alignment: float | None = None
        self._measured: Mapping[str, float] = measured
        self._rest: tuple[float, object, Trajectory] | None = None
        """When a plan to stand still was made, all that it was made of, and the plan."""

    def observe(
        self,
        t: float,
        measured: Mapping[str, float],
        ages: Mapping[str, float],
        params: ExpressionParams,
    ) -> None:
        self.time, dt, self._measured = t, t - self.time, measured
        for name in self.supervisor.observe(t, dt, measured, ages, params.servo):
            self._neck.free(name)

    def command(
        self,
        focus: Focus,
        mount: Pose,
        share: float,
        early: float,
        random: _RandomStreams,
        params: ExpressionParams,
    ) -> Trajectory:
        alone = params.rest_when_alone and not (focus.in_company or focus.is_person)
        asleep = focus.cause == "asleep"
        awake = params.signs_of_life and not (alone or asleep)
        if asleep:
            focus = replace(focus, affect=Affect(), gesture="")
        speaking = focus.conversation.state == "speaking"
        self.mouth.step(self.time, speaking, random.syllables, params.mouth)
        inputs = None
        if (alone or asleep) and not (self._gestures.under_way or self.mouth.opening):
            timeless = replace(focus, stamp=0.0, measured=0.0)
            joints = dict(self._measured), dict(self._limiter.states)  # a push restarts the latter
            inputs = timeless, mount, share, early, params, joints
        if self._rest and self._rest[1] == inputs and self.time - self._rest[0] < LONGEST_REST:
            return self._rest[2]
        # It spans the ticks of a kept plan too, or the body would wait ten times as long to help.
        self._dt, self._commanded = self.time - self._commanded, self.time
        self._gestures.step(self.time, focus.gesture, awake and self.mouth.stressed, params.gesture)
        self._target.step(self.time, self._dt, focus, mount, params.servo.lag, params.pursuit)
        neck = self.supervisor.leashed(self._move_neck(focus, awake, params), params.servo)
        others = self._move_eyes(focus, neck, awake, random, params)
        others |= self._move_face(focus, awake, random, params)
        waist = self.body.step(self._dt, self._target, focus, self._limiter.states, params.body)
        top = focus.max_speed or math.inf
        caps = {name: min(top, share * self._head.joints[name].velocity) for name in neck | waist}
        wishes = neck | self.supervisor.leashed(others | waist, params.servo)
        plan = self._limiter.command(self.time, wishes, self._point_times(early, params), caps)
        stands = inputs and not any(any(point.velocities) for point in plan.points)
        self._rest = (self.time, inputs, plan) if stands else None
        return plan

    def _move_neck(self, focus: Focus, awake: bool, params: ExpressionParams) -> dict[str, Wish]:
        t, target, breath, gestures = self.time, self._target, self._breath, self._gestures
        breath.step(t, awake, params.breathing)
        states = {}
        for name in self._head.neck_joints:
            p, v = self._limiter.states[name]
            (rise, rising), (swing, speed) = breath.at(name, t), gestures.at(name, t)
            states[name] = p - rise - swing, v - rising - speed
        alignment = alignment_of(focus, params.neck)
        if target.shifted or alignment != self._alignment:
            self._alignment = alignment
            facing = self._neck.facing(states, target.bearing.distance)
            self._neck.shift(t, facing, getattr(params.neck, focus.kind))
            if target.change is not None:
                target.face_from(facing.yaw)
        bearing = target.for_neck(TRAIL * params.neck.follow_time)
        pitch, roll = carriage(focus, params.posture)
        if not self._head.eyes:
            bearing = _turned(bearing, aversion_of(focus, params.neck))
            if "roll" in self._head.neck.by_role:
                state = focus.conversation.state
                roll += conversation_roll(t, state, self.mouth.opening, params.posture)
        wishes = self._neck.step(t, bearing, (pitch, roll), focus, states, params.neck)
        return {n: gestures.added_to(n, breath.added_to(n, wish)) for n, wish in wishes.items()}

    def _move_eyes(
        self,
        focus: Focus,
        neck: Mapping[str, Wish],
        awake: bool,
        random: _RandomStreams,
        params: ExpressionParams,
    ) -> dict[str, Wish]:
        t, tick, target = self.time, 1 / params.rate, self._target
        offset = focus.aversion_yaw, focus.aversion_pitch
        at_a_face = focus.is_person and not (focus.averted or target.moving or target.shifted)
        if at_a_face and awake and params.fixation.enabled:
            distance = target.bearing.distance
            offset = self._fixation.offset(t, distance, random.fixation, params.fixation)
        else:
            self._fixation.rest()
        leap, self._offset = target.leapt or offset != self._offset, offset

        # Eyes and neck trail their commands alike, so it is the neck's command that the eyes
        # must make up for, corrected by however far the measured neck is from following it.
        now, then = {}, {}
        for name, wish in neck.items():
            position, velocity = self._limiter.states[name]
            joint, follower = self._head.joints[name], self.supervisor.followers[name]
            change = state_of(wish, t + tick)[1] - velocity
            change = clamp(change, -joint.acceleration * tick, joint.acceleration * tick)
            now[name] = position + follower.offset
            then[name] = position + (velocity + change / 2) * tick + follower.next_offset
        views = (
            (_turned(target.bearing, offset), now),
            (_turned(target.for_eyes(tick), offset), then),
        )
        saccade = params.saccade
        if leap:
            saccade = replace(saccade, slowdown=saccade.slowdown / focus.saccade_speed)
        wishes = self._eyes.step(t, tick, views, self._limiter.states, leap, saccade)
        return {name: self._gestures.added_to(name, wish) for name, wish in wishes.items()}

    def _move_face(
        self, focus: Focus, awake: bool, random: _RandomStreams, params: ExpressionParams
    ) -> dict[str, Wish]:
        t, change = self.time, self._target.change
        if awake and change is not None:
            self._face.raise_brows(t)
        if awake and params.blink.enabled:
            self._blinks.step(
                t, self._dt, change, focus.in_conversation, random.blinks, params.blink
            )
        blink, loudness = self._blinks.under_way(t), self.mouth.opening
        wishes = self._face.step(t, focus, self._eyes.pitch, blink, loudness, params.face)
        for jaw in self._head.jaw:
            wishes[jaw.joint] = jaw.position(self.mouth.opening * params.mouth.opening)
        return {name: self._gestures.added_to(name, wish) for name, wish in wishes.items()}

    def _point_times(self, early: float, params: ExpressionParams) -> list[float]:
        """A saccade can be over within two ticks, so it gets more points, as does a blink."""
        if 1 / params.rate - early < 2 * SHORTEST_STEP:
            early -= 1 / params.rate
        times = [ticks / params.rate - early for ticks in POINTS]
        if self._eyes.saccade or self._blinks.under_way(self.time):
            times.insert(0, times[0] / 2)
        if self._eyes.saccade:
            end = self._eyes.saccade.end - self.time
            # A later end waits for the next message, as a `Stream` needs a gap after that step.
            next_step = 1 / params.rate - early
            if end < next_step and all(abs(end - time) >= SHORTEST_STEP for time in (0, *times)):
                return sorted((*times, end))
        return times


def _turned(bearing: Bearing, offset: tuple[float, float]) -> Bearing:
    return Bearing(bearing.yaw + offset[0], bearing.pitch + offset[1], bearing.distance)
