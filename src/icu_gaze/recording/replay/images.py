"""A bag's images, through perception. Like `icu track`, it schedules by count, so it repeats."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from icu_gaze.config.weights import provide_vision
from icu_gaze.core.people import People
from icu_gaze.messages.camera import HEARD, CameraFeed
from icu_gaze.messages.topics import COLOURS, DEPTHS, camera_namespaces, camera_topic
from icu_gaze.perception.params import PerceptionNodeParams
from icu_gaze.perception.perceiver import Perceiver
from icu_gaze.recording.bags.cameras import camera_topics, unused
from icu_gaze.recording.bags.reader import Bag
from icu_gaze.recording.replay.inputs import RecordedInputs


def perceived(
    inputs: RecordedInputs, params: PerceptionNodeParams, focus: Callable[[], str]
) -> Iterator[tuple[float, People]]:
    """The people in each image of each camera, and when they were found."""
    provide_vision(params.models or params.detector)
    perceiver, health, bag = Perceiver(params), inputs.health, inputs.bag
    feeds: list[CameraFeed] = []
    routes: dict[str, list[tuple[CameraFeed, str]]] = {}
    for source in camera_namespaces(params.extra_cameras):
        topics = _topics(bag, source)
        name = partial(_recorded_name, bag, source, topics)
        feeds.append(CameraFeed(params, inputs.transforms, health, perceiver.reset, name, source))
        for ours, topic in (topics | {name: name for name in HEARD}).items():
            routes.setdefault(topic, []).append((feeds[-1], ours))
    if left := unused([bag.topics[t].topic for t in routes if t in bag.topics], bag.types):
        logging.warning("not using %s; --remap or --extra-cameras can add them", ", ".join(left))

    def deliver(now: float) -> Iterator[tuple[float, People]]:
        for feed in feeds:
            if frame := feed.frame(inputs.head, now):
                # How long it waited for the recorder says nothing about this run.
                people = perceiver.step(replace(frame, waited=0.0), focus())
                perceiver.report(inputs.health, frame.source)
                yield now, people

    for record in inputs.records(routes):
        yield from deliver(record.t)  # one that lost patience must not be passed by the next
        if record.topic in routes:
            message = bag.decode(record)
            for feed, ours in routes[record.topic]:
                with health.reading(record.topic):
                    feed.hear(ours, message, record.t)
            yield from deliver(record.t)
    yield from deliver(bag.span[1] + 2 * params.camera.patience)


def _topics(bag: Bag, source: str) -> dict[str, str]:
    """A camera's topics: the name of each in a feed, and in the bag."""
    known_as = {each.topic: name for name, each in bag.topics.items()}

    def first(*choices: str) -> dict[str, str]:
        for ours in choices:
            topic = camera_topic(source, ours)
            if topic in bag.topics:
                return {ours: topic}
            # In someone else's bag, the first camera's namespace was taken for the robot's.
            if source and (topic := f"/{topic.lstrip('/')}") in known_as:
                return {ours: known_as[topic]}
        return {}

    if not (colour := first(*COLOURS)):
        logging.warning("the bag has no %s", camera_topic(source, COLOURS[0]))
        return {}
    (topic,) = colour.values()
    found = camera_topics(bag.topics[topic].topic, bag.types) if source else {}
    depth = first(*DEPTHS) or {ours: known_as[t] for ours, t in found.items() if ours in DEPTHS}
    return colour | first("camera_info") | depth


def _recorded_name(bag: Bag, source: str, topics: dict[str, str], ours: str) -> str:
    return bag.topics[topics[ours]].topic if ours in topics else camera_topic(source, ours)
