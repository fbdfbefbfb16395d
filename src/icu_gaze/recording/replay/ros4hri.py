"""A bag from a ROS4HRI stack, read as the bridge reads a live one."""

import math
from collections.abc import Iterator

from icu_gaze.core.people import People
from icu_gaze.perception.tracking.ros4hri import HUMANS, HriBridgeNodeParams, Humans
from icu_gaze.recording.bags.reader import Bag
from icu_gaze.recording.replay.inputs import RecordedInputs

READ = ("/tracked", "/face_id", "/body_id", "/voice_id", "/is_speaking")


def humans_topics(bag: Bag) -> list[str]:
    """Empty unless it has faces or bodies."""
    if not any(bag.holds(f"{HUMANS}{group}/tracked", "IdsList") for group in ("faces", "bodies")):
        return []
    return [topic for topic in bag.topics if topic.startswith(HUMANS) and topic.endswith(READ)]


def recorded_humans(
    inputs: RecordedInputs, topics: list[str], params: HriBridgeNodeParams
) -> Iterator[tuple[float, People]]:
    humans, due = Humans(inputs.transforms, params, params.frame_prefix), -math.inf
    for record in inputs.records(topics):
        if record.topic in topics:
            message, name = inputs.bag.decode(record), record.topic.removeprefix(HUMANS)
            with inputs.health.reading(record.topic):
                if record.type.endswith("/IdsList"):
                    humans.hear_ids(name.partition("/")[0], message.ids)
                else:
                    humans.hear(name, getattr(message, "data", ""))
        if record.topic in (*topics, "/tf") and record.t >= due:
            due = max(due + 1 / params.rate, record.t)
            if people := humans.step(record.t, inputs.head):
                yield record.t, people
