"""Faults in how the nodes are joined: what is missing, silent, mismatched or there twice."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from icu_gaze.doctor.graph import (
    EVENTS,
    FOCUS,
    IMAGES,
    JOINTS,
    PEOPLE,
    STAGES,
    TRAJECTORY,
    End,
    names,
    short_name,
)
from icu_gaze.doctor.observation import Finding, Observation

ONLOOKERS = ("recorder", "view", "rosbag2", "rviz", "rqt", "foxglove", "plotjuggler", "_")
LINGERING = "A node that was killed stays in the graph for up to 20 s"
STARTERS = {
    PEOPLE: "Start perception (icu launch robot), the simulator or the ROS4HRI bridge",
    EVENTS: "Start event_evaluator",
    FOCUS: "Start selective_attention",
    JOINTS: "Start joint_state_broadcaster, or our driver with servos:=FILE",
}


def no_images(seen: Observation) -> Iterator[Finding]:
    graph = seen.graph
    for node in seen.nodes("perception"):
        if colour_topic(seen, node):
            continue
        read = graph.reads(node, *IMAGES)
        # Of its two image topics, depth is the optional one.
        topic = min(read, key=lambda t: (bool(seen.heard(t)), "depth" in t or "stereo" in t))
        if sources := graph.sources(topic):
            cure = "Check the camera's cable, and its driver's log"
            yield Finding(f"no images: {names(sources)} sends none on {topic}", cure)
            continue
        offers = {
            e.topic for e in graph.publishers if e.type in IMAGES and e.node not in seen.stages
        }
        cure = "Start the camera's driver, or give source:=0 for a webcam"
        if others := ", ".join(sorted(offers - set(read))):
            cure = f"There are images on {others}: give a camera:= preset, or remap image_raw"
            cure += ", and set camera.compressed" * (f"{topic}/compressed" in offers)
        yield Finding(f"no images: nobody publishes {topic}, which {node} reads", cure)


def colour_topic(seen: Observation, node: str) -> str:
    """The topic on which colour images reach perception, if they do."""
    topics = seen.graph.reads(node, *IMAGES)
    return next((t for t in topics if any(not each.is_depth for each in seen.heard(t))), "")


def missing_inputs(seen: Observation) -> Iterator[Finding]:
    graph = seen.graph
    for end in graph.subscribers:
        if end.node not in seen.stages or end.type not in _needs(seen.stages[end.node]):
            continue
        sources = graph.sources(end.topic)
        if not sources:
            others = _elsewhere(graph.publishers, end)
            cure = STARTERS[end.type] + (others and f", or remap it: there is {others}")
            yield Finding(f"nobody publishes {end.topic}, which {end.node} needs", cure)
        # Behind a silent stage lies a cause that is named elsewhere.
        elif not seen.heard(end.topic) and not any(s.node in seen.stages for s in sources):
            cure = "See that node's log; a controller must be active, and a bag playing"
            yield Finding(f"{names(sources)} sends nothing on {end.topic}", cure)


def missing_listeners(seen: Observation) -> Iterator[Finding]:
    graph, following = seen.graph, dict(zip(STAGES, [*STAGES][1:], strict=False))
    for node, stage in seen.stages.items():
        for topic in graph.writes(node, STAGES[stage][1]):
            listeners = _actors(graph.listeners(topic))
            if stage == "expression" and not listeners:
                others = _elsewhere(_actors(graph.subscribers), End(node, topic, TRAJECTORY))
                cure = (
                    "Start a joint_trajectory_controller and give controller:=NAME, or servos:=FILE"
                )
                if others:
                    cure = f"A controller listens on {others}: give its name as controller:="
                yield Finding(f"nobody listens for the trajectories on {topic}", cure)
            elif stage in following and not {e.node for e in listeners} & graph.stages().keys():
                cure = f"Start {following[stage]}, in the same namespace"
                yield Finding(f"no {following[stage]} reads {topic}", cure)


def mismatched_qos(seen: Observation) -> Iterator[Finding]:
    ours = {*seen.stages, *seen.reports}
    for reader in seen.graph.subscribers:
        for writer in seen.graph.sources(reader.topic):
            if not (reader.node in ours or (writer.node in ours and writer.type == TRAJECTORY)):
                continue
            pair = f"{writer.node} cannot reach {reader.node} on {reader.topic}"
            if writer.type != reader.type:
                cure = "Remap one of them, or convert the messages"
                yield Finding(f"{pair}: it sends {writer.type}, not {reader.type}", cure)
            elif why := seen.graph.qos_conflicts.get((writer, reader)):
                mine, theirs = (reader, writer) if reader.node in ours else (writer, reader)
                wanted = f"{mine.reliability} and {mine.durability}"
                cure = f"Set the QoS of {theirs.node} to {wanted}, with no deadline"
                yield Finding(f"QoS mismatch: {pair} ({why})", cure)


def two_publishers(seen: Observation) -> Iterator[Finding]:
    graph = seen.graph
    for node in sorted({*seen.stages, *seen.reports}):
        if graph.nodes.count(node) > 1:
            cure = f"End one, or give the second robot a namespace:=. {LINGERING}"
            yield Finding(f"{node} is running twice", cure)
    for node, stage in seen.stages.items():
        reads, writes = STAGES[stage]
        joints = graph.reads(node, JOINTS)
        for topic in (*graph.reads(node, *reads), *graph.writes(node, writes), *joints):
            sources = graph.sources(topic)
            if len(sources) > 1 and (topic not in joints or _overlap(seen, topic, len(sources))):
                cure = f"End or remap all but one. {LINGERING}"
                yield Finding(f"two publishers contend for {topic}: {names(sources)}", cure)


def _overlap(seen: Observation, topic: str, publishers: int) -> bool:
    """A message does not tell its sender, but each sender should have joints of its own."""
    groups = {frozenset(sample.joints) for sample in seen.heard(topic)}
    return 0 < len(groups) < publishers or any(a & b for a, b in combinations(groups, 2))


def _needs(stage: str) -> tuple[str, ...]:
    return () if stage == "perception" else (*STAGES[stage][0], JOINTS)


def _actors(ends: Iterable[End]) -> list[End]:
    return [end for end in ends if not short_name(end.node).startswith(ONLOOKERS)]


def _elsewhere(ends: Iterable[End], wanted: End) -> str:
    return ", ".join(sorted({e.topic for e in ends if e.type == wanted.type} - {wanted.topic}))
