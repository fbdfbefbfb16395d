"""The work on one image: running the networks, and making one detection of each person."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from icu_gaze.core.geometry import Vec3
from icu_gaze.perception.detection import clothes, flow, heads
from icu_gaze.perception.detection.bodies import PosedBody, Stance, window_on
from icu_gaze.perception.detection.changes import ARMS, HEAD_POSE, LIPS
from icu_gaze.perception.detection.heads import FoundHead
from icu_gaze.perception.detection.params import PerceptionParams
from icu_gaze.perception.detection.posters import Posters
from icu_gaze.perception.detection.subject import Subject
from icu_gaze.perception.networks.models import (
    BODY_SIDE,
    FACE_SIDE,
    POSE_SIDE,
    Figure,
    Mesh,
    Models,
)
from icu_gaze.perception.tracking.appearance import difference
from icu_gaze.perception.tracking.detection import Detection
from icu_gaze.perception.video.exposure import bracketed, exposed, face_level
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.window import Spot, Window

OFF_CENTRE = 0.1  # of a window; landmarks are biased when the face is further from its middle
NEIGHBOURHOOD = 6  # face widths across, in which a lost face is looked for
UPRIGHT = 0.4  # radians by which a walker may lean
FLOATING = 1 / 3  # of `search.still_time`, for a face with no body under it
SHOULDER = 2.2  # face widths from the middle
HAIR = 1.6  # times as wide as the face is a head with its hair and neck
NEARER = 1.1  # times as wide; a face that is no wider may as well be behind
CARRY_TIME = 0.6  # seconds for which optical flow alone may follow someone
CARRY_TOLERANCE = 1.5  # times `appearance.different`, for clothes that optical flow follows
NO_BODY = 3  # misses in a row, after which a face is taken to have no body
TRUNK = 4  # face widths from the eyes down to the hips
SIZE_RATIOS = 0.6, 1.7  # of a head's width to the expected one, between which it may be the same
HAND_REACH = 1.3  # face widths from a wrist, within which a small head is a hand
BUILD_EASING = 0.3  # for each skeleton


class FrameAnalysis:
    """Runs the networks on one image, and collects the detections."""

    def __init__(
        self, frame: Frame, subjects: Sequence[Subject], models: Models, params: PerceptionParams
    ) -> None:
        self._frame, self._models, self._params = frame, models, params
        self._spots = {
            subject: heads.spot_at(frame, self._expected(subject), subject.track.size or 1.0)
            for subject in subjects
        }
        """Where each known head is: as expected, until it has been measured."""
        self._known: dict[Subject, Detection] = {}
        self._newcomers: dict[Spot, Detection] = {}

    def spot_of(self, subject: Subject) -> Spot:
        return self._spots[subject]

    def finish(self, posters: Posters) -> tuple[Detection, ...]:
        """One detection of each person who was found, and none of a picture."""
        frame, patience = self._frame, self._params.search.still_time or math.inf
        # A face that moves while a voice is heard needs no further proof.
        alone = bool(frame.voice) or len(self._spots) + len(self._newcomers) == 1
        for subject, seen in list(self._known.items()):
            subject.last = frame.image, self._spots[subject]
            if seen.carried:
                continue
            subject.found = frame.stamp
            speaks = frame.voice and subject.track.is_speaking(frame.stamp, self._params.tracking)
            if speaks or (subject.is_moving and subject.walks):
                subject.moves += 1
                continue
            spot = self._spots[subject]
            has_no_body = subject.skeleton_misses >= NO_BODY and frame.camera.shows(
                spot.u, spot.v + TRUNK * spot.width
            )
            still_time = patience * (FLOATING if has_no_body else 1)
            passed = not alone and self._is_passed(subject)
            is_picture, moved = posters.judge(frame, spot, subject.moves, still_time, alone, passed)
            subject.moves += moved
            self._known[subject] = replace(seen, lifeless=is_picture)
        # One who looked unlike a lost person may since have been found by their own track.
        taken = [self._spots[subject] for subject, seen in self._known.items() if not seen.carried]
        self._newcomers = {
            spot: each
            for spot, each in self._newcomers.items()
            if not any(spot.overlaps(other, 0.5) for other in taken)
            and not posters.judge(frame, spot, 0, patience, alone)[0]
        }
        known = (
            replace(
                seen, follows=subject.track.id, mouth=None if subject.hides_lips else seen.mouth
            )
            for subject, seen in self._known.items()
        )
        # A newcomer's window came from the detector's box, in which the lips' gap reads amiss.
        return (*known, *(replace(first, mouth=None) for first in self._newcomers.values()))

    def carry(self, subject: Subject) -> None:
        """Follow the pixels, for as long as a network has lately said whose they are."""
        frame, last, subject.last = self._frame, subject.last, None
        lately = last and frame.stamp - subject.found <= CARRY_TIME
        spot = flow.carried(*last, frame.image, self._spots[subject]) if last and lately else None
        if spot and self._shows(spot):
            colours = clothes.appearance(frame.image, spot)
            limit = CARRY_TOLERANCE * self._params.tracking.appearance.different
            if difference(colours, subject.track.appearance) > limit:
                return  # the pixels are those of someone who has passed in front
            self._spots[subject] = spot
            self._known[subject] = replace(self._where(subject), carried=True)

    def follow_face(self, subject: Subject) -> None:
        if self._is_occluded(subject):
            return
        head = None
        if subject.shows_face:
            eyes = self._frame.pose.apply(self._where(subject).position)
            orientation = subject.track.looking.orientation
            window = heads.window_at(self._frame, eyes, orientation, self._spots[subject])
            tolerance = HEAD_POSE if self._frame.voice is False else LIPS
            head = self._meshed(
                *subject.mesh.renewed(self._frame, window, self._mesh_in, tolerance)
            )
        if head is None or self._is_another(head.spot, subject):
            head = self._find_again(subject)
        head = head and head._replace(detection=self._with_appearance(head))
        if head and self._is_unlike(subject, head.detection):
            self._add_newcomer(head, subject)
            head = None
        subject.shows_face = head is not None and head.detection.orientation is not None
        if subject.shows_face:
            subject.last_confirmed = self._frame.stamp
        elif head and self._is_cut_off(head.spot):
            head = None
        if head is not None and self._is_confirmed(subject):
            self._record(subject, head)

    def follow_body(self, subject: Subject) -> None:
        spot = self._spots[subject]
        if self._is_occluded(subject) or (self._is_cut_off(spot) and not subject.shows_face):
            return
        if not (subject.track.id or subject.shows_face) and self._is_on_a_hand(spot):
            return
        window = subject.stance.window(spot, self._frame)
        if not subject.shows_face:
            self._confirm(subject, window)
        body, run = None, partial(self._figure_in, own=spot)
        if subject.shows_face and not subject.has_arm_rate and self._is_confirmed(subject):
            head_only = [spot._replace(width=HAIR * spot.width)]  # talking moves no arm
            body = self._posed(*subject.figure.renewed(self._frame, window, run, ARMS, head_only))
        elif self._is_confirmed(subject):
            body = self._posed(run(window), window)
        # A face that is followed says whose skeleton this must be. Without, they may have moved.
        leeway = 0.8 if subject.shows_face else 1.0 if subject in self._known else 2.0
        if body and (not body.spot.overlaps(spot, leeway) or self._is_another(body.spot, subject)):
            body = None
        if body and not subject.shows_face:
            head = self._head_of(body, subject.build)
            fits = _has_like_size_and_place(head.spot, spot) or not subject.track.id
            body = body if fits and not self._is_unlike(subject, head.detection) else None
        subject.shows_body = body is not None
        subject.skeleton_misses = 0 if body else subject.skeleton_misses + 1
        subject.hides_lips = body is not None and body.hides_lips
        if body is None:
            subject.stance = Stance()
            return
        trunk = body.spot
        if subject.shows_face:
            subject.build += BUILD_EASING * (spot.width / trunk.width - subject.build)
            # Where the face was not due, its track still knows better than the skeleton does.
            self._known.setdefault(subject, self._where(subject))
        elif subject not in self._known or self._known[subject].carried:
            self._record(subject, head)
        subject.stance = Stance.seen(body.axis, self._spots[subject], self._frame)
        detection = self._known[subject]
        skeleton = body.skeleton(
            detection.position, self._others(spot), self._frame, self._params.body
        )
        subject.follow_arms(self._frame.stamp, skeleton, self._params.budget)
        network, z = getattr(self._models, "hand", None), detection.position.z
        palms = tuple(subject.palms.shown(self._frame, body, z, network)) if network else ()
        subject.hand_up |= bool(palms)
        self._known[subject] = replace(detection, skeleton=skeleton, palms=palms)

    def search_faces(self, window: Window) -> None:
        for found in self._faces_in(window):
            if not self._is_vacant(found.spot):
                continue
            if head := self._mesh(found.window):
                self._add_newcomer(head)
            elif found.score >= self._params.search.sureness:  # in profile, or tiny
                self._verify_body(Stance().window(found.spot, self._frame), found.spot)

    def search_bodies(self, window: Window) -> None:
        sureness = self._params.search.sureness
        for spot, aligned in self._bodies_in(window, self.heads_in_sight(), sureness)[:2]:
            self._verify_body(aligned, spot)

    def try_shape(self, window: Window) -> None:
        """Detectors need something of a face. The pose network also knows a back or a side."""
        for _ in range(2):  # its first answer only says where to look
            picture = window.cut(self._frame.image, POSE_SIDE, self.heads_in_sight(), smear=True)
            body = PosedBody.placed(self._models.pose(exposed(picture)), window)
            if body.figure.score < self._params.search.sureness or not self._is_free(body.spot):
                return
            window = window_on(body.axis)
        head = self._head_of(body)
        in_range = head.detection.position.norm() <= self._params.search.range
        if in_range and self._shows(body.spot) and abs(window.angle) < UPRIGHT:
            self._add_newcomer(head)

    def _confirm(self, subject: Subject, window: Window) -> None:
        """The pose network finds a skeleton in furniture for ever, so get a second opinion."""
        search, spot = self._params.search, self._spots[subject]
        if subject.is_moving and subject.shows_body and subject.walks:
            subject.last_confirmed = self._frame.stamp  # furniture does not walk
        elif self._frame.stamp - subject.last_confirmed > search.trust_time / 2:
            found = self._bodies_in(window, self._others(spot), search.confidence)
            if any(head.overlaps(spot, 1.5) for head, _ in found):
                subject.last_confirmed = self._frame.stamp

    def _is_confirmed(self, subject: Subject) -> bool:
        return self._frame.stamp - subject.last_confirmed <= self._params.search.trust_time

    def _verify_body(self, window: Window, spot: Spot) -> None:
        if not self._is_free(spot):
            return
        body = self._posed(self._figure_in(window, spot), window)
        if body and body.spot.overlaps(spot, 1.0):
            self._add_newcomer(self._head_of(body))

    def _add_newcomer(self, head: FoundHead, replacing: Subject | None = None) -> None:
        if head.detection.position.norm() > self._params.search.reach:
            return
        if not head.detection.orientation and self._is_cut_off(head.spot):
            return
        if head.detection.orientation if replacing else self._is_vacant(head.spot):
            head = head._replace(detection=self._with_appearance(head))
            self._newcomers[head.spot] = heads.ranged(
                head, self._frame, None, 0.0, self._params.face
            )

    def _find_again(self, subject: Subject) -> FoundHead | None:
        spot = self._spots[subject]
        candidates = [
            head
            for head in self._faces_in(Window(spot.u, spot.v, NEIGHBOURHOOD * spot.width))
            if _has_like_size_and_place(head.spot, spot)
            and not self._is_another(head.spot, subject)
        ]
        if not candidates:
            return None
        nearest = min(candidates, key=lambda head: math.dist(head.spot, spot))
        return self._mesh(nearest.window) or nearest

    def _faces_in(self, window: Window) -> list[FoundHead]:
        return [
            heads.from_box(face, window, self._frame)
            for picture in bracketed(window.cut(self._frame.image, FACE_SIDE))
            for face in self._models.find_faces(picture, self._params.search.confidence)
        ]

    def _bodies_in(
        self, window: Window, hidden: list[Spot], threshold: float
    ) -> list[tuple[Spot, Window]]:
        """Each one's head, and the window for its skeleton."""
        pictures, bodies = bracketed(window.cut(self._frame.image, BODY_SIDE, hidden)), []
        for found in chain(*(self._models.find_bodies(each, threshold) for each in pictures)):
            corners = window.to_image(found.head)
            u, v = corners.mean(axis=0)
            spot = Spot(u, v, math.dist(*corners) / 2)
            bodies.append((spot, window_on(window.to_image(found.axis))))
        return bodies

    def _mesh(self, window: Window, tries: int = 2) -> FoundHead | None:
        return self._meshed(self._mesh_in(window), window, tries)

    def _mesh_in(self, window: Window) -> Mesh:
        return self._models.face_mesh(exposed(window.cut(self._frame.image, FACE_SIDE, smear=True)))

    def _meshed(self, mesh: Mesh, window: Window, tries: int = 2) -> FoundHead | None:
        if mesh.score < self._params.face.confidence:
            return None
        head = heads.from_mesh(mesh, window, self._frame, self._params.face)
        miss = math.dist(head.window[:3], window[:3]) / window.side
        if miss > OFF_CENTRE and tries > 1:
            return self._mesh(head.window, tries - 1)
        return head if self._shows(head.spot) else None

    def _figure_in(self, window: Window, own: Spot) -> Figure:
        # The network goes for the clearest face that it can see, so it is shown only one.
        picture = window.cut(self._frame.image, POSE_SIDE, self._others(own), smear=True)
        return self._models.pose(exposed(picture, face_level(self._frame.image, own)))

    def _posed(self, figure: Figure, window: Window) -> PosedBody | None:
        body = PosedBody.placed(figure, window)
        sure = figure.score >= self._params.body.confidence
        return body if sure and self._shows(body.spot) else None

    def _head_of(self, body: PosedBody, build: float = 1.0) -> FoundHead:
        spot = body.spot._replace(width=body.spot.width * build)
        head = heads.from_spot(spot, Window(*spot), self._frame)
        hips = body.axis[0]
        lean = (hips[0] - spot.u) / max(hips[1] - spot.v, TRUNK * spot.width)
        colours = clothes.appearance(self._frame.image, spot, lean)
        return head._replace(detection=replace(head.detection, appearance=colours))

    def _with_appearance(self, head: FoundHead) -> Detection:
        """A face says nothing of clothes that a nearer person's shoulder may hide."""
        u, _, width = head.spot
        nearer = (other for other in self._others(head.spot) if other.width > width)
        if head.detection.orientation and any(abs(o.u - u) < SHOULDER * o.width for o in nearer):
            return head.detection
        colours = head.detection.appearance or clothes.appearance(self._frame.image, head.spot)
        return replace(head.detection, appearance=colours)

    def _is_unlike(self, subject: Subject, seen: Detection) -> bool:
        return subject.track.looks_unlike(seen, self._frame.stamp, self._params.tracking)

    def _where(self, subject: Subject) -> Detection:
        """In the direction of their spot, and as far away as they were expected."""
        frame, spot = self._frame, self._spots[subject]
        sight = Vec3(*frame.camera.rays(np.array([spot[:2]]))[0].tolist()).unit()
        return heads.rough_detection(sight * self._expected(subject).distance(frame.pose.position))

    def _record(self, subject: Subject, head: FoundHead) -> None:
        self._spots[subject] = head.spot
        frame, track = self._frame, subject.track
        # Without landmarks for long, the track is too unsure of its distance to doubt the sensor.
        lately = frame.stamp - track.looking.stamp <= self._params.tracking.visible_time
        z = frame.pose.local(self._expected(subject)).z if lately else 0.0
        self._known[subject] = heads.ranged(head, frame, track.size, z, self._params.face)

    def _expected(self, subject: Subject) -> Vec3:
        return subject.track.expected(self._frame.stamp, self._params.tracking)

    def heads_in_sight(self) -> list[Spot]:
        """Of everyone who is in sight. Where someone went missing, another may be found."""
        lately = self._params.tracking.visible_time
        return [
            spot
            for subject, spot in self._spots.items()
            if subject in self._known or self._frame.stamp - subject.track.last_seen <= lately
        ] + list(self._newcomers)

    def _others(self, own: Spot) -> list[Spot]:
        return [spot for spot in self.heads_in_sight() if not spot.overlaps(own)]

    def _is_occluded(self, subject: Subject) -> bool:
        """Behind a nearer face, which the networks would take for theirs."""
        spot, in_sight = self._spots[subject], self.heads_in_sight()
        # In a street, where people cross all the time, more ids are lost by this than are kept.
        return (
            self._frame.on_head
            and subject.shows_face
            and any(
                place.width > NEARER * spot.width and place.overlaps(spot, 1.0)
                for other, place in self._spots.items()
                if other.shows_face and other.track.id and place in in_sight
            )
        )

    def _is_passed(self, subject: Subject) -> bool:
        """A walker's body is beside their face, or over it."""
        own = self._spots[subject]
        return any(
            abs(spot.u - own.u) < SHOULDER * spot.width + own.width
            for other, spot in self._spots.items()
            if other is not subject and other.walks and not subject.walks
        )

    def _is_cut_off(self, spot: Spot) -> bool:
        """Half a head misleads the networks. A camera on the head can turn to see all of it."""
        return (
            self._frame.on_head and not spot.width < spot.u < self._frame.camera.width - spot.width
        )

    def _is_free(self, spot: Spot) -> bool:
        """Hands and hair pass for heads, and the body around them is real enough."""
        covered = any(each.covers(spot) for each in self.heads_in_sight())
        return self._is_vacant(spot) and not covered and not self._is_on_a_hand(spot)

    def _is_on_a_hand(self, spot: Spot) -> bool:
        for subject, head in self._spots.items():
            wrists = subject.track.wrists(self._frame.stamp, self._params.tracking)
            if wrists and spot.width < head.width:
                hands = (Spot(u, v, head.width) for u, v in self._frame.pixels(*wrists))
                if any(spot.overlaps(hand, HAND_REACH) for hand in hands):
                    return True
        return False

    def _is_vacant(self, spot: Spot) -> bool:
        return not any(spot.overlaps(other, 1.0) for other in self.heads_in_sight())

    def _is_another(self, spot: Spot, subject: Subject) -> bool:
        """Whether a head that was found for `subject` is better explained by someone else."""
        misfit, in_sight = math.dist(spot, self._spots[subject]), self.heads_in_sight()

        def has_more_right(other: Subject, place: Spot) -> bool:
            if other in self._known and not self._known[other].carried:
                return True
            if spot.overlaps(place, 0.5):  # two must not share one head
                return other.found > subject.found
            return math.dist(spot, place) < misfit

        return any(
            spot.overlaps(place) and has_more_right(other, place)
            for other, place in self._spots.items()
            if other is not subject and place in in_sight
        )

    def _shows(self, spot: Spot) -> bool:
        return self._frame.camera.shows(spot.u, spot.v)


def _has_like_size_and_place(found: Spot, expected: Spot) -> bool:
    least, most = SIZE_RATIOS
    return least < found.width / expected.width < most and found.overlaps(expected, 2.0)
