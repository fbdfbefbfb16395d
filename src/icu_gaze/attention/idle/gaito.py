"""Gaito's idle gaze: what someone who is waiting looks at, by how far away it is."""

import math
from random import Random

from icu_gaze.attention.idle_params import Cell, GaitoParams, Row
from icu_gaze.attention.look import SHORTEST, Look, Plan, Rank, own_event
from icu_gaze.attention.scene import Scene
from icu_gaze.core.geometry import X_AXIS
from icu_gaze.core.people import Person
from icu_gaze.core.task import ObjectOfInterest

Thing = Person | ObjectOfInterest

BLIND_CONE_DEG = {"social": 90, "public": 150}


def gaito(scene: Scene, params: GaitoParams, random: Random) -> Plan:
    """A look at a candidate, or no plan: then the gaze takes a default direction."""
    thing = choose(scene, params, random)
    if thing is None:
        return ()
    zone, cell = _cell(thing, scene, params)
    if random.random() >= cell.probability:
        return ()
    spread = min(params.duration_spread, cell.duration - SHORTEST)
    duration = cell.duration + random.uniform(-spread, spread)
    mutual = duration * min(1.0, 2 * params.extroversion)
    event = own_event("spontaneous", "idle", scene.t, thing.position, thing.id)
    return (Look(event, Rank.IDLE, f"idly, in the {zone} zone", duration, mutual),)


def choose(scene: Scene, params: GaitoParams, random: Random) -> Thing | None:
    """One candidate, in proportion to its probability and the preference for its kind."""
    things = [t for t in candidates(scene, params) if scene.since_looked(t.id) > params.memory]
    weights = [_cell(t, scene, params)[1].probability * _row(t, params).preference for t in things]
    return random.choices(things, weights)[0] if any(weights) else None


def candidates(scene: Scene, params: GaitoParams) -> list[Thing]:
    """All in the first area that is not empty, and anything elsewhere that is coming closer."""
    things: list[Thing] = [*scene.people.values(), *scene.objects.values()]
    areas = [(area, t) for t in things if (area := _area(t, scene, params)) is not None]
    first = min((area for area, _ in areas), default=0)
    return [t for area, t in areas if area == first or _closing(t, scene) > params.approach_speed]


def _area(thing: Thing, scene: Scene, params: GaitoParams) -> int | None:
    """0 for the central view, 1 for the peripheral, 2 for the rest of the public zone."""
    local = scene.events.head.local(thing.position)
    width = 2 * math.degrees(local._replace(z=0.0).angle_to(X_AXIS))
    if width <= params.central_deg:
        return 0
    if width <= params.peripheral_deg:
        return 1
    zone = params.zones.of(local.norm())
    return 2 if zone != "beyond" and width <= 360 - BLIND_CONE_DEG.get(zone, 0) else None


def _closing(thing: Thing, scene: Scene) -> float:
    return thing.velocity.dot((scene.events.head.position - thing.position).unit())


def _row(thing: Thing, params: GaitoParams) -> Row:
    return params.person if isinstance(thing, Person) else params.object


def _cell(thing: Thing, scene: Scene, params: GaitoParams) -> tuple[str, Cell]:
    zone = params.zones.of(scene.distance(thing))
    return zone, getattr(_row(thing, params), zone)
