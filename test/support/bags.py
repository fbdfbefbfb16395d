"""Bags as other tools write them, and ways to read ours."""

import csv
from pathlib import Path

from rosbags.highlevel import AnyReader
from rosbags.rosbag1 import Writer as Ros1Writer
from rosbags.rosbag2 import Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from icu_gaze.recording.bags.definitions import definition

KEPT = Path(__file__).parents[1] / "bags" / "kept"


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_all(bag):
    """Each topic's times and messages, by the rosbags library alone."""
    found = {}
    with AnyReader([bag]) as reader:
        for connection, nanoseconds, data in reader.messages():
            message = reader.deserialize(data, connection.msgtype)
            found.setdefault(connection.topic, []).append((nanoseconds / 1e9, message))
    return found


def write_foreign(path, messages, compression=None, **options):
    """`messages` are (topic, seconds, live message)."""
    from rclpy.serialization import serialize_message

    store, connections = get_typestore(Stores.ROS2_JAZZY), {}
    writer = Writer(path, **{"version": 9, **options})
    if compression:
        writer.set_compression(*compression)
    with writer:
        for topic, t, message in messages:
            kind = f"{type(message).__module__.split('.')[0]}/msg/{type(message).__name__}"
            if topic not in connections:
                types = get_types_from_msg(definition(kind), kind)
                store.register({k: v for k, v in types.items() if k not in store.fielddefs})
                connections[topic] = writer.add_connection(topic, kind, typestore=store)
            writer.write(connections[topic], round(t * 1e9), serialize_message(message))
    return path


def agreement(bag, run):
    """The share of the replayed steps in which the live focus was the same."""
    topics = read_all(bag)
    live = [message for _, message in topics["/focus"]]
    replayed = rows(run / "focus.csv")
    stamps = [each.header.stamp.sec + each.header.stamp.nanosec / 1e9 for each in live]
    start = min(messages[0][0] for messages in topics.values())
    by_stamp = {
        round((stamp - start) * 200): each for stamp, each in zip(stamps, live, strict=True)
    }
    same = 0
    for row in replayed:
        near = (by_stamp.get(round(float(row["stamp"]) * 200) + off) for off in (0, 1, -1))
        if focus := next(filter(None, near), None):
            averted = str(int(bool(focus.aversion_yaw or focus.aversion_pitch)))
            same += (focus.target, focus.cause, averted) == (
                row["target"],
                row["cause"],
                row["averted"],
            )
    return same / len(replayed)


def write_ros1(path, messages):
    """The same messages as ROS 1 recorded them, with /tf's oldest type."""
    from rclpy.serialization import serialize_message

    store, connections = get_typestore(Stores.ROS1_NOETIC), {}
    old_tf = "tf/msg/tfMessage"
    store.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", old_tf))
    ros2 = get_typestore(Stores.ROS2_JAZZY)
    with Ros1Writer(path) as writer:
        for topic, t, message in messages:
            kind = f"{type(message).__module__.split('.')[0]}/msg/{type(message).__name__}"
            if topic not in connections:
                stored = old_tf if kind.endswith("TFMessage") else kind
                connections[topic] = writer.add_connection(topic, stored, typestore=store)
            data = ros2.cdr_to_ros1(serialize_message(message), kind)
            writer.write(connections[topic], round(t * 1e9), data)
    return path
