"""What perception keeps about a tracked person, and how much of its time they need."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from icu_gaze.core.geometry import Vec3
from icu_gaze.core.people import Keypoint
from icu_gaze.perception.detection.bodies import Stance
from icu_gaze.perception.detection.changes import LastAnswer
from icu_gaze.perception.detection.palms import Palms
from icu_gaze.perception.detection.schedule import BudgetParams, Job
from icu_gaze.perception.networks.models import Figure, Mesh, Pixels
from icu_gaze.perception.tracking.track import Track
from icu_gaze.perception.video.window import Spot

WALKING = 0.3  # m/s
TURNING_POINT = 0.25  # seconds for which a swinging hand may seem to rest
SURE_WRIST = 0.6
CHEST = 0.15  # metres below the shoulder


@dataclass(eq=False)
class Subject:
    """One tracked person, as one camera's detector knows them."""

    track: Track
    arrived: float
    last_confirmed: float
    """When their face was last seen, or a detector found their body."""
    shows_face: bool = True
    shows_body: bool = True
    hides_lips: bool = False
    stance: Stance = Stance()
    build: float = 1.0
    """The width of their face, over the width that their trunk suggests."""
    arms_moved: float = -math.inf
    hand_up: bool = False
    has_arm_rate: bool = False
    """Whether their arms get the high rate."""
    found: float = -math.inf
    """When a network last found them."""
    last: tuple[Pixels, Spot] | None = None
    """The image in which their head was last measured, and where."""
    moves: int = 0
    """How often they have been seen to move, as no picture does."""
    skeleton_misses: int = 0
    """How many times in a row no skeleton was found."""
    is_moving: bool = False
    """Whether they move across the picture."""
    mesh: LastAnswer[Mesh] = field(default_factory=LastAnswer)
    figure: LastAnswer[Figure] = field(default_factory=LastAnswer)
    palms: Palms = field(default_factory=Palms)
    _skeleton_stamp: float = 0.0
    _wrists: tuple[float, dict[str, Vec3]] = (-math.inf, {})

    def follow_arms(self, stamp: float, skeleton: Sequence[Keypoint], params: BudgetParams) -> None:
        """Take a skeleton in the optical frame. Only movement across the image is trusted."""
        points = {point.name: point for point in skeleton}
        wrists, self.hand_up = {}, False
        for side in ("left", "right"):
            shoulder, elbow, wrist = (points[f"{side}_{j}"] for j in ("shoulder", "elbow", "wrist"))
            if wrist.confidence >= SURE_WRIST:
                depth = shoulder.position.z
                wrists[side] = wrist.position * (depth / wrist.position.z) - shoulder.position
                self.hand_up |= wrists[side].y < CHEST and wrist.position.y < elbow.position.y
        then, before = self._wrists
        self._skeleton_stamp = stamp
        if any(at.distance(before.get(side, at)) > params.arm_shift for side, at in wrists.items()):
            self.arms_moved = stamp
        if self.arms_moved == stamp or stamp - then > params.skeleton_period / 2:
            self._wrists = stamp, wrists

    @property
    def walks(self) -> bool:
        return self.track.velocity.norm() > WALKING

    @property
    def arms_are_moving(self) -> bool:
        return self._skeleton_stamp - self.arms_moved <= TURNING_POINT


def jobs_for(
    subjects: Sequence[Subject],
    focus: Subject | None,
    stamp: float,
    params: BudgetParams,
    voice: bool | None = None,
    may_speak: Collection[Subject] = (),
) -> Iterator[Job]:
    """Lips are read often: the focus's unless all is silent, and of all who `may_speak`."""
    # A hand that is up counts too: seen seldom, a wave may be in the same place each time.
    busy = [
        s
        for s in subjects
        if s.hand_up
        or (
            stamp - s.arms_moved <= params.arm_time
            and not (s.is_moving and s.track.velocity.norm() > 2 * WALKING)
        )
    ]

    def claim(subject: Subject) -> tuple[bool, ...]:
        # Whoever has a turn keeps it: a few gestures seen whole beat many seen in part.
        return subject.arms_are_moving, subject.hand_up, subject is focus, subject.has_arm_rate

    busy.sort(key=claim, reverse=True)
    # Turns lag behind who is moving, so a spare one is given while there is time for it.
    turns = params.busy_arms + (0 < params.busy_arms < len(subjects) <= params.small_group)
    for subject in subjects:
        subject.has_arm_rate = subject in busy[:turns]
        unsure = not subject.track.id
        if (
            subject.last
            and not unsure
            and (subject.walks or (subject.is_moving and not subject.shows_face))
        ):
            yield Job("flow", subject, 1 / params.walker_rate, weight=10)
        if not subject.shows_face:
            face_rate = params.turned_rate / (2 if subject.is_moving else 1)
        elif stamp - subject.arrived <= params.arrival_time:
            face_rate = params.walker_rate
        else:
            reads_lips = subject in may_speak or (subject is focus and voice is not False)
            face_rate = params.focus_rate if reads_lips else params.face_rate
        yield Job("face", subject, 1 / face_rate)
        if unsure:
            yield Job("skeleton", subject, 1 / params.walker_rate, weight=4)
        elif subject.has_arm_rate:
            yield Job("skeleton", subject, 1 / params.arm_rate, weight=4)
        elif subject.shows_face and subject.shows_body:
            yield Job("skeleton", subject, params.skeleton_period, weight=3)
        else:
            yield Job("skeleton", subject, 1 / params.turned_rate, weight=2)
