"""Detections in, people out: who is who, who has left, and who is only out of view."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from icu_gaze.core.geometry import Z_AXIS
from icu_gaze.core.people import People
from icu_gaze.perception.tracking.appearance import Departed, difference, only_match
from icu_gaze.perception.tracking.assignment import assign
from icu_gaze.perception.tracking.detection import Detection, Sighting
from icu_gaze.perception.tracking.motion import Fix, MotionEstimate
from icu_gaze.perception.tracking.params import TrackingParams
from icu_gaze.perception.tracking.talkers import Talkers, is_voice_unseen
from icu_gaze.perception.tracking.track import Track

SILENT_CAMERA = 1.0  # seconds after which its view no longer counts
MISSED = 0.15  # seconds
HALF_BODY = 0.3  # metres
MAX_SURPRISE = 40.0  # so that any possible match beats declaring a newcomer
# A distance taken from a face's size can leap, which the filter holds to be all but impossible.
LEAP_SURPRISE = 8.0
LEAP_SPREAD = 0.1  # metres, across the line of sight
UNSEEN_SURPRISE = 10.0  # that someone who was out of view has come to where another just was
FOLLOWED = 20.0  # less surprise, for the person who was being looked for
BLURRING = 1.0  # rad/s; a camera that turns faster smears a face over a tenth of its width
BLURRED_SIZE = 5  # times less sure is a distance that was taken from such a face
UNLIKE = 8.0  # more surprise, for clothes that only just pass for theirs


class Tracker:
    """Turns the sightings of any source into people with lasting ids."""

    def __init__(self, params: TrackingParams = TrackingParams()) -> None:  # noqa: B008
        self.params = params
        self.tracks: list[Track] = []
        self._previous: Sighting | None = None
        self._latest: dict[object, Sighting] = {}
        """By source."""
        self._departed, self.talkers = Departed(), Talkers()
        self._names: Counter[str] = Counter()

    def step(self, sighting: Sighting) -> People:
        """Everyone seen now or remembered. A sighting that is out of order adds nothing."""
        previous = self._previous
        if previous is None or previous.frame != sighting.frame:
            self.tracks, self._latest, previous = [], {}, None
        own = self._latest.get(sighting.source)
        if previous and (sighting.stamp < previous.stamp or (own and sighting.stamp == own.stamp)):
            sighting = previous
        else:
            self._absorb(sighting, own or sighting)
            self._previous = self._latest[sighting.source] = sighting
        views = [s for s in self._latest.values() if sighting.stamp - s.stamp <= SILENT_CAMERA]
        seen = [
            track.report(sighting, [] if self._is_hidden(track, sighting) else views, self.params)
            for track in self.tracks
            if track.id
        ]
        mouths = {track.id: track.speaking for track in self.tracks}
        people = self.talkers.judged(seen, mouths, sighting, self.params.speaking)
        # Beside a fixed camera, the head need not turn to learn who is there.
        head_camera_fov = max(s.hfov for s in views) if all(s.on_head for s in views) else 0.0
        unreadable = [track.id for track in self.tracks if not track.shows_lips]
        unseen_voice = is_voice_unseen(people, unreadable, sighting)
        return People(sighting.stamp, sighting.frame, people, head_camera_fov, unseen_voice)

    def zoom(self, source: object, factor: float) -> None:
        """Move everyone whom a camera placed, now that its focal length has grown by `factor`."""
        for track in self.tracks:
            track.zoom(source, factor)

    def _is_hidden(self, track: Track, sighting: Sighting) -> bool:
        """Missed, and behind someone who was not. A guess would land on the one in front."""
        if track.last_seen == sighting.stamp or track.label:
            return False
        lens = sighting.camera.position
        sight = track.expected(sighting.stamp, self.params) - lens
        # Someone who stands still is looked at less often.
        missed = MISSED if track.velocity.norm() else 2 * MISSED
        for other in self.tracks:
            if other.last_seen > track.last_seen + missed:
                ahead = other.position - lens
                gap = sight * (ahead.norm() / sight.norm()) - ahead
                if math.hypot(gap.x, gap.y) < HALF_BODY and gap.z < HALF_BODY:
                    return True
        return False

    def _absorb(self, sighting: Sighting, previous: Sighting) -> None:
        dt = sighting.stamp - previous.stamp
        axis, earlier = (s.camera.orientation.rotate(Z_AXIS) for s in (sighting, previous))
        turn_rate = axis.angle_to(earlier) / dt if dt else 0.0
        blurred = turn_rate > BLURRING
        pictures = {each.follows for each in sighting.detections if each.lifeless}
        self._keep(lambda track: not (track.id and track.id in pictures))
        self._departed.forget_before(sighting.stamp - self.params.appearance.memory)
        detections = [d for d in sighting.detections if d.position.is_finite() and not d.lifeless]
        if blurred:
            detections = list(self._through_blur(detections, sighting))
        fixes = [self._fix(detection, sighting, turn_rate) for detection in detections]
        owners = self._owners(detections, fixes, sighting)
        for track in self.tracks:
            if not (sighting.is_lost or blurred) and track.is_due_in_view(sighting):
                # A gap in the stream of images is no evidence that anyone left.
                track.missing_for += min(dt, self.params.visible_time)
        for index, (detection, fix) in enumerate(zip(detections, fixes, strict=True)):
            # In a blurred picture, someone who is known can look like a stranger.
            if index in owners or detection.label or not blurred:
                self._update(owners.get(index), detection, fix, sighting)
        self._keep(lambda track: self._is_kept(track, sighting.stamp))

    def _through_blur(self, detections: list[Detection], sighting: Sighting) -> Iterator[Detection]:
        """Only the direction of a whole face survives it. Whoever spoke is taken to go on."""
        for each in detections:
            if each.label or each.speaking is not None:  # from a source that knows
                yield each
            elif each.orientation:
                goes_on = each.follows in self.talkers.speakers and sighting.voice is not False
                error = each.range_error * BLURRED_SIZE
                yield replace(each, speaking=goes_on, range_error=error)

    def _keep(self, stays: Callable[[Track], bool]) -> None:
        for track in [track for track in self.tracks if not stays(track)]:
            self.tracks.remove(track)
            if track.id and track.appearance:
                self._departed.add(track.id, track.last_seen, track.appearance)

    def _fix(self, detection: Detection, sighting: Sighting, turn_rate: float) -> Fix:
        noise = self.params.motion
        pose_error = max(turn_rate * noise.timing_noise, sighting.pose_error)
        return Fix.seen_from(
            sighting.camera.position,
            sighting.camera.apply(detection.position),
            math.hypot(noise.bearing_noise, detection.bearing_error, pose_error),
            math.hypot(noise.range_noise, detection.range_error),
        )

    def _owners(
        self, detections: list[Detection], fixes: list[Fix], sighting: Sighting
    ) -> dict[int, Track]:
        """The track of each detection that has no label, by the likeliest pairing of them all."""
        nameless = [index for index, detection in enumerate(detections) if not detection.label]
        if not nameless:
            return {}
        tracks = [track for track in self.tracks if not track.label]
        possible = [
            (row, column)
            for row, track in enumerate(tracks)
            for column, index in enumerate(nameless)
            if self._may_own(track, detections[index], fixes[index], sighting)
        ]
        pairs = dict(possible)
        if len(set(pairs.values())) < len(possible):  # some are contested
            costs = [[math.inf] * len(nameless) for _ in tracks]
            beliefs = {row: self._predict(tracks[row], sighting.stamp) for row in pairs}
            for row, column in possible:
                track, index = tracks[row], nameless[column]
                costs[row][column] = _surprise(track, beliefs[row], fixes[index], sighting)
                unlike = difference(track.appearance, detections[index].appearance)
                costs[row][column] += (
                    UNLIKE * (unlike / self.params.appearance.different - 1) * bool(unlike)
                )
                if track.id and track.id == detections[index].follows:
                    costs[row][column] -= FOLLOWED
            pairs = assign(costs, unpaired=MAX_SURPRISE)
        return {nameless[column]: tracks[row] for row, column in pairs.items()}

    def _may_own(self, track: Track, detection: Detection, fix: Fix, sighting: Sighting) -> bool:
        if detection.carried:
            return track.id == detection.follows
        if detection.follows and detection.appearance:  # it was followed in the image itself
            return track.id == detection.follows
        if track.is_left_behind(fix, sighting, self.params):
            return False  # if it is they, their colours give them their id back
        near = track.could_be(fix, sighting, self.params)
        return near and not track.looks_unlike(detection, sighting.stamp, self.params)

    def _update(
        self, track: Track | None, detection: Detection, fix: Fix, sighting: Sighting
    ) -> None:
        if detection.label:
            track = next((known for known in self.tracks if known.label == detection.label), None)
        if track is None:
            if detection.carried or self.params.ignores(fix.position):
                return
            track = Track(fix, sighting.stamp)
            track.label = detection.label
            self.tracks.append(track)
            belief = track.belief
        elif track.last_seen == sighting.stamp:
            return  # the source gave one label twice
        elif self._is_continuous(track, fix, sighting):
            belief = self._predict(track, sighting.stamp).corrected(fix)
        else:
            belief = MotionEstimate.starting_at(fix)
        track.see(belief, detection, sighting, self.params)
        sure = track.label or not detection.doubtful or track.hits >= self.params.confirmations
        if sure and not track.id:
            track.id = self._name(track, fix, sighting)

    def _name(self, track: Track, fix: Fix, sighting: Sighting) -> str:
        """A returner's old id, or else one that nobody has had."""
        if track.label and not track.appearance:
            return track.label
        params, colours = self.params, track.appearance
        lost = [
            t
            for t in self.tracks
            if t.id and not t.label and t.last_seen < sighting.stamp - MISSED
            if not (t.is_left_behind(fix, sighting, params) and t.is_too_far(fix, sighting.stamp))
        ]
        # A walker's first glimpse, half hidden, may have matched nobody. So may any doubtful one.
        near = (t for t in lost if t.could_be(fix, sighting, params))
        nearby = {t.id: t.appearance for t in near if t.velocity.norm() or track.hits > 1}
        anywhere = self._departed.looks | {t.id: t.appearance for t in lost}
        id_ = only_match(colours, nearby, params.appearance.different) or (
            params.appearance.memory and only_match(colours, anywhere, params.appearance.same)
        )
        if id_:
            self._departed.remove(id_)
            self.tracks = [other for other in self.tracks if other.id != id_]
            return id_
        self._names[stem := track.label or "person"] += 1
        return stem if track.label and self._names[stem] == 1 else f"{stem}_{self._names[stem]}"

    def _is_continuous(self, track: Track, fix: Fix, sighting: Sighting) -> bool:
        """A jump, or a shift during a long absence, says nothing about velocity."""
        unseen = sighting.stamp - track.last_seen
        brief = unseen <= max(self.params.motion.coast_time, self.params.visible_time)
        return brief and track.could_be(fix, sighting, self.params)

    def _predict(self, track: Track, stamp: float) -> MotionEstimate:
        return track.belief.predicted(stamp - track.last_seen, self.params.motion)

    def _is_kept(self, track: Track, stamp: float) -> bool:
        params, unseen = self.params, stamp - track.last_seen
        if not track.id:
            return unseen <= params.visible_time
        if params.ignores(track.position) and track.velocity.norm() == 0:
            return False  # a zone was drawn around them; passers-by keep their id
        return track.missing_for <= params.occlusion_time and unseen <= max(
            params.memory, params.occlusion_time
        )


def _surprise(track: Track, belief: MotionEstimate, fix: Fix, sighting: Sighting) -> float:
    """The cost of taking a fix for this person."""
    sight = (fix.position - sighting.camera.position).unit()
    across = (fix.position - track.position).cross(sight).norm()
    walked = belief.surprise(fix) + UNSEEN_SURPRISE * (not track.is_in_view(sighting))
    leapt = LEAP_SURPRISE + (across / LEAP_SPREAD) ** 2 / 2
    return min(walked, leapt, MAX_SURPRISE - 1)
