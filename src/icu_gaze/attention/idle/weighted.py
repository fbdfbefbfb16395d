"""Gifford's weighted objects: the head dwells on one, while the eyes run a cycle of their own."""

from dataclasses import replace
from random import Random

from icu_gaze.attention.conversation import aversion
from icu_gaze.attention.idle_params import LONGEST_DWELL, WeightedParams
from icu_gaze.attention.look import SHORTEST, Look, Plan, Rank, own_event
from icu_gaze.attention.scene import Scene
from icu_gaze.core.chance import around
from icu_gaze.core.task import ObjectOfInterest


def weighted(scene: Scene, params: WeightedParams, random: Random) -> Plan:
    things = list(scene.objects.values())
    for person in scene.people.values():
        weight = params.person_weight * (params.speaker_gain if person.speaking else 1)
        things.append(ObjectOfInterest(person.id, person.position, weight=weight))
    weights = [thing.weight for thing in things]
    if not any(weights):
        return ()
    (thing,) = random.choices(things, weights)
    timing = thing if thing.dwell else params
    dwell = timing.dwell + random.uniform(-timing.dwell_spread, timing.dwell_spread)
    event = own_event("spontaneous", "weighted", scene.t, thing.position, thing.id)
    reason = f"drawn with {thing.weight / sum(weights):.0%} of the weight"
    look = Look(event, Rank.IDLE, reason, min(dwell, LONGEST_DWELL))
    return _eye_cycle(look, params, random) if params.look_away else (look,)


def _eye_cycle(whole: Look, params: WeightedParams, random: Random) -> Plan:
    """The same dwell, cut into turns on the object and off it."""
    looks: list[Look] = []
    left = whole.duration
    while left > 0 or not looks:
        away = len(looks) % 2 == 1
        time = around(random, params.away_time if away else params.at_time, params.cycle_spread)
        time = max(time, SHORTEST)
        time = left if left - time < SHORTEST else time
        offset = aversion.any_direction(random, params.away_deg) if away else (0.0, 0.0)
        speed = around(random, 1, params.cycle_spread)
        looks.append(replace(whole, duration=time, aversion=offset, saccade_speed=speed))
        left -= time
    return tuple(looks)
