import math
from random import Random

import pytest
from geometry_msgs.msg import TransformStamped
from rclpy.serialization import serialize_message
from tf2_msgs.msg import TFMessage

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.core.transforms import Transforms
from icu_gaze.messages.tf import add_transforms
from icu_gaze.ros.runtime.messages import to_message, to_time


def serialised(*links):
    message = TFMessage()
    for stamp, parent, child, pose in links:
        each = TransformStamped(child_frame_id=child)
        each.header.stamp, each.header.frame_id = to_time(stamp), parent
        each.transform.translation = to_message(pose.position, "geometry_msgs/Vector3")
        each.transform.rotation = to_message(pose.orientation, "geometry_msgs/Quaternion")
        message.transforms.append(each)
    return serialize_message(message)


@pytest.mark.parametrize("seed", range(5))
def test_it_reads_what_ros_writes_whatever_the_lengths_of_the_names(seed):
    random, transforms = Random(seed), Transforms()

    def link(number):
        parent, child = (f"{end}{number}" + "é_"[seed % 2] * random.randrange(9) for end in "pc")
        position, turn = ([random.uniform(-3, 3) for _ in range(3)] for _ in range(2))
        return 50 + random.random(), parent, child, Pose(Vec3(*position), Quat.from_rpy(*turn))

    links = [link(number) for number in range(40)]
    data = serialised(*links)
    assert add_transforms(transforms, data, 50.5) == (0, [])
    for stamp, parent, child, pose in links:
        assert transforms.known_until(parent, child) == pytest.approx(stamp)
        found = transforms.lookup(parent, child)
        assert (*found.position, *found.orientation) == pytest.approx((*pose[0], *pose[1]))
    with pytest.raises(InputError, match="not a TFMessage"):
        add_transforms(transforms, data[: random.randrange(len(data) // 2)], 50.5)


def test_a_stamp_from_another_clock_is_replaced_and_a_bad_transform_spares_the_rest():
    transforms = Transforms()
    data = serialised(
        (50, "", "orphan", Pose()),
        (50, "a", "nan", Pose(Vec3(math.nan, 0, 0))),
        (50, "a", "zeros", Pose(orientation=Quat(0, 0, 0, 0))),
        (48, "/a", "b", Pose()),
    )
    restamped, faults = add_transforms(transforms, data, 50.0)
    assert (restamped, len(faults), transforms.known_until("a", "b")) == (1, 3, 50.0)
    assert not any(map(transforms.parent, ("orphan", "nan", "zeros")))
