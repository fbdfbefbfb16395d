"""Who has the floor: whether there is a conversation, with whom, and when the turn passes."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from icu_gaze.attention.conversation.circle import Circle
from icu_gaze.config.params import number, switch
from icu_gaze.core.requests import Conversation, Speech

if TYPE_CHECKING:
    from icu_gaze.attention.scene import Scene

Turn = Literal["addressed", "new_speaker", "handover", "attended"]
LONGEST_SPEECH = 10  # timeouts; a later expected end comes from another clock
IN_A_GROUP = 4  # times the hold, since a meeting outlasts longer silences than a chat
DEAF_AFTER = 1.0  # seconds without a word from perception on what it hears
OVERRUN = 2.0  # seconds; speech may last this much longer than it was expected to


@dataclass(frozen=True)
class FloorParams:
    """The parameters `floor.*` of the `selective_attention` node."""

    hold: float = number(3, 0, 600, "s", "A conversation outlasts a silence this long.")
    pause: float = number(1, 0, 60, "s", "Speaking after a pause this long is a new turn.")
    speech_timeout: float = number(
        30, 1, 3600, "s", "The robot's speech or state is over if nothing confirms it this long."
    )
    handover_lead: float = number(
        1, 0, 60, "s", "How long before the end of its speech the robot turns to the addressee."
    )
    wakes: bool = switch(True, "Wake from sleep when someone engages.")


@dataclass
class Floor:
    """The state of the conversation: who speaks, who the partner is, and who is owed a look."""

    partner: str = ""
    """Empty while there is no conversation."""
    speakers: list[str] = field(default_factory=list)
    robot_speaks: bool = False
    timeouts: int = 0
    """How often the robot's speaking flag has stuck."""
    turn: tuple[str, Turn] | None = None
    """Someone who is owed a look now, and why. Whoever gives it clears this."""
    speech: Speech = Speech(False)
    speech_ends: float = -math.inf
    owes_handover: bool = False
    last_word: float = -math.inf
    last_spoke: dict[str, float] = field(default_factory=dict)
    decks: dict[str, list[int]] = field(default_factory=dict)
    """For the even draws that time the gaze."""
    circle: Circle = field(default_factory=Circle)
    told: Conversation = Conversation()
    sent: Conversation = Conversation()
    """As it came, where `told` also follows the robot's speech, timeouts and waking."""
    told_until: float = -math.inf
    lapses: int = 0
    """How often the sender has abandoned a state."""
    glanced: float = -math.inf
    """When the gaze last went to someone other than the partner, or the conversation began."""
    unseen_voice: bool = False
    listened: float = -math.inf
    """When perception last said whether it hears such a voice."""

    def has_microphone(self, t: float) -> bool:
        return t - self.listened < DEAF_AFTER

    def hears_unseen_voice(self, t: float) -> bool:
        return self.unseen_voice and self.has_microphone(t) and not self.robot_speaks

    @property
    def state(self) -> str:
        if self.robot_speaks:
            return "speaking"
        return "listening" if self.told.state == "speaking" else self.told.state

    def follow(self, told: Conversation, scene: Scene) -> None:
        """The dialogue's own word on its state."""
        self.told_until = scene.t + scene.params.floor.speech_timeout
        # A mere repeat must not end speech that another topic has begun since.
        if told == self.sent and told.state != "speaking" and self.robot_speaks:
            return
        before, self.told, self.sent = self.state, told, told
        if told.state != "speaking":
            self.robot_speaks = self.owes_handover = False
        else:
            self.hear(self.speech if self.robot_speaks else Speech(True), scene)
        if told.state == "listening" != before and self.partner:
            self.turn = self.partner, "handover"

    def hear(self, speech: Speech, scene: Scene) -> None:
        """The robot's own speech."""
        if not speech.speaking:
            self.owes_handover |= speech.yields_turn and not self.speech.yields_turn
            self.robot_speaks = False
            if speech.addressee in scene.people:
                self.partner = speech.addressee
            return
        if self.told.state in ("thinking", "asleep"):
            self.told = Conversation("speaking", self.told.partner)
        if not self.robot_speaks or speech != self.speech:
            self.owes_handover = speech.yields_turn
            if speech.addressee in scene.people and speech.addressee != self.partner:
                self._pass_to(speech.addressee, "addressed")
        self.speech, self.robot_speaks = speech, True
        left, timeout = (speech.expected_end or 0.0) - scene.t, scene.params.floor.speech_timeout
        plausible = 0 < left <= LONGEST_SPEECH * timeout
        self.speech_ends = scene.t + (left + OVERRUN if plausible else timeout)

    def observe(self, scene: Scene) -> None:
        if self.robot_speaks and scene.t > self.speech_ends:
            self.robot_speaks, self.owes_handover, self.told = False, False, Conversation()
            self.timeouts += 1
        self._expire(scene)
        named = self.told.partner if self.told.partner in scene.people else ""
        in_dialogue = self.told.state not in ("idle", "asleep")
        self.circle.observe(scene, named, in_dialogue)
        members = (scene.people[id_] for id_ in self.circle.members)
        self.speakers = [each.id for each in members if each.visible and each.speaking]
        if not self.partner:
            self.glanced = scene.t
        if self.speakers or self.robot_speaks or in_dialogue:
            self.last_word = scene.t
        hold = scene.params.floor.hold * (IN_A_GROUP if len(self.circle.members) > 1 else 1)
        if scene.t - self.last_word > hold:
            self.partner, self.turn = "", None
        else:
            self._choose_partner(scene, named)
        self.last_spoke = {k: t for k, t in self.last_spoke.items() if k in scene.people}
        self.last_spoke |= dict.fromkeys(self.speakers, scene.t)
        if self.owes_handover and self._is_ending(scene):
            self.owes_handover = False
            self.turn = (self.partner, "handover") if self.partner else None

    def _expire(self, scene: Scene) -> None:
        if self.told.state == "asleep":
            engages = any(each.change == "engaged" for each in scene.events.engagement)
            if engages and scene.params.floor.wakes:
                self.told = Conversation()
        elif self.robot_speaks or (self.state == "listening" and self.speakers):
            self.told_until = scene.t + scene.params.floor.speech_timeout
        elif scene.t > self.told_until:
            self.lapses += self.told.state != "idle"
            self.told = Conversation()

    def _choose_partner(self, scene: Scene, named: str) -> None:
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
            best = max(circle.members, key=lambda id_: circle.merit(id_, scene, partner, named))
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

    def _is_ending(self, scene: Scene) -> bool:
        end, lead = self.speech.expected_end, scene.params.floor.handover_lead
        return not self.robot_speaks or (end is not None and scene.t >= end - lead)
