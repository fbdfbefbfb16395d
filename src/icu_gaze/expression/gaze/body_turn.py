"""The body's help for a neck that stays near its limit: first the waist's, then the base's."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from icu_gaze.config.params import number
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import clamp, wrap_angle
from icu_gaze.expression.curves import State, Wish
from icu_gaze.expression.gaze.line_of_sight import SIDE_HYSTERESIS
from icu_gaze.expression.gaze.target import Target
from icu_gaze.head.model import Head

FACING = 0.1  # rad from the target, within which the body has turned far enough
NEGLIGIBLE = 0.03  # rad; a smaller change of the waist's goal may be the target's noise
EASY = 0.7  # of the angle that strains the neck; the gap keeps the waist from going to and fro


@dataclass(frozen=True)
class BodyTurnParams:
    """The parameters `body.*` of the `expression` node."""

    near_limit: float = number(
        0.8, 0.1, 0.99, "", "The share of its reach to one side from which the neck wants help."
    )
    delay: float = number(1.5, 0, 60, "s", "How long it must want help before the body gives it.")
    return_delay: float = number(
        5, 0, 600, "s", "How long the waist must be needless before it goes back to rest."
    )


class _Need:
    """Begins once a strain has lasted, and outlasts it until it is met."""

    def __init__(self) -> None:
        self.felt = False
        self._strained_for = 0.0

    def update(self, dt: float, strained: bool, over: bool, params: BodyTurnParams) -> None:
        self._strained_for = self._strained_for + dt if strained else 0.0
        self.felt = self._strained_for > params.delay or (self.felt and not over)


class BodyTurn:
    """Plans the waist's turn, and says how a mobile base could turn."""

    def __init__(self, head: Head, states: Mapping[str, State]) -> None:
        self.base_heading = 0.0
        """The turn to the left that would face the base to the target, or 0 if none is needed."""
        self._head, self._waist = head, head.waist
        self._for_waist, self._for_base = _Need(), _Need()
        self._goal = states[head.waist.joint][0] if head.waist else 0.0
        self._steering = False
        self._turn = self._easy_for = 0.0

    def step(
        self,
        dt: float,
        target: Target,
        focus: Focus,
        states: Mapping[str, State],
        params: BodyTurnParams,
    ) -> dict[str, Wish]:
        """The waist's wish is just its goal, since its own limits are what make it slow."""
        waist, yaw, is_new = self._waist, target.bearing.yaw, target.change is not None
        twist = waist.angle(states[waist.joint][0]) if waist else 0.0
        turn = self._turn_to(yaw + twist, is_new)
        # Idle looks are chosen around the body, so following them would turn it without end.
        idle = focus.kind == "spontaneous"
        strained = not idle and self._is_strained(yaw, states, params)
        reachable = clamp(turn, waist.low, waist.high) if waist else 0.0
        spent = abs(reachable - twist) < FACING

        self._for_waist.update(dt, strained, is_new or idle or abs(yaw) < FACING, params)
        self._for_base.update(dt, strained and spent, is_new or idle or abs(turn) < FACING, params)
        self.base_heading = turn if self._for_base.felt else 0.0
        if waist is None:
            return {}

        easy = idle or self._within(turn, EASY * params.near_limit)
        self._easy_for = self._easy_for + dt if easy else 0.0
        was_steering, self._steering = self._steering, True
        if self._for_waist.felt:
            if abs(reachable - waist.angle(self._goal)) > NEGLIGIBLE:
                self._goal = waist.position(reachable)
        elif self._easy_for > params.return_delay:
            self._goal = waist.rest
        else:
            self._steering = False
            if was_steering:
                self._goal = self._stopping_place(waist.joint, states)
        return {waist.joint: self._goal}

    def _turn_to(self, yaw: float, is_new: bool) -> float:
        """The target's yaw with the waist at rest. Just behind, it keeps to the side it was on."""
        turn = yaw if is_new else self._turn + wrap_angle(yaw - self._turn)
        self._turn = turn if abs(turn) < math.pi + SIDE_HYSTERESIS / 2 else wrap_angle(turn)
        return self._turn

    def _is_strained(self, yaw: float, states: Mapping[str, State], params: BodyTurnParams) -> bool:
        """Whether the neck is near its limit, and the target keeps it there."""
        pan = self._head.neck.by_role.get("pan")
        if self._within(yaw, params.near_limit):
            return False
        limit = self._head.neck.reach("pan")[yaw > 0]
        angle = pan.angle(states[pan.joint][0]) if pan else 0.0
        return (angle - params.near_limit * limit) * yaw >= 0

    def _within(self, yaw: float, share: float) -> bool:
        """Of the neck's reach. Even a neck that cannot pan needs no help for what is ahead."""
        low, high = self._head.neck.reach("pan")
        return min(share * low, -2 * FACING) < yaw < max(share * high, 2 * FACING)

    def _stopping_place(self, name: str, states: Mapping[str, State]) -> float:
        (position, velocity), joint = states[name], self._head.joints[name]
        stop = position + velocity * abs(velocity) / joint.acceleration  # at half its braking
        return min(stop, self._goal, key=lambda place: abs(place - position))
