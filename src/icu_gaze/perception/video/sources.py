"""Images from video files, folders, streams and webcams."""

import logging
import os
import re
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any
from warnings import catch_warnings, simplefilter

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, TiffImagePlugin, WebPImagePlugin  # noqa: F401, or Pillow loads every format

from icu_gaze.core.errors import InputError, located, warn_once
from icu_gaze.core.geometry import Pose
from icu_gaze.core.privacy import is_url, redacted
from icu_gaze.core.system.limits import LARGEST_IMAGE
from icu_gaze.core.system.quiet import quietly
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.decoder import USUAL_FPS, Video
from icu_gaze.perception.video.encodings import check_size, depth_from
from icu_gaze.perception.video.frame import Depth, Frame
from icu_gaze.perception.video.upright import mirrored, turned, turned_pose

IMAGE_SUFFIXES = (".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp")
LONGER_SOUND = 0.5  # seconds by which a whole file may outlast its pictures
MJPG = cv2.VideoWriter.fourcc(*"MJPG")
BUFFERS = 2  # more would hold old images; with one, a driver drops every other image
MOST_DAMAGED = 30  # images in a row, after which a webcam is given up


class Recording:
    """A video file, a folder of images or a stream. Each pass over it opens it anew."""

    def __init__(self, source: Path | str) -> None:
        self._source = source
        self._files = image_files(Path(source)) if Path(source).is_dir() else []
        self.fps, self.length = USUAL_FPS, len(self._files)
        self._begun: Video | None = None  # kept, since a camera may serve only one connection
        if not self._files:
            self._begun = self._open()
            self.fps, self.length = self._begun.fps, self._begun.length

    def __iter__(self) -> Iterator[Pixels]:
        return (image for _, image in self.timed())

    def timed(self) -> Iterator[tuple[float, Pixels]]:
        """Each image, with its seconds since the first. Phones vary their rate with the light."""
        return ((t, unpack()) for t, unpack in self.packed())

    def packed(self) -> Iterator[tuple[float, Callable[[], Pixels]]]:
        """The same, but an image costs less until its function is called."""
        if self._files:
            for index, file in enumerate(self._files):
                yield index / self.fps, partial(_read_colour, file)
            return
        video, self._begun = self._begun or self._open(), None
        t, count = 0.0, 0
        for t, unpack in video.packed():
            count += 1
            yield t, unpack
        played, whole = t + 1 / self.fps, self.length / self.fps
        if count < self.length and played < whole - min(LONGER_SOUND, whole / 4):
            warn_once(
                f"{self._source} ends early, after {played:.1f} of its {whole:.1f} s: "
                "it is cut short or damaged"
            )
        elif video.damaged:
            warn_once(
                f"{self._source} is damaged: {video.damaged} of its frames could not be decoded"
            )

    def frames(
        self,
        camera: Camera | float,
        pose: Pose,
        fps: float | None = None,
        depth_folder: Path | None = None,
        quarters: int = 0,
        mirror: bool = False,
    ) -> Iterator[Frame]:
        """As a still camera took them, of which at least the horizontal field of view is known.

        Each is then turned clockwise by `quarters` and perhaps mirrored. `pose` is the result's.
        """
        depths = image_files(depth_folder) if depth_folder else []
        if depths and self._files and len(depths) != len(self._files):
            raise InputError(f"{depth_folder}: {len(depths)} depth images for {self.length} frames")
        as_mounted = turned_pose(pose, -quarters)

        def frame(index: int, t: float, image: Pixels) -> Frame:
            height, width = image.shape[:2]
            if isinstance(camera, Camera):
                lens = camera.fitted(width, height)
                if index == 0 and (mismatch := camera.mismatch(width, height)):
                    logging.warning(mismatch)
            else:
                lens = Camera.from_fov(width, height, camera)
            if depths and index >= len(depths):
                raise InputError(f"{depth_folder}: no depth image for frame {index}")
            depth = read_depth(depths[index]) if depths else None
            if depth and not depth.fits(image):
                raise InputError(
                    f"{depths[index]}: not of the colour image's shape, so not aligned"
                )
            stamp = index / fps if fps else t
            upright = turned(Frame(stamp, image, lens, as_mounted, depth=depth), quarters)
            return mirrored(upright) if mirror else upright

        return (frame(index, *each) for index, each in enumerate(self.timed()))

    def _open(self) -> Video:
        if is_url(str(self._source)):
            return Video(str(self._source))
        if not (path := Path(self._source)).is_file():
            raise InputError(f"{path}: no such file or folder")
        _check_header(path)  # FFmpeg takes a picture for a video, and decodes it as it opens it
        return Video(path)


class Webcam:
    """An open webcam or network camera, which keeps only its newest image."""

    def __init__(
        self,
        device: Path | str,
        width: int,
        height: int,
        fps: float,
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> None:
        """A string is a URL. The size and rate are wishes: a device picks the nearest it has."""
        self.device: str = redacted(str(device))
        if isinstance(device, Path):
            images = _captured(_open_device(device, width, height, fps), is_wanted)
        else:
            images = (unpack() for _, unpack in Video(device).packed() if is_wanted())
        if next(images, None) is None:
            raise InputError(
                f"camera {self.device} gives no images: it is busy, it is no camera, or it is a "
                "Raspberry Pi's ribbon camera, which needs the stream in docs/cameras.md"
            )
        self._images: deque[Pixels] = deque(maxlen=1)
        self._closed, self._arrived = threading.Event(), threading.Event()
        # Reading blocks, for ten seconds if the device hangs.
        self._reader = threading.Thread(target=self._read, args=[images], daemon=True)
        self._reader.start()

    def newest(self, patience: float = 0.0) -> Pixels | None:
        """The latest image, once. It waits that many seconds for one."""
        if not self._images:
            self._arrived.wait(patience)
        self._arrived.clear()
        if not (self._reader.is_alive() or self._images):
            raise InputError(f"camera {self.device} has stopped giving images")
        return self._images.pop() if self._images else None

    def close(self) -> None:
        self._closed.set()
        self._reader.join(timeout=0.5)

    def _read(self, images: Iterator[Pixels]) -> None:
        for image in images:
            if self._closed.is_set():
                break
            self._images.append(image)
            self._arrived.set()


def device_of(source: str) -> Path | str | None:
    """The camera that a source names, by number, path or URL; None if it names a file."""
    if is_url(source):
        return source
    path = Path(f"/dev/video{source}" if source.isdecimal() else source)
    return path if path.as_posix().startswith("/dev/") and not path.is_file() else None


def image_files(folder: Path) -> list[Path]:
    """In natural order: 2.png comes before 10.png."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    files = [file for file in folder.iterdir() if file.suffix.lower() in IMAGE_SUFFIXES]
    if not files:
        raise InputError(f"{folder}: holds no images ({', '.join(IMAGE_SUFFIXES)})")
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), file.name))


def read_depth(file: Path) -> Depth:
    values = _read(file, cv2.IMREAD_UNCHANGED)
    if values.ndim != 2 or values.dtype not in (np.uint16, np.float32):
        raise InputError(f"{file}: depth must be 16-bit millimetres or 32-bit metres")
    return depth_from(values)


def _open_device(device: Path, width: int, height: int, fps: float) -> cv2.VideoCapture:
    linux = sys.platform == "linux"  # other systems know a camera only by its number
    if linux and not device.exists():
        raise InputError(f"camera {device} does not exist: plug one in, or name a video file")
    if linux and not os.access(device, os.R_OK | os.W_OK):
        raise InputError(f"no permission to use camera {device}: join the group 'video'")
    with quietly():
        if linux:
            capture = cv2.VideoCapture(str(device), cv2.CAP_V4L2)
        else:
            capture = cv2.VideoCapture(int(re.sub(r"\D", "", device.name) or 0))
        # Uncompressed, many webcams give only 5 to 10 images a second. The format decides which
        # sizes there are, and both decide which rates, so they are asked for in that order.
        capture.set(cv2.CAP_PROP_FOURCC, MJPG)
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        capture.set(cv2.CAP_PROP_FPS, fps)
        capture.set(cv2.CAP_PROP_BUFFERSIZE, BUFFERS)
        if linux and capture.get(cv2.CAP_PROP_FOURCC) == MJPG:
            # OpenCV's decoder prints a warning for each JPEG that is padded, as many webcams' are.
            capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
    return capture


def _read_colour(file: Path) -> Pixels:
    return _rgb(_read(file, cv2.IMREAD_COLOR))


def _captured(capture: cv2.VideoCapture, is_wanted: Callable[[], bool]) -> Iterator[Pixels]:
    """A device's images, without the damaged ones that USB delivers now and then."""
    damaged = 0
    try:
        found, data = capture.read()
        while found and damaged < MOST_DAMAGED:
            if is_wanted():
                try:
                    image = _rgb(data) if data.ndim == 3 else _from_jpeg(data.tobytes())
                except OSError:
                    damaged += 1
                else:
                    damaged = 0
                    yield image
            found, data = capture.read()
    finally:
        capture.release()


def _from_jpeg(data: bytes) -> Pixels:
    return np.array(Image.open(BytesIO(data), formats=["JPEG"]).convert("RGB"))


def _check_header(file: Path) -> None:
    """A few kilobytes can unpack to gigabytes. What Pillow cannot read is left to OpenCV."""
    with located(file), suppress(OSError), catch_warnings():
        simplefilter("ignore")
        try:
            with Image.open(
                file, formats=("PNG", "JPEG", "BMP", "PPM", "GIF", "TIFF", "WEBP")
            ) as image:
                check_size(*image.size)
        except Image.DecompressionBombError:
            raise InputError("the image is larger than {}x{}".format(*LARGEST_IMAGE)) from None


def _read(file: Path, mode: int) -> NDArray[Any]:
    _check_header(file)
    with quietly():
        image = cv2.imread(str(file), mode)
    if image is None:
        raise InputError(f"{file}: not an image that OpenCV can read")
    return image


def _rgb(bgr: NDArray[Any]) -> Pixels:
    return np.asarray(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), np.uint8)


def looped(recording: Recording) -> Iterator[tuple[Pixels, float]]:
    """Each image, and for how long it is shown."""
    while True:
        images = recording.timed()
        shown_at, shown = next(images)
        for t, image in images:
            yield shown, t - shown_at
            shown_at, shown = t, image
        yield shown, 1 / recording.fps
