"""Our nodes, and the class that declares each one's parameters. None of these needs ROS."""

from collections.abc import Collection
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from icu_gaze.config.params import Declaration, declarations, switch

# Those that are slow to import come last, for searches that import one after another.
_PARAMS = {
    "event_evaluator": "evaluation.params:EvaluatorNodeParams",
    "selective_attention": "attention.params:AttentionNodeParams",
    "expression": "expression.params:ExpressionNodeParams",
    "simulator": "sim.world:SimulatorNodeParams",
    "state_publisher": "config.params:RobotParams",
    "narrator": "config.catalog:NarratorNodeParams",
    "hri_bridge": "perception.tracking.ros4hri:HriBridgeNodeParams",
    "puzzle": "experiments.puzzle.host:PuzzleNodeParams",
    "recorder": "recording.bags.write_queue:RecorderNodeParams",
    "servo_driver": "hardware.driver:ServoDriverNodeParams",
    "view": "web.access:ViewNodeParams",
    "screen": "web.screen:ScreenNodeParams",
    "voice": "audio.hearing:VoiceNodeParams",
    "speech_meter": "audio.speech_level:SpeechMeterNodeParams",
    "camera": "perception.video.params:CameraNodeParams",
    "perception": "perception.params:PerceptionNodeParams",
}
NODES = tuple(_PARAMS)
STAGES = ("event_evaluator", "selective_attention", "expression")
"""Those of a `Pipeline`, in its order."""


@dataclass(frozen=True)
class NarratorNodeParams:
    """All parameters of the `narrator` node."""

    enabled: bool = switch(True, "Print a line whenever the target or its cause changes.")


def default_params(node: str) -> Any:
    return resolve_name(f"icu_gaze.{_PARAMS[node]}")()


def declarations_of(node: str, names: Collection[str]) -> dict[str, Declaration]:
    """Of a running node. One that was given another name is known by its parameters' `names`."""
    each = (declarations(default_params(kind)) for kind in ([node] if node in NODES else NODES))
    found = next((found for found in each if node in NODES or found.keys() == set(names)), {})
    return {name: declared for name, declared in found.items() if name in names}


def owner(parameter: str) -> str | None:
    """The first of our nodes that declares a parameter of this name."""
    return next((node for node in NODES if parameter in declarations(default_params(node))), None)
