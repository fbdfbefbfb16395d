"""Faults of time: clocks that do not run or do not agree, and stamps that are off."""

from collections.abc import Callable, Iterator, Sequence

from icu_gaze.core.stamps import MAX_SKEW
from icu_gaze.doctor.graph import JOINTS, STAGES, TF, names
from icu_gaze.doctor.observation import Finding, Observation, Sample
from icu_gaze.doctor.wiring import LINGERING

DAY = 86400.0  # seconds; a larger gap is between a simulation's clock and the calendar
Clock = Callable[[Sample], float]


def stopped_clocks(seen: Observation) -> Iterator[Finding]:
    mute = [node for node in seen.stages if node not in seen.reports]
    following = {end.node for end in seen.graph.listeners("/clock")}
    waiting = [node for node in seen.stages if node in following and not seen.has_clock]
    if waiting:
        cause = f"nothing arrives on /clock, which use_sim_time makes {', '.join(waiting)} wait for"
        yield Finding(cause, "Start or unpause the simulation or bag, or give use_sim_time:=false")
    for node in mute:
        if node not in waiting:
            cure = f"If it is still starting, give --wait 60; if not, restart it. {LINGERING}"
            yield Finding(f"{node} says nothing on /diagnostics", cure)


def stale_stamps(seen: Observation) -> Iterator[Finding]:
    graph = seen.graph
    for node, stage in seen.stages.items():
        if node not in seen.reports:
            continue
        clock = _clock_of([report.sample for report in seen.reports[node]])
        for topic in graph.reads(node, *STAGES[stage][0], JOINTS):
            if fault := _fault(seen.heard(topic), clock, seen.delay):
                cause = f"the stamps on {topic} {fault[0]} for {node}"
                yield Finding(cause, _cure(seen, topic, fault[1]), identity=f"{node} {topic}")
        # Once is enough, and the evaluator is the first to need the head's frames.
        for topic in graph.reads(node, TF) if stage == "event_evaluator" else ():
            frames = {key: s for key, s in seen.samples.items() if key.startswith(f"{topic} ")}
            for key, samples in sorted(frames.items()):
                frame = key.partition(" ")[2]
                fault = _fault(samples, clock, seen.delay)
                if fault and _is_relevant(seen, node, frame):
                    cause = f"the stamps of '{frame}' on {topic} {fault[0]} for {node}"
                    yield Finding(cause, _cure(seen, topic, fault[1]), identity=f"{node} {key}")
                    break


def _is_relevant(seen: Observation, evaluator: str, frame: str) -> bool:
    """Frames that are not joined to the one that people are in belong to someone else."""
    topics = seen.graph.writes(evaluator, STAGES["event_evaluator"][1])
    fixed = {sample.frame for topic in topics for sample in seen.heard(topic)}
    return any(seen.transforms.connects(frame.lstrip("/"), each) for each in fixed)


def _clock_of(reports: Sequence[Sample]) -> Clock:
    """A node's own time when a message reached us. It may be on another host, or simulated."""
    last = reports[-1]
    if last.simulated is not None and abs(last.stamp - last.simulated) < abs(
        last.stamp - last.wall
    ):
        simulated = last.simulated
        return lambda sample: simulated if sample.simulated is None else sample.simulated
    offset = max(report.stamp - report.wall for report in reports)
    return lambda sample: sample.wall + offset


def _fault(samples: Sequence[Sample], clock: Clock, delay: float) -> tuple[str, float] | None:
    """What is wrong in words, and the age. The message that reached us soonest tells the truth."""
    if not samples:
        return None
    age = min(clock(sample) - sample.stamp for sample in samples)
    if abs(age) <= MAX_SKEW + delay:
        return None
    if not any(sample.stamp for sample in samples):
        return "are zero", 0.0
    if abs(age) > DAY:
        return "are from another clock", age
    return f"are {age:.1f} s stale" if age > 0 else f"are {-age:.1f} s in the future", age


def _cure(seen: Observation, topic: str, age: float) -> str:
    source = names(seen.graph.sources(topic)) or "the publisher"
    if not age:
        return f"Have {source} stamp each message with the time of its measurement"
    if abs(age) > DAY:
        return f"Give {source} and our nodes the same use_sim_time"
    queue = f", and look for a queue in {source} or a slow network" * (age > 0)
    return f"Synchronise the hosts' clocks, with chrony for one{queue}"
