"""What a language model may ask of the head, as schemas for function calling."""

import json
from collections.abc import Mapping
from typing import Any

from icu_gaze.core.errors import InputError, not_among, shown
from icu_gaze.core.geometry import Vec3

DIRECTIONS = {
    "ahead": Vec3(2, 0, 0),
    "left": Vec3(1, 1.5, 0),
    "right": Vec3(1, -1.5, 0),
    "up": Vec3(1.5, 0, 1),
    "down": Vec3(1.5, 0, -1),
}
FEELINGS = ["happy", "sad", "surprised", "confused", "worried", "sorry", "proud", "angry"]
_TARGET = f"A person's id or name, an object's id, or one of: {', '.join(DIRECTIONS)}."
_TOOLS: dict[str, tuple[str, dict[str, dict[str, Any]]]] = {
    "look": (
        "Turn your head to someone or something for a moment.",
        {
            "target": {"type": "string", "description": _TARGET},
            "seconds": {"type": "number", "minimum": 0.5, "maximum": 10, "default": 2},
        },
    ),
    "nod": ("Nod your head, for yes.", {}),
    "shake": ("Shake your head, for no.", {}),
    "feel": (
        "Show an emotion on your face. It fades by itself.",
        {
            "emotion": {"type": "string", "enum": FEELINGS},
            "intensity": {"type": "number", "minimum": 0, "maximum": 1, "default": 1},
        },
    ),
    "name": (
        "Remember what someone is called, once they have told you.",
        {
            "person": {"type": "string", "description": "Their id, such as person_1."},
            "name": {"type": "string"},
        },
    ),
    "describe": ("Say who is here now, where they are and what they do.", {}),
}


def schemas() -> list[dict[str, Any]]:
    """In the form of OpenAI's chat API, which most servers and frameworks take."""
    functions = (
        {
            "name": name,
            "description": description,
            "parameters": {
                "type": "object",
                "properties": json.loads(json.dumps(properties)),
                "required": [key for key, each in properties.items() if "default" not in each],
            },
        }
        for name, (description, properties) in _TOOLS.items()
    )
    return [{"type": "function", "function": each} for each in functions]


def checked_arguments(name: object, arguments: object) -> list[Any]:
    """In the schema's order, with its defaults. A model may give them as JSON."""
    if not isinstance(name, str) or name not in _TOOLS:
        raise not_among("tool", name, _TOOLS)
    try:
        given = (json.loads(arguments or "{}") if isinstance(arguments, str) else arguments) or {}
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, Mapping):
        raise InputError(f"the arguments must be a JSON object, not {shown(arguments)}")
    properties, values = _TOOLS[name][1], []
    for key in given.keys() - properties.keys():
        raise not_among("argument", key, properties)
    for key, about in properties.items():
        value = about.get("default") if given.get(key) is None else given[key]
        if about["type"] == "string" and not isinstance(value, str):
            raise InputError(f"{name} needs {key}, as a string")
        low, high = about.get("minimum", 0), about.get("maximum", 0)
        if about["type"] == "number" and not (type(value) in (int, float) and low <= value <= high):
            raise InputError(f"{key} must be a number from {low} to {high}, not {shown(value)}")
        values.append(value)
    return values
