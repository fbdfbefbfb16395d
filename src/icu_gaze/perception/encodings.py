"""The bytes of ROS images as arrays, live or from a bag."""

from contextlib import suppress
from io import BytesIO
from typing import Any, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from icu_gaze.core.errors import InputError
from icu_gaze.core.limits import LARGEST_IMAGE
from icu_gaze.perception.frame import Depth
from icu_gaze.perception.models import Pixels
from icu_gaze.perception.quiet import quietly

# Bytes for each pixel, and OpenCV's conversion to RGB.
COLOUR: dict[str, tuple[int, int | None]] = {
    "rgb8": (3, None),
    "bgr8": (3, cv2.COLOR_BGR2RGB),
    "rgba8": (4, cv2.COLOR_RGBA2RGB),
    "bgra8": (4, cv2.COLOR_BGRA2RGB),
    "mono8": (1, cv2.COLOR_GRAY2RGB),
    "yuyv": (2, cv2.COLOR_YUV2RGB_YUYV),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2RGB_YUYV),
    "uyvy": (2, cv2.COLOR_YUV2RGB_UYVY),
    "yuv422": (2, cv2.COLOR_YUV2RGB_UYVY),
}
DEPTH = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4"}


class Image(Protocol):
    """The fields of `sensor_msgs/Image`."""

    width: int
    height: int
    step: int
    encoding: str
    is_bigendian: int
    data: Any


def decode_colour(image: Image) -> Pixels:
    if image.encoding.lower() not in COLOUR:
        raise InputError(f"unknown encoding '{image.encoding}'; use one of {', '.join(COLOUR)}")
    size, conversion = COLOUR[image.encoding.lower()]
    if size == 2 and image.width % 2:
        raise InputError(f"a {image.encoding} image cannot have the odd width {image.width}")
    pixels = _rows(image, size).reshape(image.height, image.width, size)
    return np.ascontiguousarray(pixels if conversion is None else cv2.cvtColor(pixels, conversion))


def decode_compressed(data: Any) -> Pixels:
    """The JPEG or PNG of a `sensor_msgs/CompressedImage`."""
    if size := _declared_size(bytes(data)):  # a few kilobytes can unpack to gigabytes
        _check_size(*size)
    try:
        with quietly():
            image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        image = None
    if image is None:
        raise InputError("the compressed image is neither JPEG nor PNG, or is damaged")
    _check_size(image.shape[1], image.shape[0])
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2RGB), np.uint8)


def decode_depth(image: Image) -> Depth:
    if image.encoding not in DEPTH:
        raise InputError(f"unknown depth encoding '{image.encoding}'; use 16UC1 or 32FC1")
    number = np.dtype((">" if image.is_bigendian else "<") + DEPTH[image.encoding])
    return depth_from(_rows(image, number.itemsize).view(number))


def depth_from(values: NDArray[Any]) -> Depth:
    """Whole numbers are millimetres; others are metres."""
    return Depth(values, 0.001 if values.dtype.kind == "u" else 1.0)


def _rows(image: Image, pixel_size: int) -> Pixels:
    """The bytes of each row, without the padding."""
    _check_size(image.width, image.height)
    data, used = np.frombuffer(image.data, np.uint8), image.width * pixel_size
    step = image.step or used
    if step < used or data.size < step * image.height:
        raise InputError(
            f"{data.size} bytes in rows of {step} do not make a "
            f"{image.width}x{image.height} {image.encoding} image"
        )
    return data[: step * image.height].reshape(image.height, step)[:, :used]


def _declared_size(data: bytes) -> tuple[int, int] | None:
    for header in (PngImageFile, JpegImageFile):
        with suppress(SyntaxError, OSError, ValueError):
            return header(BytesIO(data)).size
    return None


def _check_size(width: int, height: int) -> None:
    wide, high = LARGEST_IMAGE
    if not 0 < width * height <= wide * high or max(width, height) > 2 * wide:
        raise InputError(f"an image of {width}x{height} is empty, or larger than {wide}x{high}")
