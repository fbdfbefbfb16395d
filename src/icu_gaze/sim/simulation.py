"""A scenario as the source and the body of a session."""

from collections.abc import Iterator
from dataclasses import replace

from icu_gaze.core.geometry import Pose
from icu_gaze.core.people import People
from icu_gaze.core.task import NO_OBJECTS, Objects
from icu_gaze.session.clocks import SimulatedClock
from icu_gaze.session.loop import Decision, Session
from icu_gaze.session.pipeline import Pipeline
from icu_gaze.sim.world import World


class WorldSource:
    """What a world sends. The `listed` objects join the scenario's own."""

    def __init__(self, world: World, listed: Objects) -> None:
        self._world, self._listed = world, listed

    def next_time(self) -> float:
        return self._world.next_output()

    def deliver(self, session: Session, t: float) -> Iterator[Decision | None]:
        for output in self._world.advance(t):
            if isinstance(output, People):
                yield session.see(output, t)
            elif isinstance(output, Objects):
                session.tell(replace(output, objects=self._listed.objects + output.objects))
            else:
                session.tell(output)

    def base(self, t: float) -> Pose:
        return self._world.base(t)


def simulate(
    world: World, pipeline: Pipeline, duration: float, listed: Objects = NO_OBJECTS
) -> Session:
    return Session(pipeline, WorldSource(world, listed), world.servos, SimulatedClock(duration))
