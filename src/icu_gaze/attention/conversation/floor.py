"""Who has the floor: whether there is a conversation, with whom, and when the turn passes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from icu_gaze.attention.conversation.circle import Circle
from icu_gaze.attention.conversation.involvement import Involvement
from icu_gaze.attention.scene_view import SceneView
from icu_gaze.core.events import Event
from icu_gaze.core.requests import Conversation, Speech

Turn = Literal["addressed", "new_speaker", "handover", "attended"]
LONGEST_SPEECH = 10  # times `floor.speech_timeout`; a later expected end comes from another clock
GROUP_HOLD = 4  # times `floor.hold`, since a meeting outlasts longer silences than a chat
MICROPHONE_TIMEOUT = 1.0  # seconds without a report from perception of whether it hears a voice
OVERRUN = 2.0  # seconds; speech may last this much longer than it was expected to
# Log odds, beside those of `Involvement`.
IS_PARTNER = 0.1  # so that the gaze does not flicker between two who nearly tie
SPEAKS_UNWATCHED = 1.2  # to the robot; in the meetings, the listeners' looks announce a new speaker
IS_NAMED = 1.5  # by the dialogue; only someone who speaks to the robot overcomes this


@dataclass
class Floor:
    """The state of the conversation: who speaks, who the partner is, and who is owed a look."""

    partner: str = ""
    """Empty while there is no conversation."""
    speakers: list[str] = field(default_factory=list)
    robot_speaks: bool = False
    timeouts: int = 0
    """How often the robot's speech has timed out, since nothing said that it had ended."""
    turn: tuple[str, Turn] | None = None
    """Someone who is owed a look now, and why. Whoever gives it clears this."""
    speech: Speech = Speech(False)
    speech_ends: float = -math.inf
    owes_handover: bool = False
    last_speech: float = -math.inf
    """When anyone last spoke, or a dialogue was under way."""
    last_spoke: dict[str, float] = field(default_factory=dict)
    decks: dict[str, list[int]] = field(default_factory=dict)
    """For the even draws that time the gaze."""
    circle: Circle = field(default_factory=Circle)
    involvement: Involvement = field(default_factory=Involvement)
    requested: Conversation = Conversation()
    """The last message on the topic `conversation`, unchanged."""
    dialogue: Conversation = Conversation()
    """The state that holds now: the requested one, until speech, a timeout or waking ends it."""
    dialogue_expires: float = -math.inf
    lapses: int = 0
    """How often a requested state has timed out."""
    last_glance: float = -math.inf
    """When the gaze last went to someone other than the partner, or the conversation began."""
    unseen_voice: bool = False
    last_voice_report: float = -math.inf
    """When perception last said whether it hears such a voice."""

    def has_microphone(self, t: float) -> bool:
        return t - self.last_voice_report < MICROPHONE_TIMEOUT

    def hears_unseen_voice(self, t: float) -> bool:
        return self.unseen_voice and self.has_microphone(t) and not self.robot_speaks

    @property
    def state(self) -> str:
        if self.robot_speaks:
            return "speaking"
        return "listening" if self.dialogue.state == "speaking" else self.dialogue.state

    def follow(self, request: Conversation, scene: SceneView) -> None:
        """Take the state that the dialogue software requests."""
        self.dialogue_expires = scene.t + scene.params.floor.speech_timeout
        # A mere repeat must not end speech that another topic has begun since.
        if request == self.requested and request.state != "speaking" and self.robot_speaks:
            return
        before, self.dialogue, self.requested = self.state, request, request
        if request.state != "speaking":
            self.robot_speaks = self.owes_handover = False
        else:
            self.hear(self.speech if self.robot_speaks else Speech(True), scene)
        if request.state == "listening" != before and self.partner:
            self.turn = self.partner, "handover"

    def hear(self, speech: Speech, scene: SceneView) -> None:
        """The robot's own speech."""
        if not speech.speaking:
            self.owes_handover |= speech.yields_turn and not self.speech.yields_turn
            self.robot_speaks = False
            if speech.addressee in scene.people:
                self.partner = speech.addressee
            return
        if self.dialogue.state in ("thinking", "asleep"):
            self.dialogue = Conversation("speaking", self.dialogue.partner)
        if not self.robot_speaks or speech != self.speech:
            self.owes_handover = speech.yields_turn
            if speech.addressee in scene.people and speech.addressee != self.partner:
                self._pass_to(speech.addressee, "addressed")
        self.speech, self.robot_speaks = speech, True
        left, timeout = (speech.expected_end or 0.0) - scene.t, scene.params.floor.speech_timeout
        plausible = 0 < left <= LONGEST_SPEECH * timeout
        self.speech_ends = scene.t + (left + OVERRUN if plausible else timeout)

    def observe(self, scene: SceneView, cues: Iterable[Event]) -> None:
        if self.robot_speaks and scene.t > self.speech_ends:
            self.robot_speaks, self.owes_handover, self.dialogue = False, False, Conversation()
            self.timeouts += 1
        self._expire(scene)
        named = self.dialogue.partner if self.dialogue.partner in scene.people else ""
        in_dialogue = self.dialogue.state not in ("idle", "asleep")
        self.circle.observe(scene, cues, named, in_dialogue)
        self.involvement.observe(scene.people, scene.events.head.position, scene.dt)
        members = (scene.people[id_] for id_ in self.circle.members)
        self.speakers = [each.id for each in members if each.visible and each.speaking]
        if not self.partner:
            self.last_glance = scene.t
        if self.speakers or self.robot_speaks or in_dialogue:
            self.last_speech = scene.t
        hold = scene.params.floor.hold * (GROUP_HOLD if len(self.circle.members) > 1 else 1)
        if scene.t - self.last_speech > hold:
            self.partner, self.turn = "", None
        else:
            self._choose_partner(scene, named)
        self.last_spoke = {k: t for k, t in self.last_spoke.items() if k in scene.people}
        self.last_spoke |= dict.fromkeys(self.speakers, scene.t)
        if self.owes_handover and self._is_ending(scene):
            self.owes_handover = False
            self.turn = (self.partner, "handover") if self.partner else None

    def merit(self, id_: str, scene: SceneView, partner: str = "", named: str = "") -> float:
        """How likely a person in the robot's place would be to look at them, as log odds."""
        talk_share = self.circle.talk_share[id_]
        favour = IS_PARTNER * (id_ == partner) + IS_NAMED * (id_ == named)
        if self.involvement.speaks_unwatched(id_):
            favour += SPEAKS_UNWATCHED
        if id_ in self.speakers and len(self.speakers) > 1:  # two at once are heard in turn
            favour -= scene.share(id_) * max(0.0, 2 * talk_share - 1)
        return self.involvement.log_odds(id_, scene.params.partner) + favour

    def _expire(self, scene: SceneView) -> None:
        if self.dialogue.state == "asleep":
            engages = any(each.change == "engaged" for each in scene.events.engagement)
            if engages and scene.params.floor.wakes:
                self.dialogue = Conversation()
        elif self.robot_speaks or (self.state == "listening" and self.speakers):
            self.dialogue_expires = scene.t + scene.params.floor.speech_timeout
        elif scene.t > self.dialogue_expires:
            self.lapses += self.dialogue.state != "idle"
            self.dialogue = Conversation()

    def _choose_partner(self, scene: SceneView, named: str) -> None:
        """Whom the robot addresses, or else whom a person in its place would look at."""
        if self.robot_speaks and self.speech.addressee in scene.people:
            self.partner = self.speech.addressee
            return
        circle, partner = self.circle, self.partner
        if named and self.state in ("speaking", "thinking"):
            best = named
        elif self.hears_unseen_voice(scene.t) and partner in scene.people:
            best = partner  # their lips may only have been missed
        elif (circle.members and not circle.overhears) or self.speakers:
            best = max(circle.members, key=lambda id_: self.merit(id_, scene, partner, named))
        else:
            nearest = scene.nearest_person()
            best = partner if partner in scene.people else nearest.id if nearest else ""
        silence = scene.t - self.last_spoke.get(best, -math.inf)
        begins = best in self.speakers and silence > max(scene.params.floor.pause, 2 * scene.dt)
        if not best:
            self.partner, self.turn = "", None
        # An aversion from the one who goes on speaking runs its course.
        elif best != partner or (begins and scene.target != best):
            self._pass_to(best, "new_speaker" if best in self.speakers else "attended")

    def _pass_to(self, id_: str, why: Turn) -> None:
        self.partner, self.turn = id_, (id_, why)

    def _is_ending(self, scene: SceneView) -> bool:
        end, lead = self.speech.expected_end, scene.params.floor.handover_lead
        return not self.robot_speaks or (end is not None and scene.t >= end - lead)
