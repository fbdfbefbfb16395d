"""Which of a bag's topics a replay starts from: the furthest along the stages that it holds."""

import logging
from collections.abc import Iterator

from icu_gaze.core.errors import InputError
from icu_gaze.core.task import NO_OBJECTS
from icu_gaze.messages.topics import COLOURS
from icu_gaze.recording.bags.reader import Bag
from icu_gaze.recording.replay.inputs import RecordedInputs
from icu_gaze.recording.replay.ros4hri import humans_topics, recorded_humans
from icu_gaze.recording.replay.steps import Step, recorded_steps
from icu_gaze.session.pipeline import Pipeline
from icu_gaze.session.settings import Settings


def bag_steps(
    bag: Bag, prefix: str, settings: Settings, pipeline: Pipeline, images: bool
) -> Iterator[Step]:
    as_recorded = "events" in bag.topics and not images
    own_objects = "objects_file" in settings.given("event_evaluator")
    if as_recorded and not own_objects:
        return recorded_steps(bag, pipeline.head)
    try:
        listed = settings.params("event_evaluator").listed_objects()
    except InputError as error:
        if own_objects:
            raise
        logging.warning("leaving out the recorded objects_file: %s", error)
        listed = NO_OBJECTS
    inputs = RecordedInputs(bag, pipeline.head, prefix, listed)
    if as_recorded:
        return inputs.with_own_objects(recorded_steps(bag, pipeline.head))
    if bag.holds("people", "icu_head/msg/People") and not images:
        return inputs.steps(inputs.people())
    if not images and (topics := humans_topics(bag)):
        return inputs.steps(recorded_humans(inputs, topics, settings.params("hri_bridge")))
    if any(bag.holds(colour, "Image") for colour in COLOURS):
        from icu_gaze.recording.replay.images import perceived

        return inputs.steps(perceived(inputs, settings.params("perception"), pipeline.target))
    raise bag.lacks("image_raw" if images else "people, image_raw or /humans/faces/tracked")
