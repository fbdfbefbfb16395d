"""With a narrow camera on the head, knowing who is there takes looking around."""

import math
from dataclasses import dataclass, field, replace

from icu_gaze.attention.look import FAR, Look, Plan, Rank, own_event
from icu_gaze.attention.rule import Rule
from icu_gaze.attention.scene import Scene
from icu_gaze.core.geometry import X_AXIS, Vec3, clamp, wrap_angle

BEARINGS = tuple(math.radians(degrees) for degrees in range(-180, 180, 10))
USABLE = 0.45  # of the angle of view, to either side: a face on the very edge is not found
MEASURING_TURN = 0.15  # radians, by which perception has measured the camera


def neck_yaw(scene: Scene) -> float:
    """How far the face is turned to the left of the body."""
    events = scene.events
    return (events.body.orientation.inverse() @ events.head.orientation).rotate(X_AXIS).angles()[0]


def bearings_in_view(yaw: float, scene: Scene) -> list[bool]:
    """For each of the `BEARINGS`, whether the head's camera covers it with the neck at `yaw`."""
    half = USABLE * scene.events.head_camera_fov
    return [abs(wrap_angle(bearing - yaw)) <= half for bearing in BEARINGS]


def is_still_turning(look: Look, position: Vec3, scene: Scene) -> bool:
    """A look that is meant to bring something into the camera's view has not yet done so."""
    person, fov = scene.people.get(look.event.target), scene.events.head_camera_fov
    if not fov or look.rank is not Rank.EXPLORING or (person and person.visible):
        return False
    return scene.events.head.local(position).angle_to(X_AXIS) > fov / 4


@dataclass
class Exploring(Rule):
    """Revisits people and scans the room. Its looks are endogenous, so the neck does not dawdle."""

    rank, interrupts = Rank.EXPLORING, "never"
    unseen: list[float] = field(default_factory=lambda: [math.inf] * len(BEARINGS))
    """The time since each of the `BEARINGS` was in view."""
    calm: float = 0.0
    aim: tuple[float, float] = 0.0, 0.0
    scanned: float = 0.0
    has_turned: bool = False

    def observe(self, scene: Scene) -> None:
        if scene.events.head_camera_fov:
            self._cover(yaw := neck_yaw(scene), scene, scene.dt)
            self.has_turned |= abs(yaw) > MEASURING_TURN
            self._give_up_in_time(scene)
            # Someone who is on the move would be gone by the time the head came back.
            person = scene.people.get(scene.target)
            following = person and person.velocity.norm() > scene.params.exploring.walking_speed
            self.calm = 0.0 if following else self.calm + scene.dt

    def plan(self, scene: Scene) -> Plan:
        params = scene.params.exploring
        if not (params.enabled and scene.events.head_camera_fov):
            return ()
        if scene.floor.partner in scene.people:
            return ()  # nobody looks round the room in the middle of a conversation
        if self.calm < params.calm_time and any(p.visible for p in scene.people.values()):
            return ()
        look = self._revisit(scene) or self._scan(scene)
        return (replace(look, head_alignment=1.0),) if look else ()

    def _revisit(self, scene: Scene) -> Look | None:
        unseen = {
            id_: min(scene.t - person.last_seen, scene.waited(id_))
            for id_, person in scene.people.items()
            if not person.visible
        }
        params, id_ = scene.params.exploring, max(unseen, key=unseen.__getitem__, default=None)
        if id_ is None or unseen[id_] < params.revisit_after:
            return None
        event = own_event("endogenous", "revisit", scene.t, scene.people[id_].position, id_)
        return Look(event, Rank.EXPLORING, f"unseen for {unseen[id_]:.0f} s", params.gaze_time)

    def _scan(self, scene: Scene) -> Look | None:
        params = scene.params.exploring
        reach = math.radians(params.scan_deg)
        in_company = any(person.visible for person in scene.people.values())
        due = params.scan_after_in_company if in_company else params.scan_after
        unseen = dict(zip(BEARINGS, self.unseen, strict=True))
        stale = [b for b, age in unseen.items() if abs(b) <= reach and age >= due]
        if not stale or scene.events.engaged:
            return None
        bearing = max(stale, key=lambda b: (unseen[b], abs(b)))
        farthest = max(0.0, reach - USABLE * scene.events.head_camera_fov)
        yaw = clamp(bearing, -farthest, farthest)
        self.aim, self.scanned = (yaw, bearing), 0.0
        reason = "has not looked there lately"
        event = own_event("endogenous", "scan", scene.t, Vec3.from_angles(yaw, 0) * FAR)
        return Look(event, Rank.EXPLORING, reason, params.gaze_time, on_body=True)

    def _give_up_in_time(self, scene: Scene) -> None:
        """A scan that ran its course counts, even if the neck could not get there."""
        if scene.look and scene.look.event.cause == "scan":
            self.scanned += scene.dt
            if self.scanned >= scene.look.duration - scene.dt:
                yaw, bearing = self.aim
                self._cover(yaw, scene)
                self.unseen[BEARINGS.index(bearing)] = 0.0

    def _cover(self, yaw: float, scene: Scene, dt: float = 0.0) -> None:
        for index, seen in enumerate(bearings_in_view(yaw, scene)):
            self.unseen[index] = 0.0 if seen else self.unseen[index] + dt
