"""A voice is heard and no lips move: a head that carries its camera goes to find the speaker."""

import math
from dataclasses import dataclass, field, replace

from icu_gaze.attention.look import FAR, Look, Plan, Rank, own_event
from icu_gaze.attention.rule import Rule
from icu_gaze.attention.rules.exploring import BEARINGS, USABLE, bearings_in_view, neck_yaw
from icu_gaze.attention.scene import Scene
from icu_gaze.core.geometry import Vec3, clamp, wrap_angle
from icu_gaze.core.people import Person

LIPS_TIME = 0.5  # seconds in which moving lips are usually noticed
PATIENT_TIME = 1.0  # seconds for which they are watched after a turn, or in the middle of a speech
SEARCH_AFTER = 1.2  # seconds, or twice that in the middle of a speech, before the room is searched
PAUSE = 0.4  # seconds of silence, after which the voice may be someone else's
LONGEST_TRY = 3.0  # seconds, after which a place counts as tried although the neck never got there
LONGEST_SEARCH = 15.0  # seconds of a voice whose speaker is never found
FIRST_BACKOFF, LONGEST_BACKOFF = 20.0, 320.0  # seconds; a radio is ignored longer each time
FALSE_ALARMS = 1  # in a row are forgiven, since lips are missed at times
FORGETTING = 10.0  # seconds of quiet, after which a voice is news again
OVERSHOOT = 0.7  # of half the view, by which a search turns past the nearest untried bearing


def is_search(look: Look) -> bool:
    return look.event.cause == "voice" and look.rank is Rank.SEARCH


@dataclass
class VoiceSearch(Rule):
    """Tries the people who are out of view, likeliest first, and then the rest of the room."""

    rank, interrupts = Rank.SEARCH, "at once"
    heard_for: float = 0.0
    """For how long this utterance has been heard without a speaker."""
    silence: float = 0.0
    after_pause: bool = True
    """Whether there was silence since anyone was seen to speak."""
    watched: dict[str, float] = field(default_factory=dict)
    """For how long each person has been in view during this utterance."""
    covered: list[float] = field(default_factory=lambda: [0.0] * len(BEARINGS))
    """The same, for each of the `BEARINGS`."""
    tried_for: float = 0.0
    bearing: int = 0
    """The index of the one that the running search is for."""
    unexplained_for: float = 0.0
    """For how long voices have been heard since a speaker was last seen."""
    backoff: float = 0.0
    """For how long voices were ignored after the last search that found nobody."""
    ignores_until: float = -math.inf
    ruled_out: list[str] | None = None
    """Those whom the running search had tried when it turned to the room. None between searches."""
    false_alarms: int = 0
    """How many searches in a row have ended at one of those."""
    quiet_for: float = 0.0
    """Since any voice was heard, even one that is ignored."""

    def observe(self, scene: Scene) -> None:
        speakers = [each.id for each in scene.people.values() if each.visible and each.speaking]
        self._judge_searches(speakers, scene)
        found = bool(speakers)
        heard = scene.floor.hears_unseen_voice(scene.t) and scene.t >= self.ignores_until
        self.silence = 0.0 if found or heard else self.silence + scene.dt
        self.after_pause = not found and (self.after_pause or not heard)
        self.unexplained_for = 0.0 if found else self.unexplained_for + scene.dt * heard
        if found or self.silence > PAUSE:
            self.heard_for, self.watched, self.covered = 0.0, {}, [0.0] * len(BEARINGS)
        elif heard:
            self._watch(scene)
        if not (look := scene.look) or not is_search(look):
            return
        # Through a pause it stays, since the voice may go on from there.
        if found or scene.floor.robot_speaks or self._has_tried(look, scene):
            scene.look = replace(look, duration=0.0)

    def plan(self, scene: Scene) -> Plan:
        if not (scene.params.exploring.enabled and scene.events.head_camera_fov) or self.silence:
            return ()
        if self.heard_for < (LIPS_TIME if self.after_pause else PATIENT_TIME):
            return ()
        self.tried_for = 0.0
        look = None
        if self.unexplained_for < LONGEST_SEARCH:
            look = self._toward_the_sound(scene) or self._at_a_person(scene)
        wait = SEARCH_AFTER * (1 if self.after_pause else 2)
        if look is None and (self.heard_for < wait or scene.floor.circle.closed):
            return ()  # a short remark is not worth a search, nor is anything in a dialogue
        if look is None and self.unexplained_for < LONGEST_SEARCH:
            look = self._into_the_room(scene)
        if look is None:
            self._back_off(scene)
        elif not self.ruled_out:
            self.ruled_out = [] if look.event.target else list(scene.people)
        return (look,) if look else ()

    def _judge_searches(self, speakers: list[str], scene: Scene) -> None:
        """A radio is heard in each pause of a visitor's, and their next word ends each search."""
        is_quiet = not (speakers or scene.floor.hears_unseen_voice(scene.t))
        self.quiet_for = self.quiet_for + scene.dt if is_quiet else 0.0
        if speakers and self.ruled_out is not None and speakers[0] in self.ruled_out:
            self.ruled_out, self.false_alarms = None, self.false_alarms + 1
            if self.false_alarms > FALSE_ALARMS:
                self._back_off(scene)
        elif (speakers and self.ruled_out is not None) or self.quiet_for > FORGETTING:
            self.ruled_out, self.false_alarms, self.unexplained_for = None, 0, 0.0
            self.backoff, self.ignores_until = 0.0, -math.inf

    def _back_off(self, scene: Scene) -> None:
        self.backoff = clamp(2 * self.backoff, FIRST_BACKOFF, LONGEST_BACKOFF)
        self.ignores_until, self.unexplained_for, self.ruled_out = scene.t + self.backoff, 0.0, None

    def _watch(self, scene: Scene) -> None:
        self.heard_for += scene.dt
        self.watched = {
            id_: self.watched.get(id_, 0.0) + scene.dt * person.visible
            for id_, person in scene.people.items()
        }
        for index, is_seen in enumerate(bearings_in_view(neck_yaw(scene), scene)):
            self.covered[index] += scene.dt * is_seen

    def _toward_the_sound(self, scene: Scene) -> Look | None:
        """If microphones have just placed it outside the camera's view."""
        sound = scene.selection.strongest(scene, lambda event: event.cause == "sound")
        if sound is None or scene.t - sound.stamp > LIPS_TIME:
            return None
        yaw = scene.events.body.local(sound.position).angles()[0]
        if abs(wrap_angle(yaw - neck_yaw(scene))) < USABLE * scene.events.head_camera_fov:
            return None
        self.bearing = min(range(len(BEARINGS)), key=lambda i: abs(wrap_angle(BEARINGS[i] - yaw)))
        event = own_event("exogenous", "voice", scene.t, sound.position, sound.target)
        return Look(event, self.rank, "the voice comes from there", LONGEST_TRY, head_alignment=1.0)

    def _at_a_person(self, scene: Scene) -> Look | None:
        untried = (p for p in scene.people.values() if self.watched.get(p.id, 0.0) < LIPS_TIME)
        if (person := max(untried, key=lambda p: _likelihood(p, scene), default=None)) is None:
            return None
        event = own_event("exogenous", "voice", scene.t, person.position, person.id)
        return Look(event, self.rank, "may be the one who is heard", LONGEST_TRY)

    def _into_the_room(self, scene: Scene) -> Look | None:
        """Toward the untried bearing that is nearest to straight ahead, where people gather."""
        half, facing = USABLE * scene.events.head_camera_fov, neck_yaw(scene)
        reach = math.radians(scene.params.exploring.scan_deg)
        untried = [
            (abs(bearing) + abs(bearing - facing) / 4, index)
            for index, bearing in enumerate(BEARINGS)
            if abs(bearing) < reach and self.covered[index] < LIPS_TIME
        ]
        if not untried:
            return None
        _, self.bearing = min(untried)
        bearing, farthest = BEARINGS[self.bearing], max(0.0, reach - half)
        yaw = clamp(bearing + math.copysign(OVERSHOOT * half, bearing), -farthest, farthest)
        event = own_event("exogenous", "voice", scene.t, Vec3.from_angles(yaw, 0) * FAR)
        reason = "the voice is of nobody whom it knows of"
        return Look(event, self.rank, reason, LONGEST_TRY, on_body=True, head_alignment=1.0)

    def _has_tried(self, look: Look, scene: Scene) -> bool:
        """Whether the running look has had time to show that the speaker is not there."""
        self.tried_for += scene.dt
        gives_up = self.tried_for >= LONGEST_TRY - scene.dt
        if id_ := look.event.target:
            self.watched[id_] = self.watched.get(id_, 0.0) + PATIENT_TIME * gives_up
            return self.watched[id_] >= PATIENT_TIME
        self.covered[self.bearing] += (PATIENT_TIME + PAUSE) * gives_up
        return self.covered[self.bearing] >= PATIENT_TIME + PAUSE


def _likelihood(person: Person, scene: Scene) -> tuple[bool, bool, bool, float]:
    """Someone in view costs no turn. Then come the partner, and who has lately talked most."""
    floor, id_ = scene.floor, person.id
    is_named, is_member = id_ == floor.dialogue.partner, id_ in floor.circle.members
    return person.visible, is_named, is_member, floor.circle.talk_share.get(id_, 0.0)
