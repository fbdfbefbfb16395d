"""Everything outside the stages: a scenario's people and software, a camera, and servos."""

import math
from collections import deque
from dataclasses import dataclass, replace

from icu_gaze.config.params import RobotParams, integer, number, switch, text
from icu_gaze.core.chance import stream
from icu_gaze.core.geometry import OPTICAL, Pose
from icu_gaze.core.people import People
from icu_gaze.core.requests import Speech
from icu_gaze.core.task import ObjectOfInterest, Objects
from icu_gaze.head.model import Head
from icu_gaze.perception.tracking.params import TrackingParams
from icu_gaze.perception.tracking.tracker import Tracker
from icu_gaze.sim.camera import sight
from icu_gaze.sim.directing import Director
from icu_gaze.sim.scenario import Scenario, ScriptedInput
from icu_gaze.sim.servos import ServoParams, Servos

Output = People | Objects | ScriptedInput

LONGEST_CATCH_UP = 1.0  # seconds; after a stall, frames older than this are skipped


@dataclass(frozen=True)
class WorldParams:
    seed: int = integer(0, 0, 2**31 - 1, "Seeds the camera's noise.", read_only=True)
    servos: ServoParams = ServoParams()
    tracking: TrackingParams = TrackingParams()


class World:
    """Plays a scenario, and gives the messages that a robot in it would get."""

    def __init__(
        self,
        head: Head,
        scenario: Scenario,
        params: WorldParams,
        *,
        start: float = 0.0,
        frame: str = "odom",
        loop: bool = False,
    ) -> None:
        """The scenario begins at the time `start`."""
        self.params = params
        self.servos = Servos(head, params.servos)
        self.director = Director(scenario)
        self._head, self._scenario = head, scenario
        self._start, self._frame, self._loop = start, frame, loop
        self._tracker = Tracker(params.tracking)
        self._random = stream(params.seed, "camera")
        self._frames = 0
        self._cues = 0
        self._lap_time = 0.0
        self._script = [timed for timed in scenario.script if timed[0] <= scenario.duration]
        self._in_flight: deque[tuple[float, Output]] = deque()
        self._objects: tuple[ObjectOfInterest, ...] | None = None

    def base(self, t: float) -> Pose:
        """The URDF's root in the fixed frame."""
        return self._scenario.base_pose(self.scenario_time(t), self._head.root_height)

    def next_output(self) -> float:
        """No output comes before this time."""
        arrival = self._in_flight[0][0] if self._in_flight else math.inf
        return min(arrival, self._next_frame() + self._scenario.camera.latency, self._next_cue())

    def advance(self, t: float) -> list[Output]:
        """Move on to time `t`, and return what has reached the robot's software since."""
        self.servos.params, self._tracker.params = self.params.servos, self.params.tracking
        rate = self._scenario.camera.rate
        self._frames = max(self._frames, math.floor((t - self._start - LONGEST_CATCH_UP) * rate))
        while self._next_frame() <= t:
            self._capture(self._next_frame())
            self._frames += 1
        self.servos.advance(t)
        outputs: list[Output] = []
        while (due := self._next_cue()) <= t:
            if t - due <= LONGEST_CATCH_UP or not self._loop:
                outputs.append(self._take_cue(due))
            self._cues += 1
        while self._in_flight and self._in_flight[0][0] <= t:
            outputs.append(self._in_flight.popleft()[1])
        return outputs

    def scenario_time(self, t: float) -> float:
        elapsed = t - self._start
        return elapsed % self._scenario.duration if self._loop else elapsed

    def _next_frame(self) -> float:
        return self._start + self._frames / self._scenario.camera.rate

    def _next_cue(self) -> float:
        if not self._script or (self._cues >= len(self._script) and not self._loop):
            return math.inf
        lap, index = divmod(self._cues, len(self._script))
        return self._start + lap * self._scenario.duration + self._script[index][0]

    def _take_cue(self, due: float) -> ScriptedInput:
        scripted, cue = self._script[self._cues % len(self._script)]
        if isinstance(cue, Speech) and cue.expected_end is not None:
            return replace(cue, expected_end=cue.expected_end + (due - scripted))
        return cue

    def _capture(self, stamp: float) -> None:
        scenario = self.director.staged(1 / self._scenario.camera.rate)
        head, t = self._head, self.scenario_time(stamp)
        if t < self._lap_time:  # the scenario begins again, and its people with it
            self._tracker = Tracker(self.params.tracking)
        self._lap_time = t
        self.servos.advance(stamp)
        base, joints = self.base(stamp), self.servos.positions
        face = base @ head.robot.pose(head.skull_link, joints) @ head.face
        if not scenario.camera.on_head:
            camera = base @ head.robot.pose(head.mount_link, joints) @ head.face_at_rest @ OPTICAL
        elif head.camera_link:
            camera = base @ head.robot.pose(head.camera_link, joints)
        else:
            camera = face @ OPTICAL
        setup = scenario.camera
        posed = self._frames % max(1, round(setup.rate / setup.skeleton_rate)) == 0
        sighting = sight(scenario, t, camera, face.position, self._random, skeletons=posed)
        arrival = stamp + scenario.camera.latency
        objects = tuple(
            replace(prop.object, position=prop.path.at(t), velocity=prop.path.velocity(t))
            for prop in scenario.objects
            if prop.path.covers(t)
        )
        if objects != self._objects:
            self._objects = objects
            self._in_flight.append((arrival, Objects(stamp, self._frame, objects)))
        people = self._tracker.step(replace(sighting, stamp=stamp, frame=self._frame))
        self._in_flight.append((arrival, people))


@dataclass(frozen=True)
class SimulatorNodeParams(WorldParams, RobotParams):
    """All parameters of the `simulator` node."""

    scenario: str = text(
        "none", "A file, or a bundled one's name. none simulates the servos alone.", read_only=True
    )
    simulate_servos: bool = switch(
        True, "Off, something else moves the head and reports joint_states.", read_only=True
    )
    loop: bool = switch(True, "Play the scenario again when it ends.", read_only=True)
    patience: float = number(
        10, 0, 600, "s", "How long the scenario waits for the other nodes before it begins."
    )
