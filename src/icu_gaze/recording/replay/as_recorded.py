"""What the recorded nodes themselves decided and did, in the form of a simulated run."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from icu_gaze.core.events import Events, Utterance
from icu_gaze.core.focus import Focus, GazeRole
from icu_gaze.core.geometry import Pose
from icu_gaze.core.requests import Conversation
from icu_gaze.head.model import Head
from icu_gaze.messages.codec import read, seconds
from icu_gaze.messages.migration import role_of
from icu_gaze.recording.bags.reader import Bag
from icu_gaze.session.loop import Decision, Tick


def live_run(bag: Bag, head: Head) -> Iterator[Decision | Tick]:
    if "focus" not in bag.topics:
        raise bag.lacks("focus topic; icu replay can make a run from its inputs")
    start = bag.span[0]
    roles = [read(bag.decode(record), GazeRole) for record in bag.records(["gaze_role"])]
    events, commanded, measured = Events(0.0, "", Pose(), Pose()), dict(head.rest), dict(head.rest)
    conversation = Conversation()
    topics = "events", "conversation_state", "focus", "joint_states", "joint_trajectory"
    said: list[Utterance] = []
    for record in bag.records((*topics, "utterances")):
        t = record.t - start
        if record.topic == "events":
            events = bag.value(record, Events)
        elif record.topic == "utterances":
            said.append(bag.value(record, Utterance))
        elif record.topic == "conversation_state":
            conversation = read(bag.decode(record), Conversation)
        elif record.topic == "focus":
            focus = bag.value(record, Focus)
            changes = bisect_right(roles, focus.stamp, key=lambda each: each.stamp)
            role = roles[changes - 1].role if changes else "" if roles else role_of(focus.reason)
            focus = replace(focus, stamp=focus.stamp - start, role=role, conversation=conversation)
            yield Decision(
                t, replace(events, stamp=focus.stamp + start, utterances=(*said,)), focus
            )
            events, said = replace(events, engagement=()), []
        elif record.topic == "joint_states":
            message = bag.decode(record)
            measured.update(zip(message.name, map(float, message.position), strict=False))
            yield Tick(t, dict(commanded), dict(measured))
        elif (message := bag.decode(record)).points:
            passed = record.t - (seconds(message.header.stamp) or record.t)
            ahead = (point for point in message.points if seconds(point.time_from_start) > passed)
            positions = map(float, next(ahead, message.points[0]).positions)
            commanded.update(zip(message.joint_names, positions, strict=False))
