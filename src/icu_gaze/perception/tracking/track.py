"""Everything that is known of one person."""

import math
from collections.abc import Iterable
from typing import Any

from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.core.people import Keypoint, Person
from icu_gaze.perception.tracking import gestures
from icu_gaze.perception.tracking.appearance import (
    Appearance,
    blended,
    difference,
    differences,
    relit,
)
from icu_gaze.perception.tracking.arms import Arm
from icu_gaze.perception.tracking.detection import Detection, Sighting
from icu_gaze.perception.tracking.face import Looking, Speaking
from icu_gaze.perception.tracking.motion import WALKING_SPEED, Fix, MotionEstimate
from icu_gaze.perception.tracking.params import TrackingParams

SURELY_IN_VIEW = 0.9  # eccentricity; further out, the image's edge may cut a face in two
WELL_IN_VIEW = 0.75
SURE_POSE = 0.01  # radians
LIPS_GAP = 0.5  # seconds
SIZE_EASING = 0.1  # for each detection
CLOTHES_EASING, COAT_EASING = 0.05, 0.01


class Track:
    """One person, followed from image to image."""

    def __init__(self, fix: Fix, stamp: float) -> None:
        self.id = ""
        """Empty until the track is confirmed."""
        self.label = ""
        """What a source that knows who is who calls them."""
        self.appearance: Appearance = ()
        self.hits = self._colour_samples = 0
        self.last_seen = stamp
        self.missing_for = 0.0
        """How long the camera has looked at their place in vain."""
        self.size: float | None = None
        self.belief = MotionEstimate.starting_at(fix)
        self.position, self.velocity = fix.position, Vec3()
        self.looking = Looking()
        self.speaking, self._lips_seen = Speaking(), stamp
        self._arms = Arm("left"), Arm("right")
        self._eccentricity = self._variance = 0.0
        self._placed_by: tuple[object, Pose] | None = None
        """The camera that last placed them, and its pose when that was last sure."""
        self._skeleton_fields: dict[str, Any] = {}
        """The fields of a `Person` that the latest skeleton gave."""

    @property
    def shows_lips(self) -> bool:
        """Whether it could be told, when they were last seen, if they spoke."""
        return self.last_seen - self._lips_seen <= LIPS_GAP

    def is_speaking(self, stamp: float, params: TrackingParams) -> bool:
        return self.speaking.active(stamp, params.speaking)

    def wrists(self, stamp: float, params: TrackingParams) -> list[Vec3]:
        postures = (arm.latest for arm in self._arms if arm.is_seen(stamp, params.hands))
        return [each.wrist for each in postures]

    def expected(self, stamp: float, params: TrackingParams) -> Vec3:
        return self.position + self.velocity * min(stamp - self.last_seen, params.motion.coast_time)

    def could_be(self, fix: Fix, sighting: Sighting, params: TrackingParams) -> bool:
        """Whether the person could have got there, by walking on or by stopping."""
        unseen = sighting.stamp - self.last_seen
        reach = params.match_distance + min(params.stray_distance, 2 * WALKING_SPEED * unseen)
        walked = self.velocity.norm() * params.motion.coast_time
        if (distance := fix.position.distance(self.position)) < reach:
            return True
        doubt = 4 * math.sqrt(fix.covariance.trace() + self._variance)
        if distance > 2 * reach + walked + doubt:
            return False
        sight = (fix.position - sighting.camera.position).unit()
        gaps = (fix.position - at for at in (self.expected(sighting.stamp, params), self.position))
        return any(
            gap.cross(sight).norm() < reach and abs(gap.dot(sight)) < reach + doubt for gap in gaps
        )

    def is_left_behind(self, fix: Fix, sighting: Sighting, params: TrackingParams) -> bool:
        """They stood elsewhere, and the head turned away: this is more likely their neighbour."""
        if not sighting.on_head or self.is_in_view(sighting):
            return False
        sight = (fix.position - sighting.camera.position).unit()
        aside = (fix.position - self.expected(sighting.stamp, params)).cross(sight).norm()
        return (
            aside > params.match_distance and self.velocity.cross(sight).norm() < WALKING_SPEED / 2
        )

    def is_too_far(self, fix: Fix, stamp: float) -> bool:
        """For someone who stood to have set off and got there."""
        return fix.position.distance(self.position) > WALKING_SPEED / 2 * (stamp - self.last_seen)

    def looks_unlike(self, detection: Detection, stamp: float, params: TrackingParams) -> bool:
        """A face that is followed without a break stays theirs, whatever hides the chest."""
        pair = self._colours_as_in(detection, params), detection.appearance
        limit = params.appearance.different
        if detection.orientation and stamp - self.looking.stamp <= params.visible_time:
            bands = differences(*pair)
            return len(bands) > 1 and min(bands) > limit
        unseen = stamp - self.last_seen
        if unseen > params.visible_time:  # there was time for another to take their place
            return difference(*pair) > (limit + 2 * params.appearance.same) / 3
        unbroken = detection.orientation and unseen <= params.visible_time / 2
        return difference(*pair) > limit * (2 if unbroken else 1)

    def see(
        self,
        belief: MotionEstimate,
        detection: Detection,
        sighting: Sighting,
        params: TrackingParams,
    ) -> None:
        stamp, camera = sighting.stamp, sighting.camera
        self.belief, self.position, self.velocity = belief, belief.position, belief.velocity
        self.last_seen, self.missing_for = stamp, 0.0
        self.hits += 1
        self._variance = sum(belief.covariances[0].diagonal().tolist()[:3])
        self._eccentricity = sighting.eccentricity(self.position)
        if self._placed_by is None or sighting.pose_error < SURE_POSE:
            self._placed_by = sighting.source, camera
        if detection.appearance:
            self._colour_samples += 1
            self.appearance = self._colours_as_in(detection, params)
            unlike = difference(self.appearance, detection.appearance) > params.appearance.different
            # That is more likely someone in front of them than a coat that came off.
            share = COAT_EASING if unlike else max(1 / self._colour_samples, CLOTHES_EASING)
            self.appearance = blended(self.appearance, detection.appearance, share)
        if detection.size is not None:
            known = self.size or detection.size
            self.size = known + SIZE_EASING * (detection.size - known)
        if detection.orientation is not None:
            self.looking.see(stamp, camera.orientation @ detection.orientation, params.looking)
        if detection.speaking is not None or detection.mouth is not None:
            self._lips_seen = stamp
        if detection.speaking:
            self.speaking.hear(stamp)
        elif detection.speaking is None and detection.mouth is not None:
            self.speaking.see(stamp, detection.mouth, sighting.voice, params.speaking)
        if detection.skeleton:
            self._see_skeleton(detection, sighting, params)

    def zoom(self, source: object, factor: float) -> None:
        """Behind a longer lens, the same face in the same pixels is further along the axis."""
        if self._placed_by and self._placed_by[0] == source:
            camera = self._placed_by[1]
            x, y, z = camera.local(self.position)
            shift = camera.apply(Vec3(x, y, z * factor)) - self.position
            self.belief, self.position = self.belief.shifted(shift), self.position + shift

    def is_in_view(self, sighting: Sighting) -> bool:
        """Someone who walks off was last seen at the edge, and that place is still in view."""
        edge = max(SURELY_IN_VIEW, self._eccentricity + 0.02)
        return sighting.eccentricity(self.position) <= edge

    def is_due_in_view(self, sighting: Sighting) -> bool:
        """Near the edge, a sway takes someone out of view. A head can turn to make sure."""
        if sighting.on_head and sighting.eccentricity(self.position) > WELL_IN_VIEW:
            sight = (self.position - sighting.camera.position).unit()
            if self.velocity.cross(sight).norm() < WALKING_SPEED / 2:
                return False
        return self.is_in_view(sighting)

    def report(
        self, sighting: Sighting, views: Iterable[Sighting], params: TrackingParams
    ) -> Person:
        """`views` are the latest of each camera."""
        stamp = sighting.stamp
        # A guess at a walker's place soon goes wrong.
        walks = self.appearance and self.velocity.norm() > WALKING_SPEED / 2
        recent = stamp - self.last_seen <= params.visible_time / (2 if walks else 1)
        position = self.expected(stamp, params)
        shown = (
            self.is_in_view(view) and (self.last_seen == stamp or view.eccentricity(position) <= 1)
            for view in views
        )
        if not (recent and any(shown)):
            return Person(self.id, self.position, visible=False, last_seen=self.last_seen)
        robot = sighting.robot_eyes or sighting.camera.position
        self.looking.judge(stamp, robot - position, params.looking)
        fresh = stamp - self._skeleton_fields.get("skeleton_stamp", 0.0) <= params.hands.hold
        return Person(
            self.id,
            position,
            self.velocity,
            self.looking.orientation,
            last_seen=self.last_seen,
            looking=self.looking.active,
            speaking=self.is_speaking(stamp, params),
            **(self._skeleton_fields if fresh else {}),
        )

    def _colours_as_in(self, detection: Detection, params: TrackingParams) -> Appearance:
        """In the light of that picture, if its face shows that the light is all that changed."""
        if detection.orientation is None or not detection.appearance:
            return self.appearance
        own, seen, same = self.appearance, detection.appearance, params.appearance.same
        if difference(own, seen) > same > difference(in_new_light := relit(own, seen), seen):
            return in_new_light
        return own

    def _see_skeleton(
        self, detection: Detection, sighting: Sighting, params: TrackingParams
    ) -> None:
        camera = sighting.camera
        sight = camera.orientation.rotate(detection.position).unit()
        # The whole skeleton shares the error in the head's distance, which the filter has removed.
        scale = self.position.distance(camera.position) / max(detection.position.norm(), 1e-6)
        points = {
            point.name: Keypoint(point.name, camera.apply(point.position * scale), point.confidence)
            for point in detection.skeleton
            if point.position.is_finite()
        }
        palms = {each.name: camera.apply(each.position * scale) for each in detection.palms}
        for arm in self._arms:
            arm.see(sighting.stamp, points, self.position, sight, params.hands, palms.get(arm.side))
        arms = [arm for arm in self._arms if arm.is_known(sighting.stamp, params.hands)]
        rules = params.gestures
        waving = any(gestures.is_waving(arm, rules) for arm in arms)
        for arm in self._arms:
            arm.ray = gestures.pointing(arm, rules) if arm in arms and not waving else None
        rays = (arm.ray for arm in arms if arm.ray)
        self._skeleton_fields = dict(  # noqa: C408
            skeleton=tuple(points.values()),
            skeleton_stamp=sighting.stamp,
            hands=tuple(arm.hand(params.hands) for arm in arms),
            waving=waving,
            hand_raised=not waving and any(gestures.is_raised(arm, rules) for arm in arms),
            grabbing=any(gestures.is_grabbing(arm, rules) for arm in arms),
            pointing=max(rays, key=lambda ray: ray.direction.z, default=None),
        )
