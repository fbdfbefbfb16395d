"""The side inputs that a step recorded as JSON, as values again."""

import json
from typing import get_args

from icu_gaze.core.errors import InputError
from icu_gaze.core.events import SideInput
from icu_gaze.core.system.json_values import typed
from icu_gaze.session.pipeline import Message

TYPES = {kind.__name__: kind for kind in get_args(Message)}


def recorded(side_input: SideInput) -> Message | dict[str, object]:
    """A message, or the parameters that changed."""
    try:
        data = json.loads(side_input.value)
        value: Message | dict[str, object] = (
            dict(data) if side_input.name == "parameters" else typed(data, TYPES[side_input.name])
        )
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise InputError(f"a recorded {side_input.name} is unreadable: {error}") from None
    return value
