"""The room as data, and as a few sentences for a language model's prompt."""

import json
import math
from collections.abc import Mapping
from typing import Any

from icu_gaze.core.events import Events
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.looks import ROBOT, looks

MOST_DESCRIBED = 6  # people, the nearest first
AHEAD, BEHIND = 15, 110  # degrees
FLOOR = 0.2  # metres; a lower spot is on it


def scene_of(events: Events, names: Mapping[str, str]) -> dict[str, Any]:
    """Places are from the robot's resting face: metres, and degrees to its left."""
    targets = looks(events.people, events.head.position)
    speech = {each.person: each.to_robot for each in events.utterances if not each.has_ended}
    points = {each.person: each for each in events.pointing}

    def place(point: Vec3) -> dict[str, Any]:
        local = events.body.local(point)
        return {
            "position": [round(each, 2) for each in point],
            "distance": round(local.norm(), 1),
            "bearing": round(math.degrees(local.angles()[0])),
        }

    people = [
        {
            "id": each.id,
            "name": names.get(each.id),
            **place(each.position),
            "visible": each.visible,
            "engaged": each.id in events.engaged,
            "looking": targets.get(each.id) == ROBOT,
            "looking_at": targets.get(each.id) or None,
            "speaking": each.id in speech,
            "to_robot": round(speech[each.id], 2) if each.id in speech else None,
            "waving": each.waving,
            "pointing": (to := points.get(each.id)) and {"object": to.object, **place(to.spot)},
        }
        for each in events.people
    ]
    return {
        "t": round(events.stamp, 3),
        "blind": events.blind,
        "people": sorted(people, key=lambda each: each["distance"]),
        "objects": [{"id": each.id, **place(each.position)} for each in events.objects],
    }


def described(scene: Mapping[str, Any]) -> str:
    if scene["blind"]:
        return "You cannot see at the moment."
    people = [each for each in scene["people"] if each["visible"] or each["engaged"]]
    if not people:
        return "Nobody is in view."
    called = {each["id"]: _called(each) for each in scene["people"]}
    sentences = ["One person is here." if len(people) == 1 else f"{len(people)} people are here."]
    for each in people[:MOST_DESCRIBED]:
        doing = [_where(each) if each["visible"] else f"out of view, last seen {_where(each)}"]
        if each["looking"] or each["looking_at"]:
            doing.append(f"looking at {called.get(each['looking_at'], 'you')}")
        if each["speaking"]:
            doing.append("speaking to you" if each["to_robot"] >= 0.5 else "speaking, not to you")
        doing += ["waving"] * each["waving"]
        if to := each["pointing"]:
            what = "the floor" if to["position"][2] < FLOOR else "something"
            doing.append(
                f"pointing at {_quoted(to['object']) if to['object'] else what} {_where(to)}"
            )
        sentences.append(f"{called[each['id']]} is {', '.join(doing)}.")
    return " ".join(sentences)


def _called(person: Mapping[str, Any]) -> str:
    id_ = person["id"] if person["id"].isidentifier() else _quoted(person["id"])
    return f"{id_} (called {_quoted(person['name'])})" if person["name"] else id_


def _quoted(text: str) -> str:
    """So that a name cannot pass for one of our sentences."""
    return json.dumps(text, ensure_ascii=False)


def _where(thing: Mapping[str, Any]) -> str:
    bearing = thing["bearing"]
    side = "in front of you" if abs(bearing) <= AHEAD else "behind you"
    if AHEAD < abs(bearing) < BEHIND:
        side = "to your left" if bearing > 0 else "to your right"
    return f"{thing['distance']:g} m {side}"
