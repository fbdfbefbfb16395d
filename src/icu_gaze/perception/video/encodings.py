"""The bytes of ROS images as arrays, live or from a bag."""

import struct
from contextlib import suppress
from io import BytesIO
from typing import Any, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from icu_gaze.core.errors import InputError
from icu_gaze.core.system.limits import LARGEST_IMAGE
from icu_gaze.core.system.quiet import quietly
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.video.frame import Depth

# OpenCV names a mosaic by its second row and column, and ROS by its first.
_MOSAICS = {
    "rggb": cv2.COLOR_BayerBG2RGB,
    "bggr": cv2.COLOR_BayerRG2RGB,
    "gbrg": cv2.COLOR_BayerGR2RGB,
    "grbg": cv2.COLOR_BayerGB2RGB,
}
# Channels, and OpenCV's conversion to RGB.
COLOUR: dict[str, tuple[int, int | None]] = {
    "rgb8": (3, None),
    "rgb16": (3, None),
    "bgr8": (3, cv2.COLOR_BGR2RGB),
    "bgr16": (3, cv2.COLOR_BGR2RGB),
    "rgba8": (4, cv2.COLOR_RGBA2RGB),
    "bgra8": (4, cv2.COLOR_BGRA2RGB),
    "mono8": (1, cv2.COLOR_GRAY2RGB),
    "mono16": (1, cv2.COLOR_GRAY2RGB),
    "yuyv": (2, cv2.COLOR_YUV2RGB_YUYV),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2RGB_YUYV),
    "uyvy": (2, cv2.COLOR_YUV2RGB_UYVY),
    "yuv422": (2, cv2.COLOR_YUV2RGB_UYVY),
    "nv12": (1, cv2.COLOR_YUV2RGB_NV12),
    "nv21": (1, cv2.COLOR_YUV2RGB_NV21),
    **{f"bayer_{name}{bits}": (1, code) for name, code in _MOSAICS.items() for bits in (8, 16)},
}
PLANAR = ("nv12", "nv21")  # half as many rows of colour follow those of brightness
DEPTH = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4"}
DEPTH_HEADER = struct.Struct("<4x2f")  # of compressedDepth: the scale and offset of 1 / z


class Image(Protocol):
    """The fields of `sensor_msgs/Image`."""

    width: int
    height: int
    step: int
    encoding: str
    is_bigendian: int
    data: Any


def decode_colour(image: Image) -> Pixels:
    if (encoding := image.encoding.lower()) not in COLOUR:
        raise InputError(f"unknown encoding '{image.encoding}'; use one of {', '.join(COLOUR)}")
    (channels, conversion), planar = COLOUR[encoding], encoding in PLANAR
    if (channels == 2 or planar) and image.width % 2:
        raise InputError(f"a {image.encoding} image cannot have the odd width {image.width}")
    if planar and image.height % 2:
        raise InputError(f"a {image.encoding} image cannot have the odd height {image.height}")
    if encoding.endswith("16"):
        values = _eight_bits(_rows(image, "u2", channels))
    else:
        values = _rows(image, "u1", channels, image.height // 2 * planar)
    pixels = values.reshape(-1, image.width, channels)
    return np.ascontiguousarray(pixels if conversion is None else cv2.cvtColor(pixels, conversion))


def decode_compressed(data: Any) -> Pixels:
    """The JPEG or PNG of a `sensor_msgs/CompressedImage`."""
    return np.asarray(cv2.cvtColor(_unpacked(data, cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB), np.uint8)


def decode_depth(image: Image) -> Depth:
    return depth_from(_rows(image, _depth_type(image.encoding)))


def decode_compressed_depth(form: str, data: Any) -> Depth:
    """The `format` and `data` of a `CompressedImage` from the compressedDepth transport."""
    encoding, _, codec = form.partition(";")
    if codec.strip() not in ("", "compressedDepth", "compressedDepth png"):
        raise InputError(f"unknown depth format '{form}'; set the transport's format to png")
    is_inverse = _depth_type(encoding) == "f4"
    counts = _unpacked(bytes(data)[DEPTH_HEADER.size :], cv2.IMREAD_UNCHANGED)
    if counts.ndim != 2 or counts.dtype != np.uint16:
        raise InputError("the compressed depth is not a 16-bit grey PNG")
    if not is_inverse:
        return depth_from(counts)
    scale, offset = DEPTH_HEADER.unpack_from(data)
    with np.errstate(all="ignore"):  # what is not finite is a hole
        return depth_from(np.where(counts, scale / (counts.astype(np.float32) - offset), np.nan))


def depth_from(values: NDArray[Any]) -> Depth:
    """Whole numbers are millimetres; others are metres."""
    return Depth(values, 0.001 if values.dtype.kind == "u" else 1.0)


def _depth_type(encoding: str) -> str:
    if encoding not in DEPTH:
        raise InputError(f"unknown depth encoding '{encoding}'; use 16UC1 or 32FC1")
    return DEPTH[encoding]


def _rows(image: Image, kind: str, channels: int = 1, more_rows: int = 0) -> NDArray[Any]:
    """The numbers of each row, without the padding."""
    check_size(image.width, image.height)
    number = np.dtype((">" if image.is_bigendian else "<") + kind)
    data, used = np.frombuffer(image.data, np.uint8), image.width * channels * number.itemsize
    step, rows = image.step or used, image.height + more_rows
    if step < used or data.size < step * rows:
        raise InputError(
            f"{data.size} bytes in rows of {step} do not make a "
            f"{image.width}x{image.height} {image.encoding} image"
        )
    return data[: step * rows].reshape(rows, step)[:, :used].view(number)


def _eight_bits(values: NDArray[Any]) -> Pixels:
    """Sensors fill 10, 12, 14 or 16 of the bits, and the message does not say how many."""
    bits = max(10, int(values.max()).bit_length())
    return np.asarray(values >> (bits + bits % 2 - 8), np.uint8)


def _unpacked(data: Any, mode: int) -> NDArray[Any]:
    if size := _declared_size(bytes(data)):  # a few kilobytes can unpack to gigabytes
        check_size(*size)
    try:
        with quietly():
            image = cv2.imdecode(np.frombuffer(data, np.uint8), mode)
    except cv2.error:
        image = None
    if image is None:
        raise InputError("the compressed image is neither JPEG nor PNG, or is damaged")
    check_size(image.shape[1], image.shape[0])
    return image


def _declared_size(data: bytes) -> tuple[int, int] | None:
    from PIL.JpegImagePlugin import JpegImageFile  # slow to load
    from PIL.PngImagePlugin import PngImageFile

    for header in (PngImageFile, JpegImageFile):
        with suppress(SyntaxError, OSError, ValueError):
            return header(BytesIO(data)).size
    return None


def check_size(width: int, height: int) -> None:
    wide, high = LARGEST_IMAGE
    if not 0 < width * height <= wide * high or max(width, height) > 2 * wide:
        raise InputError(f"an image of {width}x{height} is empty, or larger than {wide}x{high}")
