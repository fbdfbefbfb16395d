"""A stage's saved state: its `state` dataclass as JSON, under that class's version."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING

from icu_gaze.core.errors import InputError, located
from icu_gaze.core.system.json_values import to_json, typed
from icu_gaze.messages import migration

if TYPE_CHECKING:  # each node loads only its own stage
    from icu_gaze.attention.attention import SelectiveAttention
    from icu_gaze.evaluation.evaluator import EventEvaluator


def save(stage: EventEvaluator | SelectiveAttention) -> str:
    return to_json({"version": stage.state.VERSION, "state": stage.state})


def restore(stage: EventEvaluator | SelectiveAttention, text: str) -> None:
    """All of the state or, with an `InputError` that names what is in the way, none of it."""
    name = type(stage).__name__
    with located(f"the saved state of {name} cannot be restored"):
        try:
            saved = json.loads(text)
            version, data = saved.get("version", 1), saved.get("state")
            if version == 1:
                version, data = 2, migration.from_version_1(saved, stage)
            if version == 2 and name == "EventEvaluator":
                version, data = 3, migration.evaluator_from_version_2(data, stage)
            if version == 2:
                version, data = 3, migration.attention_from_version_2(data, stage)
            if version != stage.state.VERSION:
                raise InputError(f"its version is {version!r:.20}, so a later release wrote it")
            stage.state = typed(data, type(stage.state))
        except InputError:
            raise
        except Exception as error:  # data of the wrong shape fails in any of many ways
            raise InputError(f"it is damaged: {error!r:.200}") from None
    if lacking := ", ".join(_lacking(data, json.loads(to_json(stage.state)), "")):
        logging.warning("the saved state of %s lacks %.200s: starting those afresh", name, lacking)


def _lacking(saved: object, restored: object, place: str) -> Iterator[str]:
    if isinstance(saved, dict) and isinstance(restored, dict):
        for key, each in restored.items():
            if key in saved:
                yield from _lacking(saved[key], each, f"{place}{key}.")
            elif each != {}:
                yield place + key
