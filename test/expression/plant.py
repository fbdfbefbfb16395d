"""A neck behind a real controller's sampling, with all that can come between it and the plan."""

import math
from collections import deque
from dataclasses import dataclass
from random import Random

from expression.stage import TICK, Stage
from support.controllers import CONTROLLERS

from icu_gaze.core.geometry import easing
from icu_gaze.expression.safety.stream import Stream

STEP = 0.001
INTERRUPTIONS = ("inactive", "frozen", "lost", "cut", "deaf", "pushed")


@dataclass
class Plant:
    """Its servos have no speed limit of their own, so that every leap shows."""

    head: str = "bit_pan_tilt"
    rate: int = 200
    lag: float = 0.0
    dead_time: float = 0.0
    state_rate: int = 50
    state_delay: float = 0.0
    jitter: float = 0.0
    noise: float = 0.0
    stamped: bool = True
    known_lag: float = 0.03
    seed: int = 0
    distribution: str = "jazzy"
    lead: float = 0.0
    lateness: int = 0
    """The most steps by which the node's timer is late."""

    def __post_init__(self):
        self.stage, self.random = Stage(self.head, {"servo.lag": self.known_lag}), Random(self.seed)
        self.joints = tuple(self.stage.head.joints)
        self.positions = self.goals = tuple(self.stage.head.rest.values())
        self.controller = CONTROLLERS[self.distribution](self.joints, self.positions)
        self.steps, self.phase = 1000, self.random.randrange(20)
        self.sets = deque([self.goals] * (1 + round(self.dead_time / STEP)))
        self.up, self.down = deque(), deque()
        self.reading = self.t, self.positions
        self._late, self._due = 0, self.steps + round(TICK / STEP)
        self.stream = Stream()
        self.trouble, self.wrong = "", deque()
        self.path, self.updates, self.plans, self.silent = [], [], [], 0

    @property
    def t(self):
        return self.steps * STEP

    def run(self, seconds, trouble=""):
        self.trouble = trouble
        for _ in range(round(seconds / STEP)):
            self.steps += 1
            self._move()
            self._report()
            if self.steps == self._due + self._late:
                self._plan()
            self._control()
        if trouble == "inactive":
            self.controller = CONTROLLERS[self.distribution](self.joints, self.positions)
        return self

    def fastest(self, joint=0, window=0.04):
        """Since the path was last cleared."""
        path, n = [each[joint] for each in self.path], round(window / STEP)
        return max(abs(b - a) for a, b in zip(path, path[n:], strict=False)) / window

    def _move(self):
        self.sets.append(self.goals)
        self.sets.popleft()
        if self.trouble == "pushed":
            self.positions = (self.positions[0] - 0.5 * STEP, *self.positions[1:])
        elif self.trouble != "frozen":
            share = easing(STEP, self.lag)
            pairs = zip(self.positions, self.sets[0], strict=True)
            self.positions = tuple(at + (goal - at) * share for at, goal in pairs)
        self.path.append(self.positions)

    def _report(self):
        due = (self.steps + self.phase) % (1000 // self.state_rate) == 0
        if due and self.trouble not in ("cut", "deaf"):
            read = [at + self.random.uniform(-self.noise, self.noise) for at in self.positions]
            if self.wrong and (wrong := self.wrong.popleft()):
                read[0] = wrong(read[0])
            self.up.append((self.t + self.state_delay, (self.t, read)))
        while self.up and self.up[0][0] <= self.t:
            self.reading = self.up.popleft()[1]

    def _plan(self):
        stage, (stamp, read) = self.stage, self.reading
        measured = dict(zip(self.joints, read, strict=True))
        self._due += round(TICK / STEP)
        self._late = self.lateness and self.random.randint(0, self.lateness)
        due, t = self._due * STEP, self.t + self.lead
        stage.animator.next_step = due if self.stamped else None
        sent = stage.animator.step(t, stage.focus, measured, stage.mount, t - stamp)
        self.silent += sent is None
        if sent:
            self.plans.append(stage.animator.stamped(sent))
            plan = stage.animator.stamped(sent, self.lead) if self.stamped else sent
            sent = self.stream.message(plan, self.t, due, stage.animator.held)
        if sent and self.trouble not in ("inactive", "lost", "cut"):
            self.down.append((self.t + self.random.uniform(0, self.jitter), sent))

    def _control(self):
        while self.down and self.down[0][0] <= self.t:
            self.controller.command(self.down.popleft()[1], self.t)
        if (self.steps + self.phase) % (1000 // self.rate) == 0 and self.trouble != "inactive":
            self.goals = self.controller.update(self.t, 1 / self.rate)
            self.updates.append((self.t + 1 / self.rate, self.goals[0]))

    def planned(self, t):
        plan = next(each for each in reversed(self.plans) if each.stamp <= t)
        return plan.sample(t - plan.stamp, plan.points[0]).positions[0]

    def turning(self, start=-70, end=70, **focus):
        """At rest on one side, and just told to look to the other."""
        self.stage.look(start, head_alignment=1.0)
        self.positions = self.goals = (math.radians(start), *self.positions[1:])
        self.controller = CONTROLLERS[self.distribution](self.joints, self.positions)
        self.sets = deque([self.goals] * len(self.sets))
        self.reading = self.t, self.positions
        self.run(0.4)
        self.stage.look(end, head_alignment=1.0, **focus)
        self.path.clear()
        return self
