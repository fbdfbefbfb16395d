"""What earlier versions wrote, in today's terms.

Version 1's saved state mirrored the stages' objects, each tagged with its class. Of a
conversation's role and turn it kept only the words for people, so this is the one place that reads
those.
"""

import json
from typing import Any

from icu_gaze.core.focus import ConversationRole
from icu_gaze.core.system.json_values import to_json

_ROLES: dict[str, ConversationRole] = {
    "talking to the partner": "speaking",
    "attending to the partner": "listening",
}
_TURNS = {
    "the robot addresses them": "addressed",
    "began to speak": "new_speaker",
    "handing over the turn": "handover",
}
_FLOOR_NAMES = {
    "told": "dialogue",
    "sent": "requested",
    "told_until": "dialogue_expires",
    "last_word": "last_speech",
    "glanced": "last_glance",
}


def role_of(reason: str) -> ConversationRole:
    """For runs and bags that do not hold it."""
    return _ROLES.get(reason, "")


def from_version_1(saved: Any, stage: Any) -> dict[str, Any]:
    old = _untagged(saved, {})
    fresh = json.loads(to_json(type(stage)().state))  # for a dialogue, of which it knew nothing
    if "scene" not in old:
        return _evaluator(old) | {"addressing": fresh["addressing"]}
    state: dict[str, Any] = _attention(old, stage.params) | {
        "nodding": fresh["nodding"],
        "gestures": [],
    }
    for name in ("circle", "dialogue", "requested", "dialogue_expires", "lapses", "last_glance"):
        state["scene"]["floor"][name] = fresh["scene"]["floor"][name]
    state["scene"]["events"]["addressing"] = []
    return state


def attention_from_version_2(state: Any, stage: Any) -> Any:
    """It did not listen for voices out of view, and some fields of the floor had other names."""
    fresh = json.loads(to_json(type(stage)().state))
    state["rules"]["voice_search"] = fresh["rules"]["voice_search"]
    state["rules"]["exploring"]["has_turned"] = True
    floor = state["scene"]["floor"] = _renamed(state["scene"]["floor"], _FLOOR_NAMES)
    floor["circle"] = _renamed(floor["circle"], {"talk": "talk_share", "aside": "bystander_share"})
    for name in ("unseen_voice", "last_voice_report", "involvement"):
        floor[name] = fresh["scene"]["floor"][name]
    state["scene"]["events"] |= {"utterances": [], "pointing": []}
    return state


def _untagged(data: Any, numbered: dict[int, Any]) -> Any:
    """Plain data, with no underscore before a member's name."""

    def each(items: Any) -> list[Any]:
        return [_untagged(item, numbered) for item in items]

    match data:
        case {"same": number}:
            return numbered[number]
        case {"dict": pairs}:
            return {" ".join(map(str, k)) if type(k) is list else k: v for k, v in map(each, pairs)}
        case {"tuple": items} | {"list": items} | {"set": items} | {"deque": items}:
            return each(items)
        case {"number": number, "random": state}:
            return numbered.setdefault(number, _untagged(state, numbered))
        case {"member": name}:
            return name
        case {"class": kind, "value": members} if kind.startswith("icu_gaze.core.geometry:"):
            return each(members.values())
        case {"value": members} | {"members": members}:
            plain = {key.lstrip("_"): _untagged(one, numbered) for key, one in members.items()}
            if data["class"].endswith(":Look"):
                plain["role"] = role_of(plain["reason"])
            numbered[data.get("number")] = plain
            return plain
    return data


def _without(old: dict[str, Any], names: str) -> dict[str, Any]:
    return {name: value for name, value in old.items() if name not in names.split()}


def evaluator_from_version_2(old: Any, stage: Any) -> Any:
    """It kept the time of each look at the robot, where utterances are now followed."""
    fresh = json.loads(to_json(type(stage)().state))["addressing"]
    for aim in old["showing"]["aims"].values():
        aim["direction"] = [0.0, 0.0, 0.0]
    return old | {"addressing": fresh | _without(old["addressing"], "latest looked_at")}


def _renamed(old: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    return {names.get(name, name): value for name, value in old.items()}


def _evaluator(old: dict[str, Any]) -> dict[str, Any]:
    agent = old["agent"]
    hinting, mind = agent["hinting"], agent["mind"]
    mind["records"] = {name: record["results"] for name, record in mind["records"].items()}
    hinting["clock"] = {name: hinting.pop(name) for name in ("idle", "patience", "served")}
    agent["human_actions"] = agent.pop("readings")
    return _without(old, "unplaced fault") | {"agent": _without(agent, "name random mind")}


def _attention(old: dict[str, Any], params: Any) -> dict[str, Any]:
    rules = old["rules"]
    selection, floor, talk = rules["selection"], rules["floor"], rules["conversation"]
    initiative = rules["initiative"]
    streams = rules["idle"]["random"] | {"talk": talk["random"]}
    streams |= {n: rules[n].pop("random") for n in ("habituation", "selection", "initiative")}
    selection |= _without(rules["company"], "selection floor conversation")
    floor["decks"] = {name: deck["left"] for name, deck in talk["decks"].items()}
    floor["turn"] = floor["turn"] and [floor["turn"][0], _TURNS[floor["turn"][1]]]
    hint = initiative["served"]
    clock = {
        "idle": initiative["idled"],
        "patience": 1 + params.initiative.wait_spread * initiative["patience"],
        "served": {hint["user"]: [hint, 0.0]} if hint else {},
    }
    old["scene"] = _without(old["scene"], "dt people objects")
    old["scene"] |= {"selection": selection, "floor": floor, "streams": streams}
    old["scene"]["events"].setdefault("blind", False)  # the earliest bags lack it
    old["commands"] = _without(old["commands"], "outcomes")
    old["rules"] = {
        "startle": _without(rules["startle"], "selection habituation"),
        "task": {"clock": clock},
        "driving": rules["driving"],
        "exploring": rules["exploring"] | {"unseen": [*rules["exploring"]["unseen"].values()]},
    }
    return old
