"""The circle: who is in the conversation, who only stands by, and who most deserves the gaze."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from icu_gaze.core.events import Event, is_addressed, is_task
from icu_gaze.core.geometry import easing

if TYPE_CHECKING:
    from icu_gaze.attention.scene import Scene

# From a logistic fit to whom the listeners in six AMI meetings looked at.
SPEAKS, HAS_TALKED, LOOKS = 1.7, 1.5, 1.1
TALK_MEMORY = 8.0  # seconds
KEPT = 0.1  # the partner's advantage, so that near ties do not flicker
NAMED = 1.5  # a named partner's, which only someone who speaks to the robot overcomes
MEMBER_FOR, GUEST_FOR = 600.0, 6.0  # seconds after speaking to the robot; a guest, to a named pair
ASIDE_MEMORY = 30.0  # seconds
ASIDE_SHARE = 0.04  # of the recent gaze, from which bystanders get no further glance


@dataclass
class Circle:
    """Those whose speech the gaze follows."""

    members: list[str] = field(default_factory=list)
    overhears: bool = True
    """Nobody deals with the robot, so it follows whoever talks."""
    closed: bool = False
    """A dialogue is under way, so the others are bystanders."""
    addressed: dict[str, float] = field(default_factory=dict)
    met: set[str] = field(default_factory=set)
    """Those present who have ever been engaged."""
    talk: dict[str, float] = field(default_factory=dict)
    """The share of the last few seconds for which each has spoken."""
    aside: float = 0.0
    """The share of the recent gaze that went to bystanders."""

    def observe(self, scene: Scene, named: str, in_dialogue: bool) -> None:
        t, people, engaged = scene.t, scene.people, scene.events.engaged
        self.aside += (self.stands_by(scene.target, scene) - self.aside) * easing(
            scene.dt, ASIDE_MEMORY
        )
        fading = easing(scene.dt, TALK_MEMORY)
        self.talk = {
            id_: (before := self.talk.get(id_, 0.0))
            + ((each.visible and each.speaking) - before) * fading
            for id_, each in people.items()
        }
        self.addressed = {id_: at for id_, at in self.addressed.items() if id_ in people}
        for event in scene.events.events:
            if is_addressed(event) or (event.cause == "greeting" and event.user in engaged):
                self.addressed[event.user] = t
        memory = GUEST_FOR if named else MEMBER_FOR
        self.members = [
            id_
            for id_ in people
            if (id_ == named if named else id_ in engaged)
            or t - self.addressed.get(id_, -math.inf) < memory
        ]
        self.met = {id_ for id_ in people if id_ in self.met or id_ in engaged}
        if len(self.members) > 1 and not named:  # a group, whose quieter members talk too
            # One who is left over has nobody else to talk to.
            everyone = len(people) - len(self.met) == 1
            self.members = [id_ for id_ in people if everyone or id_ in self.met]
        self.overhears = not self.members
        self.closed = bool(named) or (in_dialogue and not self.overhears)
        if self.overhears:
            cues = (*scene.events.events, *scene.selection.cues.values())
            talkers = {cue.user for cue in cues if cue.cause == "speaking"}
            self.members = [id_ for id_ in people if id_ in talkers]

    def stands_by(self, id_: str, scene: Scene) -> bool:
        return self.closed and id_ in scene.people and id_ not in self.members

    def may_glance_at(self, id_: str, scene: Scene) -> bool:
        return self.aside < ASIDE_SHARE or not self.stands_by(id_, scene)

    def heeds(self, event: Event, scene: Scene) -> bool:
        """A newcomer is acknowledged, but what bystanders then do among themselves is not."""
        who = event.user or event.target
        if event.cause == "arrival" or is_task(event):
            return is_task(event) or self.may_glance_at(who, scene)
        chats = event.cause == "speaking" and not self.overhears and who not in self.members
        return not (chats or self.stands_by(who, scene))

    def merit(self, id_: str, scene: Scene, partner: str = "", named: str = "") -> float:
        """How likely a person in the robot's place would be to look at them, as log odds."""
        person = scene.people[id_]
        speaks, looks = person.visible and person.speaking, person.visible and person.looking
        favour = KEPT * (id_ == partner) + NAMED * (id_ == named)
        if speaks and len(scene.floor.speakers) > 1:  # two who go on at once are heard in turn
            favour -= scene.share(id_) * max(0.0, 2 * self.talk[id_] - 1)
        return SPEAKS * speaks + HAS_TALKED * self.talk[id_] + LOOKS * looks + favour
