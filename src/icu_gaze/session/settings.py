"""The parameters of a run in one process, and the pipeline that they make."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from icu_gaze.config import param_files
from icu_gaze.config.catalog import STAGES, default_params
from icu_gaze.config.object_files import placed
from icu_gaze.config.params import declarations, updated
from icu_gaze.config.plugins import PLUGIN_PARAMETERS
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Pose
from icu_gaze.core.task import Objects
from icu_gaze.head.model import Head
from icu_gaze.head.profile import load_head
from icu_gaze.session.loop import FIXED_FRAME
from icu_gaze.session.pipeline import Pipeline

ByNode = Mapping[str, Mapping[str, object]]


@dataclass(frozen=True)
class Settings:
    """Over the defaults lie the `recorded` values, then the `file`, `changes` and `seed`."""

    file: str | Path | None = None
    changes: ByNode = field(default_factory=dict)
    seed: int | None = None
    head: str | Path | None = None
    """A profile, in place of the one that the parameters name."""
    recorded: ByNode = field(default_factory=dict)

    def given(self, node: str) -> dict[str, object]:
        """The values that the user chose for this node."""
        given = param_files.given(self.file, node) if self.file else {}
        is_seeded = self.seed is not None and "seed" in declarations(default_params(node))
        return {**given, **self.changes.get(node, {}), **({"seed": self.seed} if is_seeded else {})}

    def params(self, node: str) -> Any:
        defaults, given = default_params(node), self.given(node)
        unchosen = declarations(defaults).keys() - given.keys()
        recorded = {k: v for k, v in self.recorded.get(node, {}).items() if k in unchosen}
        return updated(defaults, without_plugins(recorded) | given)

    def pipeline(self, head: Head | None = None) -> Pipeline:
        evaluation, attention, expression = map(self.params, STAGES)
        head = head or load_head(self.head or expression.head)
        return Pipeline(head, evaluation, attention, expression)

    def listed_objects(self, head: Head, base: Pose | None) -> Objects:
        """Those of `objects_file`, in the fixed frame. A robot that drives has no one `base`."""
        evaluation = self.params("event_evaluator")
        objects: Objects = evaluation.listed_objects()
        if objects.frame == head.robot.root and base:
            objects = replace(objects, objects=placed(objects, base))
        elif objects.frame not in ("", FIXED_FRAME):
            raise InputError(
                f"{evaluation.objects_file}: without ROS, objects need the frame {FIXED_FRAME}"
            )
        return replace(objects, frame=FIXED_FRAME)


def without_plugins(parameters: Mapping[str, object]) -> dict[str, object]:
    """A bag is data: only the user's own parameter file may name code to import."""
    named = [n for n in PLUGIN_PARAMETERS if ":" in str(parameters.get(n, ""))]
    for name in named:
        logging.warning("not loading the recorded %s; name it with --params", name)
    return {name: value for name, value in parameters.items() if name not in named}
