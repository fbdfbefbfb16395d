"""Transform messages, live or from a bag, into `Transforms`."""

from typing import Any

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.core.stamps import MAX_SKEW
from icu_gaze.core.transforms import Transforms
from icu_gaze.wire.codec import read, seconds


def add_transform(transforms: Transforms, message: Any, now: float | None) -> bool:
    """Add a TransformStamped, which is static if `now` is None. True if it had to be restamped."""
    parent, child = message.header.frame_id.lstrip("/"), message.child_frame_id.lstrip("/")
    if not (parent and child) or parent == child:
        raise InputError(f"a transform from '{parent}' to '{child}': it needs two frames")
    try:
        given = message.transform
        pose = Pose(read(given.translation, Vec3), read(given.rotation, Quat))
    except InputError as error:
        raise InputError(f"the transform to '{child}': {error}") from None
    if now is None:
        transforms.add(parent, child, pose)
        return False
    # From another host's clock, it would pair an image with where the head was seconds apart.
    stamp = seconds(message.header.stamp)
    is_off = abs(stamp - now) > MAX_SKEW
    transforms.add(parent, child, pose, now if is_off else stamp)
    return is_off
