"""Running a scenario, and reading the gaze off its decisions."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

from icu_gaze.config import param_files
from icu_gaze.config.params import updated
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import X_AXIS
from icu_gaze.head.profile import load_head
from icu_gaze.session.loop import Decision
from icu_gaze.session.pipeline import Pipeline
from icu_gaze.sim.scenario_files import parse_scenario
from icu_gaze.sim.simulation import simulate
from icu_gaze.sim.world import World, WorldParams

HEAD = load_head("bit")
NEAREST = "nearest face"


class NearestFace:
    """What most robots do."""

    fault = None

    def __init__(self, attention):
        self.tell, self.commands = attention.tell, attention.commands

    def step(self, events):
        seen = [person for person in events.people if person.visible]
        person = min(seen, key=lambda p: p.position.distance(events.head.position), default=None)
        position = person.position if person else events.body.apply(X_AXIS * 3)
        target = person.id if person else ""
        return Focus(events.stamp, events.frame, position, target, measured=events.stamp)


class StillHead(Pipeline):
    """With a fixed camera and nobody to the side, the motion adds only running time."""

    def move(self, t, joints, base):
        return None


def run(scenario, seed=0, preset=None, moving=False, attention=None, evaluation=None):
    """Each decision. `preset` is a bundled parameter file, or NEAREST."""
    file = None if preset == NEAREST else preset
    pipeline = (Pipeline if moving else StillHead)(
        HEAD,
        updated(param_files.load(file, "event_evaluator"), {"seed": seed, **(evaluation or {})}),
        updated(param_files.load(file, "selective_attention"), {"seed": seed, **(attention or {})}),
        updated(param_files.load(file, "expression"), {"seed": seed}),
    )
    if preset == NEAREST:
        pipeline.attention = NearestFace(pipeline.attention)
    parsed = parse_scenario(scenario)
    world = World(HEAD, parsed, WorldParams(seed))
    return [r for r in simulate(world, pipeline, parsed.duration) if isinstance(r, Decision)]


@dataclass
class Stretch:
    """Unbroken attention to one target."""

    target: str
    start: float
    end: float
    first: Focus


def stretches(decisions):
    groups = [list(group) for _, group in groupby(decisions, lambda d: d.focus.target)]
    ends = [group[0].t for group in groups[1:]] + [decisions[-1].t]
    return [
        Stretch(group[0].focus.target, group[0].t, end, group[0].focus)
        for group, end in zip(groups, ends, strict=True)
    ]


def shares(decisions, after=0.0):
    """Of the steps with the eyes on each target."""
    counted = [d.focus for d in decisions if d.t >= after]
    on = Counter(focus.target for focus in counted if not focus.averted)
    return Counter({target: steps / len(counted) for target, steps in on.items()})


def longest_wait(decisions, person):
    times = [d.t for d in decisions if d.focus.target == person]
    return max(b - a for a, b in pairwise([0.0, *times, decisions[-1].t]))


def delay(decisions, person, perceived, after=0.0):
    """From the first step in which `perceived(person)` holds to the first look; else infinite."""
    start = None
    for d in decisions:
        if d.t < after:
            continue
        if start is None and any(p.id == person and perceived(p) for p in d.events.people):
            start = d.t
        if start is not None and d.focus.target == person and not d.focus.averted:
            return d.t - start
    return float("inf")


def table(title, header, rows):
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
