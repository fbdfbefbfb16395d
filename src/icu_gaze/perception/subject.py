"""What perception keeps about a tracked person, and how much of its time they need."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from icu_gaze.core.geometry import Vec3
from icu_gaze.core.people import Keypoint
from icu_gaze.perception.bodies import Stance
from icu_gaze.perception.schedule import BudgetParams, Job
from icu_gaze.tracking.track import Track

WALKING = 0.3  # m/s
WRIST_JITTER = 0.05  # metres
SURE_WRIST = 0.6


@dataclass(eq=False)
class Subject:
    track: Track
    arrived: float
    shows_face: bool = True
    shows_body: bool = True
    stance: Stance = Stance()
    build: float = 1.0
    """The width of their face, over the width that their trunk suggests."""
    arms_moved: float = -math.inf
    _wrists: tuple[float, dict[str, Vec3]] = (-math.inf, {})

    def watch_arms(self, stamp: float, skeleton: Sequence[Keypoint], params: BudgetParams) -> None:
        """Arms are busy when a wrist moves about its shoulder, or is up where it might wave."""
        points = {point.name: point for point in skeleton}
        wrists = {}
        for side in ("left", "right"):
            wrist, shoulder = points[f"{side}_wrist"], points[f"{side}_shoulder"]
            if wrist.confidence >= SURE_WRIST:
                x, y, _ = wrist.position * (shoulder.position.z / wrist.position.z)
                wrists[side] = Vec3(x - shoulder.position.x, y - shoulder.position.y, 0.0)
        then, before = self._wrists
        least = max(WRIST_JITTER, params.arm_speed * (stamp - then))
        if any(
            wrist.y < WRIST_JITTER or wrist.distance(before.get(side, wrist)) > least
            for side, wrist in wrists.items()
        ):
            self.arms_moved = stamp
        self._wrists = stamp, wrists


def jobs_for(
    subjects: Sequence[Subject], focus: Subject | None, stamp: float, params: BudgetParams
) -> Iterator[Job]:
    busy = [subject for subject in subjects if stamp - subject.arms_moved <= params.arm_time]
    # A steady order, because two gestures seen whole are worth more than three seen in part.
    busy.sort(key=lambda subject: (subject is not focus, subject.arrived))
    for subject in subjects:
        new = stamp - subject.arrived <= params.arrival_time
        walking = subject.track.velocity.norm() > WALKING
        if subject.shows_face:
            close = subject is focus or new or walking
            yield Job("face", subject, 1 / (params.focus_rate if close else params.face_rate))
        else:
            yield Job("face", subject, 1 / params.turned_rate)
        if subject in busy[: params.busy_arms] or (walking and not subject.shows_face):
            yield Job("skeleton", subject, 1 / params.arm_rate, weight=4)
        elif subject.shows_face and subject.shows_body:
            yield Job("skeleton", subject, params.skeleton_period, weight=3)
        else:
            yield Job("skeleton", subject, 1 / params.turned_rate, weight=2)
