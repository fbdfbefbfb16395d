"""Anticipation from skeletons: a hand that nears or heads for an object is about to take it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from icu_gaze.config.params import number
from icu_gaze.core.geometry import Vec3, clamp
from icu_gaze.core.people import Hand

STICKINESS = 1.3  # a reach outlasts this much more distance, so that noise does not end it
FORESIGHT = 0.3  # of things on the hand's way, this weight favours the one nearest its end


@dataclass(frozen=True)
class ReachParams:
    """The parameters `reach.*` of the `event_evaluator` node."""

    radius: float = number(0.15, 0.01, 10, "m", "A hand this near an object is at it.")
    horizon: float = number(0.6, 0, 5, "s", "How far ahead a hand's path is followed.")
    spread: float = number(0.5, 0, 2, "", "What each metre ahead adds to the radius.")
    hold: float = number(0.15, 0, 5, "s", "How long it must keep to one object.")


@dataclass(frozen=True, slots=True)
class Reach:
    """The object that a hand is heading for, or has arrived at."""

    object: str
    arrived: bool


@dataclass
class Reaches:
    """Follows which object each user's hands are heading for."""

    aims: dict[str, tuple[str, float]] = field(default_factory=dict)

    def step(
        self,
        t: float,
        hands: Mapping[str, Iterable[Hand]],
        objects: Mapping[str, Vec3],
        params: ReachParams,
    ) -> dict[str, Reach]:
        """What each user reaches for."""
        aims, reaches = {}, {}
        for user, own in hands.items():
            before, since = self.aims.get(user, ("", t))
            options = [
                (cost, id_, hand.position.distance(position))
                for hand in own
                for id_, position in objects.items()
                if (cost := _cost(hand, position, params, id_ == before)) is not None
            ]
            if options:
                _, id_, distance = min(options)
                aims[user] = id_, since if id_ == before else t
                if t - aims[user][1] >= params.hold:
                    reaches[user] = Reach(id_, distance <= params.radius)
        self.aims = aims
        return reaches


def _cost(hand: Hand, position: Vec3, params: ReachParams, favoured: bool) -> float | None:
    """None if the hand's path misses the object."""
    way, offset = hand.velocity * params.horizon, position - hand.position
    along = clamp(offset.dot(way) / way.dot(way), 0, 1) if way.dot(way) > 1e-12 else 0.0
    miss, slack = offset.distance(way * along), STICKINESS if favoured else 1.0
    if miss > (params.radius + params.spread * along * way.norm()) * slack:
        return None
    return (miss + FORESIGHT * offset.distance(way)) / slack
