"""The circle: who is in the conversation, who only stands by, and who most deserves the gaze."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from icu_gaze.attention.scene_view import SceneView
from icu_gaze.core.events import Event, is_addressed, is_task
from icu_gaze.core.geometry import easing

TALK_MEMORY = 8.0  # seconds
MEMBER_TIME = 600.0  # seconds for which someone who has spoken to the robot stays a member
GUEST_TIME = 6.0  # the same, while the dialogue names a partner
BYSTANDER_MEMORY = 30.0  # seconds
MOST_BYSTANDER_SHARE = 0.04  # of the recent gaze, from which bystanders get no further glance


@dataclass
class Circle:
    """Those whose speech the gaze follows."""

    members: list[str] = field(default_factory=list)
    overhears: bool = True
    """Nobody deals with the robot, so it follows whoever talks."""
    closed: bool = False
    """A dialogue is under way, so the others are bystanders."""
    addressed: dict[str, float] = field(default_factory=dict)
    """When each last spoke to the robot, or greeted it."""
    met: set[str] = field(default_factory=set)
    """Those present who have ever been engaged."""
    talk_share: dict[str, float] = field(default_factory=dict)
    """The share of the last few seconds for which each has spoken."""
    bystander_share: float = 0.0
    """The share of the recent gaze that went to bystanders."""

    def observe(
        self, scene: SceneView, cues: Iterable[Event], named: str, in_dialogue: bool
    ) -> None:
        """`cues` are the social cues that still hold, and `named` is the dialogue's partner."""
        t, people, engaged = scene.t, scene.people, scene.events.engaged
        change = self.is_bystander(scene.target, scene) - self.bystander_share
        self.bystander_share += change * easing(scene.dt, BYSTANDER_MEMORY)
        fading = easing(scene.dt, TALK_MEMORY)
        self.talk_share = {
            id_: (before := self.talk_share.get(id_, 0.0))
            + ((each.visible and each.speaking) - before) * fading
            for id_, each in people.items()
        }
        self.addressed = {id_: at for id_, at in self.addressed.items() if id_ in people}
        for event in scene.events.events:
            if is_addressed(event) or (event.cause == "greeting" and event.user in engaged):
                self.addressed[event.user] = t
        memory = GUEST_TIME if named else MEMBER_TIME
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
            talkers = {cue.user for cue in (*scene.events.events, *cues) if cue.cause == "speaking"}
            self.members = [id_ for id_ in people if id_ in talkers]

    def is_bystander(self, id_: str, scene: SceneView) -> bool:
        return self.closed and id_ in scene.people and id_ not in self.members

    def may_glance_at(self, id_: str, scene: SceneView) -> bool:
        return self.bystander_share < MOST_BYSTANDER_SHARE or not self.is_bystander(id_, scene)

    def is_relevant(self, event: Event, scene: SceneView) -> bool:
        """A newcomer is acknowledged, but what bystanders then do among themselves is not."""
        who = event.user or event.target
        if event.cause == "arrival" or is_task(event):
            return is_task(event) or self.may_glance_at(who, scene)
        chats = event.cause == "speaking" and not self.overhears and who not in self.members
        return not (chats or self.is_bystander(who, scene))
