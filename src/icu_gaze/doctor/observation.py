"""What was seen of a graph in its last few seconds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from icu_gaze.core.problems import Problem
from icu_gaze.core.transforms import Transforms
from icu_gaze.doctor.graph import Graph


class Sample(NamedTuple):
    """One message, with the times of its arrival."""

    stamp: float
    wall: float
    simulated: float | None
    frame: str = ""
    joints: tuple[str, ...] = ()
    is_depth: bool = False


class Report(NamedTuple):
    """One of our nodes' statuses on /diagnostics."""

    sample: Sample
    problems: Sequence[Problem]
    values: Mapping[str, str]


@dataclass(frozen=True)
class Observation:
    """The messages, reports and parameters that the doctor gathered."""

    graph: Graph
    stages: Mapping[str, str]
    """The stages in the namespace that is examined."""
    samples: Mapping[str, Sequence[Sample]]
    """For the topics that the stages read and write. /tf is split, as '/tf CHILD'."""
    reports: Mapping[str, Sequence[Report]]
    params: Mapping[str, Mapping[str, Any]]
    """A few parameters of perception and of the controllers, for those that have answered."""
    transforms: Transforms
    has_clock: bool
    delay: float
    """How much later than they arrived the doctor may have seen messages, on a busy machine."""

    def heard(self, topic: str) -> Sequence[Sample]:
        return self.samples.get(topic, ())

    def nodes(self, stage: str) -> list[str]:
        return [node for node, its_stage in self.stages.items() if its_stage == stage]


class Finding(NamedTuple):
    """One thing that the doctor found, with its cure."""

    cause: str
    cure: str
    is_fault: bool = True
    """If not, it is advice, and the head works as it is."""
    identity: str = ""
    """What makes it the same fault at the next look, if its words hold figures that change."""
