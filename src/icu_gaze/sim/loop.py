"""The whole loop, without DDS and as fast as it will go."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from icu_gaze.core.events import Events
from icu_gaze.core.focus import Focus
from icu_gaze.core.people import People
from icu_gaze.core.task import Objects
from icu_gaze.session.pipeline import Pipeline
from icu_gaze.sim.world import World


@dataclass(frozen=True, slots=True)
class Decision:
    """One step of evaluation and attention in a run."""

    t: float
    """When it was made, which is the camera's latency after its stamp."""
    events: Events
    focus: Focus


@dataclass(frozen=True, slots=True)
class Tick:
    """One step of expression in a run: each joint, as commanded and as measured."""

    t: float
    commanded: Mapping[str, float]
    measured: Mapping[str, float]


def simulate(
    world: World, pipeline: Pipeline, duration: float, objects: Objects | None = None
) -> Iterator[Decision | Tick]:
    """Every decision and every tick of expression, in order. `objects` join the scenario's own."""
    servos, ticks = world.servos, 0
    while (t := min(tick := ticks / pipeline.animator.params.rate, world.next_output())) < duration:
        for output in world.advance(t):
            if isinstance(output, People):
                yield Decision(t, *pipeline.decide(output, servos.positions, world.base(t)))
            elif isinstance(output, Objects) and objects:
                pipeline.tell(Objects(t, output.frame, objects.objects + output.objects))
            else:
                pipeline.tell(output)
        if t == tick:
            if trajectory := pipeline.move(t, servos.positions, world.base(t)):
                servos.command(pipeline.animator.stamped(trajectory), t)
            yield Tick(t, dict(servos.commanded), dict(servos.positions))
            ticks += 1
