"""Where the picture changes. Only there can somebody be new, or a network say something new."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.window import Spot, Window

SIDE = 160  # pixels along the thumbnail's longer side
PERIOD = 0.09  # seconds between comparisons
CONTRAST = 14  # grey levels, above a camera's noise
DUSK, DIMMEST = 40, 0.4  # the median grey level under which less is enough, and the least share
SPECK = 4  # pixels of the thumbnail; fewer are noise
NEAR_ARRIVAL = 24  # of them; fewer are nobody whom a search of the whole picture could find
EVERYWHERE = 0.6  # of the picture; then it is the camera that moves
SHORTEST = 0.2  # of the picture's height, for a moving shape to be taken for a body
# What a known person may move, in face widths to each side of their eyes, above them and below.
WALKER, STANDER = (1.9, 1.3, 11.0), (4.5, 3.5, 11.0)
HEAD = 1.0, 1.3, 1.5  # and what they move by only talking
MOVING_SHARE = 0.1  # of the pixels of a head and trunk, which change if it moves
TRIED = 0.5  # seconds for which a shape that was no body is left alone
SKETCH = 64  # pixels across a window, to tell whether what it shows has changed
DRIFT = 0.05  # of its side; a window that has moved further shows something else
LONGEST_REUSE = 2.0  # seconds

T = TypeVar("T")


class Changes:
    """Compares thumbnails, and keeps when each place last changed."""

    def __init__(self) -> None:
        self.latest = self.latest_unexplained = -math.inf
        """When much last did: other than a known face, and out of everyone's reach."""
        self._stamp, self._scale = -math.inf, 1.0
        self._grey = self._moving = self._unexplained = np.zeros((1, 1), np.uint8)
        self._changed = np.zeros((1, 1))
        self._latest_in: dict[Window, float] = {}
        self._tried: list[tuple[float, Window]] = []

    def see(self, stamp: float, image: Pixels, known: Iterable[tuple[Spot, bool]]) -> None:
        """The `known` heads, each with whether it walks, explain the change around them."""
        if stamp - self._stamp < PERIOD:
            return
        before, self._grey, self._stamp = self._grey, thumbnail(image), stamp
        self._scale = self._grey.shape[1] / image.shape[1]
        if before.shape != self._grey.shape:
            before, self._changed = self._grey, np.full(self._grey.shape, stamp, float)
            self.latest, self.latest_unexplained, self._latest_in = stamp, stamp, {}
        # Beside a lamp, the picture is not brightened, and all else in it changes little.
        light = min(max(float(np.median(self._grey[::4, ::4])) / DUSK, DIMMEST), 1.0)
        self._moving = (cv2.absdiff(self._grey, before) > CONTRAST * light).astype(np.uint8)
        self._unexplained = self._moving.copy()
        if cv2.countNonZero(self._moving) >= SPECK:
            beside_faces = self._moving.copy()
            for spot, walks in known:
                self._unexplained[self._around(spot, WALKER if walks else STANDER)] = 0
                beside_faces[self._around(spot, HEAD)] = 0
            # Shoulders that sway change only thin lines.
            if cv2.countNonZero(cv2.erode(beside_faces, np.ones((2, 2), np.uint8))) >= SPECK:
                self.latest = stamp
            if (unexplained := cv2.countNonZero(self._unexplained)) >= NEAR_ARRIVAL:
                self.latest = self.latest_unexplained = stamp
            if unexplained >= SPECK:
                blobs = cv2.boxFilter(self._unexplained, -1, (3, 3), normalize=False) >= SPECK
                self._changed[blobs] = stamp
                self._latest_in.clear()

    def since(self, window: Window) -> float:
        """Seconds since a change there that nobody explains."""
        if window not in self._latest_in:
            u, v, half = window.u, window.v, window.side / 2
            box = self._changed[self._box(u - half, v - half, u + half, v + half)]
            self._latest_in[window] = float(box.max(initial=-math.inf))
        return self._stamp - self._latest_in[window]

    def is_moving(self, head: Spot) -> bool:
        """Whether that head and its trunk move across the picture."""
        box = self._moving[self._around(head, (1, 1, 4))]
        return bool(box.size and cv2.countNonZero(box) > MOVING_SHARE * box.size)

    def shape(self) -> Window | None:
        """The pose network's window on the tallest upright shape that moves and is not known."""
        mask, height = self._unexplained, len(self._unexplained)
        if cv2.countNonZero(mask) < SHORTEST * height or self._moving.mean() > EVERYWHERE:
            return None
        self._tried = [(t, each) for t, each in self._tried if self._stamp - t < TRIED]
        solid = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((9, 3), np.uint8))
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(solid)
        windows: list[Window] = []
        for label in np.flatnonzero(boxes[1:, cv2.CC_STAT_HEIGHT] >= SHORTEST * height) + 1:
            windows += self._figures(labels == label, boxes[label])
        untried = (
            each
            for each in windows
            if not any(abs(each.u - other.u) < 0.08 * each.side for _, other in self._tried)
        )
        return max(untried, key=lambda each: each.side, default=None)

    def tried(self, window: Window) -> None:
        self._tried.append((self._stamp, window))

    def _figures(self, shape: NDArray[np.bool_], box: NDArray[Any]) -> Iterator[Window]:
        """People who overlap make one shape, with a peak for each head."""
        bottom = box[cv2.CC_STAT_TOP] + box[cv2.CC_STAT_HEIGHT]
        tall = np.where(shape.any(axis=0), bottom - shape.argmax(axis=0), 0)
        mass = shape.sum(axis=0)
        while (size := tall.max()) >= max(SHORTEST * len(shape), 0.6 * box[cv2.CC_STAT_HEIGHT]):
            peak, reach = int(tall.argmax()), math.ceil(0.14 * size)
            near = np.arange(max(0, peak - reach), min(len(tall), peak + reach + 1))
            if mass[near].sum() > 0.04 * size**2:
                middle = np.average(near, weights=mass[near])
                yield Window(
                    *(
                        each / self._scale
                        for each in (middle + 0.5, bottom - 0.48 * size, 1.3 * size)
                    )
                )
            tall[near] = 0

    def _around(self, head: Spot, reach: tuple[float, float, float]) -> tuple[slice, slice]:
        aside, above, below = (each * head.width for each in reach)
        return self._box(head.u - aside, head.v - above, head.u + aside, head.v + below)

    def _box(self, *corners: float) -> tuple[slice, slice]:
        left, top, right, bottom = (max(0, round(each * self._scale)) for each in corners)
        return slice(top, bottom + 1), slice(left, right + 1)


class Tolerance(NamedTuple):
    """What is no change in a sketch: so many grey levels, and a shift of so many pixels."""

    contrast: int
    sway: int = 0


LIPS, HEAD_POSE, ARMS = Tolerance(4), Tolerance(10), Tolerance(16, sway=1)


class LastAnswer(Generic[T]):
    """A network's last answer about one person, which holds while its picture stays the same."""

    def __init__(self) -> None:
        self._last: tuple[float, Window, list[Spot], Any, T] | None = None

    def renewed(
        self,
        frame: Frame,
        window: Window,
        run: Callable[[Window], T],
        tolerance: Tolerance,
        ignored: Iterable[Spot] = (),
    ) -> tuple[T, Window]:
        """The answer, and the window that it is about. The `ignored` heads may change."""

        def sketch(window: Window, ignored: list[Spot]) -> Any:
            picture = window.cut(frame.image, SKETCH, ignored, smear=True, rough=True)
            return cv2.blur(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), (3, 3))

        if self._last:
            stamp, old, heads, before, answer = self._last
            is_near = math.dist(old[:3], window[:3]) < DRIFT * old.side
            if is_near and 0 < frame.stamp - stamp < LONGEST_REUSE:
                now, reach = sketch(old, heads), np.ones((2 * tolerance.sway + 1,) * 2, np.uint8)
                lighter = cv2.subtract(now, cv2.dilate(before, reach))
                darker = cv2.subtract(cv2.erode(before, reach), now)
                if max(lighter.max(), darker.max()) <= tolerance.contrast:
                    return answer, old
        heads, answer = list(ignored), run(window)
        self._last = frame.stamp, window, heads, sketch(window, heads), answer
        return answer, window


def thumbnail(image: Pixels) -> Pixels:
    """Grey, and at a cost that does not grow with the image."""
    scale = SIDE / max(image.shape[:2])
    width, height = (max(1, round(scale * each)) for each in image.shape[1::-1])
    samples = cv2.resize(image, (2 * width, 2 * height), interpolation=cv2.INTER_NEAREST)
    return np.asarray(
        cv2.resize(cv2.cvtColor(samples, cv2.COLOR_RGB2GRAY), (width, height)), np.uint8
    )
