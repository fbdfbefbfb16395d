"""Selective attention: events in, one focus out."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import ClassVar

from icu_gaze.attention.commands import Commands
from icu_gaze.attention.idle.policies import rest
from icu_gaze.attention.look import Look, Plan, Rank
from icu_gaze.attention.params import AttentionParams
from icu_gaze.attention.rule import Rule
from icu_gaze.attention.rules.built_in import Rules, UserRule
from icu_gaze.attention.rules.conversation import out_of_view
from icu_gaze.attention.rules.dialogue import Nodding, asleep, has_stopped_thinking
from icu_gaze.attention.rules.exploring import is_still_turning
from icu_gaze.attention.rules.staged_gaze import is_outdated
from icu_gaze.attention.rules.voice_search import is_search
from icu_gaze.attention.scene import Scene
from icu_gaze.config.inbox import Inbox
from icu_gaze.config.plugins import Plugins
from icu_gaze.core.emotions import Affect, valence
from icu_gaze.core.events import Events, SideInput
from icu_gaze.core.focus import Claim, Focus
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.gestures import BUILT_IN, name_and_size
from icu_gaze.core.people import Person
from icu_gaze.core.requests import (
    CancelLook,
    Conversation,
    Gesture,
    LookAt,
    Request,
    Speech,
    UnseenVoice,
)

GESTURE_NOTICE = 0.2  # seconds; expression reads only the latest focus, and must not miss one
MOST_GESTURES = 2  # that may wait behind the next
SLACK = 1e-4  # seconds; stamps are rounded, and a look must not run on a whole step for that


@dataclass
class AttentionState:
    """All that attention saves. To rename or remove a field within, raise `VERSION`."""

    VERSION: ClassVar[int] = 3

    scene: Scene = field(default_factory=Scene)
    rules: Rules = field(default_factory=Rules)
    commands: Commands = field(default_factory=Commands)
    upcoming: Plan = ()
    started: float = 0.0
    """When the running look began."""
    chosen: float = 0.0
    """When its target was chosen."""
    position: Vec3 = Vec3()
    gesture: Gesture = Gesture("nod")
    gesture_ends: float = -math.inf
    gestures: list[Gesture] = field(default_factory=list)
    """Those that wait their turn."""
    nodding: Nodding = field(default_factory=Nodding)


class SelectiveAttention:
    """The attention stage: it takes each step's events, and chooses the one focus."""

    def __init__(self, params: AttentionParams | None = None) -> None:
        self.params = params = params or AttentionParams()
        self.inbox: Inbox[Request] = Inbox(params)
        self.state = AttentionState()
        self._plugins = Plugins()
        self._added = [UserRule(name, self._plugins) for name in params.rules.split()]
        if params.policy:
            self._plugins.create("policy", params.policy, "choose")

    @property
    def commands(self) -> Commands:
        return self.state.commands

    @property
    def fault(self) -> str:
        """What the user's classes did wrong when they were last called."""
        return "; ".join((self._plugins.faults | self.state.rules.idle.plugins.faults).values())

    def tell(self, request: Request, gestures: Collection[str] = ()) -> None:
        """It takes effect at the next step. `gestures` are those that the head's profile adds."""
        if isinstance(request, Gesture):
            name_and_size(request.data, (*BUILT_IN, *gestures))
        self.inbox.put(request)

    def step(self, events: Events) -> Focus:
        state, scene = self.state, self.state.scene
        side_inputs, consumed = self.inbox.take(self.params)
        if events.frame != scene.events.frame:
            scene.look, state.upcoming = None, ()
        scene.params = self.params
        scene.update(events, self.params.fairness.memory)
        for each in side_inputs:
            if isinstance(each, Speech):
                scene.floor.hear(each, scene)
            elif isinstance(each, Conversation):
                scene.floor.follow(each, scene)
            elif isinstance(each, UnseenVoice):
                scene.floor.unseen_voice, scene.floor.last_voice_report = each.data, scene.t
            elif isinstance(each, Gesture):
                state.gestures = [*state.gestures[-MOST_GESTURES:], each]
        rules = state.rules.in_order(self._added)
        scene.floor.observe(scene, scene.selection.cues.values())
        scene.selection.observe(scene, scene.floor)
        for rule in rules:
            rule.observe(scene)
        if state.nodding.is_due(scene) and not state.gestures:
            state.gestures.append(Gesture("nod"))
        if state.gestures and scene.t > state.gesture_ends + GESTURE_NOTICE:
            state.gesture, state.gesture_ends = state.gestures.pop(0), scene.t + GESTURE_NOTICE

        claims: tuple[Claim, ...] = ()
        requests = [each for each in side_inputs if isinstance(each, LookAt | CancelLook)]
        if commanded := state.commands.step(requests, scene):
            scene.look, state.upcoming = commanded, ()
            state.started = state.chosen = state.commands.since
        elif scene.floor.state == "asleep":
            if not (scene.look and scene.look.event.cause == "asleep"):
                self._begin((asleep(scene),))
        else:
            claims = self._follow_policy() if self.params.policy else self._arbitrate(rules)
        assert scene.look is not None
        return self._focus(scene.look, claims, consumed)

    def _follow_policy(self) -> tuple[Claim, ...]:
        scene, before = self.state.scene, self.state.scene.look
        chosen = self._plugins.ask(self.params.policy, "choose", Look, scene)
        look = chosen[0] if chosen else rest(scene, "rest", "the policy chose nothing")
        if before and (scene.target, before.event.cause) == (look.event.target, look.event.cause):
            scene.look = self._with_spontaneous_force(look)
            return ()
        return self._adopt((look,))

    def _arbitrate(self, rules: list[Rule]) -> tuple[Claim, ...]:
        """Ask each rule that may have the gaze now, and follow the first plan."""
        scene = self.state.scene
        running = self._running()
        if running is None and self.state.upcoming:
            self._begin(self.state.upcoming)
            running = scene.look
        for rule in rules:
            if running and rule.rank <= running.rank:
                break
            if (running is None or self._may_interrupt(rule)) and (plan := rule.plan(scene)):
                return self._adopt(plan + self._remainder(running) if rule.returns else plan)
        return ()

    def _running(self) -> Look | None:
        scene, look = self.state.scene, self.state.scene.look
        if look is None or look.rank is Rank.COMMANDED:
            return None
        if has_stopped_thinking(look, scene) or (is_search(look) and not look.duration):
            self.state.upcoming = ()
            return None
        target = scene.find(look.event.target)
        duration = look.duration
        if (
            (look.event.target and target is None)
            or is_outdated(look, scene)
            or (look.role and out_of_view(scene))
        ):
            duration = 0.0
        elif isinstance(target, Person) and target.looking:
            duration = min(duration, look.mutual_duration)
        elif is_still_turning(look, self.state.position, scene):
            duration += self.params.exploring.slow_neck
        return None if self._has_lasted(max(duration, self.params.shortest_look)) else look

    def _has_lasted(self, duration: float) -> bool:
        return self.state.scene.t - self.state.started >= duration - SLACK

    def _may_interrupt(self, rule: Rule) -> bool:
        if rule.interrupts == "soon":
            return self.params.interruptions and self._has_lasted(self.params.shortest_look)
        return rule.interrupts == "at once"

    def _remainder(self, interrupted: Look | None) -> Plan:
        """What is left of an interrupted plan, if it is worth coming back to."""
        if interrupted is None or interrupted.rank < Rank.SOCIAL or is_search(interrupted):
            return ()
        left = interrupted.duration - (self.state.scene.t - self.state.started)
        resumed = replace(interrupted, duration=max(left, self.params.shortest_return))
        return (resumed, *self.state.upcoming)

    def _adopt(self, plan: Plan) -> tuple[Claim, ...]:
        plan = tuple(map(self._with_spontaneous_force, plan))
        claims = self.state.scene.selection.settle(plan[0].event, self.state.scene)
        self._begin(plan)
        self.state.chosen = self.state.scene.t
        return claims

    def _with_spontaneous_force(self, look: Look) -> Look:
        if look.event.kind != "spontaneous":
            return look
        force = self.params.selection.spontaneous_force
        return replace(look, event=replace(look.event, force=force))

    def _begin(self, plan: Plan) -> None:
        scene, look = self.state.scene, plan[0]
        if not (look.event.target and look.event.target == scene.target):
            self.state.chosen = scene.t
        self.state.started, self.state.position = scene.t, look.event.position
        scene.look = look
        self.state.upcoming = plan[1:]

    def _focus(
        self, look: Look, claims: tuple[Claim, ...], consumed: tuple[SideInput, ...]
    ) -> Focus:
        state, scene, event = self.state, self.state.scene, look.event
        target = scene.find(event.target)
        velocity = Vec3()
        if target:
            state.position, velocity = target.position, target.velocity
        elif look.on_body:
            state.position, velocity = scene.events.body.apply(event.position), scene.body_velocity
        elif not event.target:
            state.position = event.position
        # A camera on the head finds someone again only if the head turns, not just the eyes.
        # Nor can its lens be measured before the head has turned once.
        has_turned = state.rules.exploring.has_turned
        needs_turn = isinstance(target, Person) and not (target.visible and has_turned)
        must_face = needs_turn and scene.events.head_camera_fov and look.head_alignment is None
        return Focus(
            scene.t,
            scene.events.frame,
            state.position,
            target=event.target,
            is_person=isinstance(target, Person),
            velocity=velocity,
            measured=scene.t,
            since=state.chosen,
            kind=event.kind,
            cause=event.cause,
            force=event.force,
            reason=look.reason,
            claims=claims,
            expression=event.expression,
            intensity=event.intensity,
            affect=_affect_to_show(scene.events.affect, look),
            gesture=state.gesture.data if scene.t < state.gesture_ends else "",
            aversion_yaw=look.aversion[0],
            aversion_pitch=look.aversion[1],
            head_alignment=1.0 if must_face else look.head_alignment,
            max_speed=look.max_speed,
            saccade_speed=look.saccade_speed,
            in_company=bool(scene.people),
            in_conversation=scene.floor.robot_speaks or bool(scene.floor.partner),
            consumed=consumed,
            role=look.role,
            conversation=Conversation(scene.floor.state, scene.floor.partner),
        )


def _affect_to_show(affect: Affect, look: Look) -> Affect:
    """Approval of an act must not be hidden by sadness about an earlier one, nor the reverse."""
    sign = (
        {"positive": 1, "negative": -1}.get(look.event.expression) if look.rank is Rank.TASK else 0
    )
    hides = valence(affect.basic) != sign or affect.emotion == "despair"  # which is about no act
    return replace(affect, intensity=0.0) if sign and hides else affect
