"""`Models`, from the networks that come with MediaPipe."""

import math
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from icu_gaze.config import weights
from icu_gaze.core.errors import InputError
from icu_gaze.core.system.quiet import quietly
from icu_gaze.perception.networks.models import (
    BODY_SIDE,
    FACE_SIDE,
    HAND_SIDE,
    POSE_SIDE,
    Figure,
    FoundBody,
    FoundFace,
    Mesh,
    Pixels,
    Points,
)
from icu_gaze.perception.networks.versions import usable_runtime

if TYPE_CHECKING:
    from icu_gaze.perception.networks.litert_network import LiteRtNetwork
    from icu_gaze.perception.networks.mediapipe_network import Network

    AnyNetwork = Network | LiteRtNetwork


class MediaPipeModels:
    """The default `Models`: MediaPipe's networks, run by MediaPipe or by LiteRT."""

    def __init__(self, folder: str = "", runtime: str = "auto") -> None:
        """A file in `folder` takes the place of MediaPipe's own of that name."""
        if folder and not any(Path(folder).expanduser().glob("*.tflite")):
            raise InputError(f"models: {folder} is not a folder with .tflite files")
        load = _network_class(runtime)
        faces = _locate(folder, "face_detection_full_range_sparse")
        bodies = _locate(folder, "pose_detection")
        self._faces = _Detector(load, faces, FACE_SIDE, points=6, layers={4: 1})
        self._bodies = _Detector(load, bodies, BODY_SIDE, points=4, layers={8: 2, 16: 2, 32: 6})
        self._mesh = load(_locate(folder, "face_landmark"), FACE_SIDE, 0, (468 * 3, 1))
        self._pose = load(_locate(folder, "pose_landmark_full"), POSE_SIDE, 0, (39 * 5, 1, 39 * 3))
        self._hand = load(_locate(folder, "hand_landmark_lite"), HAND_SIDE, 0, (21 * 3, 1))

    def find_faces(self, picture: Pixels, threshold: float) -> list[FoundFace]:
        return [FoundFace(*found) for found in self._faces.detect(picture, threshold)]

    def find_bodies(self, picture: Pixels, threshold: float) -> list[FoundBody]:
        return [FoundBody(*found) for found in self._bodies.detect(picture, threshold)]

    def face_mesh(self, picture: Pixels) -> Mesh:
        self._mesh.run(picture)
        return Mesh(float(_sigmoid(self._mesh.rows(1, 1))[0, 0]), self._mesh.rows(0, 3) / FACE_SIDE)

    def hand(self, picture: Pixels) -> Mesh:
        self._hand.run(picture)
        return Mesh(float(self._hand.output(1)[0]), self._hand.rows(0, 3) / HAND_SIDE)

    def pose(self, picture: Pixels) -> Figure:
        self._pose.run(picture)
        rows = self._pose.rows(0, 5)  # x, y, z, visibility, presence
        points = rows[:, :3] / POSE_SIDE
        return Figure(
            score=float(self._pose.output(1)[0]),
            points=points[:33],
            metric=self._pose.rows(2, 3)[:33],
            confidences=_sigmoid(rows[:33, 3:].min(axis=1)),
            axis=points[33:35, :2],
        )


class _Detector:
    """A single-shot detector: each anchor of a grid gives a score, a box and some points."""

    def __init__(
        self, load: "type[AnyNetwork]", path: Path, side: int, points: int, layers: dict[int, int]
    ) -> None:
        """`layers` gives the anchors in each cell, by the cells' stride."""
        self._side, self._width = side, 4 + 2 * points
        grids = (
            (np.indices((side // stride,) * 2)[::-1].reshape(2, -1).T.repeat(repeats, 0) + 0.5)
            * stride
            for stride, repeats in layers.items()
        )
        self._anchors = np.vstack(list(grids))
        anchors = len(self._anchors)
        self._network = load(path, side, -1, (anchors * self._width, anchors))

    def detect(self, picture: Pixels, threshold: float) -> Iterator[tuple[float, Points, Points]]:
        """The score, the box's corners and the first two points of each find, best first."""
        self._network.run(picture)
        logits = self._network.rows(1, 1).ravel()
        hits = np.flatnonzero(logits > math.log(threshold / (1 - threshold)))
        if not hits.size:
            return
        floats, width = self._network.output(0), self._width
        raw = np.array([floats[hit * width : hit * width + 8] for hit in hits]).reshape(-1, 4, 2)
        raw[:, (0, 2, 3)] += self._anchors[hits, None]
        scores = _sigmoid(logits[hits])
        while scores.size:
            best = scores.argmax()
            # Neighbouring anchors see the same face. Their mean is steadier than the best of them.
            same = np.abs(raw[:, 0] - raw[best, 0]).max(axis=1) <= abs(raw[best, 1, 0]) / 2
            mean = np.average(raw[same], axis=0, weights=scores[same]) / self._side
            corners = np.array([mean[0] - mean[1] / 2, mean[0] + mean[1] / 2])
            yield float(scores[best]), corners, mean[2:]
            raw, scores = raw[~same], scores[~same]


def _network_class(runtime: str) -> "type[AnyNetwork]":
    if runtime == "auto" and find_spec("ai_edge_litert"):
        runtime = "litert"  # it starts much sooner, and is no slower after
    with quietly():  # MediaPipe's import starts PortAudio, which lists ALSA's woes
        if usable_runtime(runtime) == "litert":
            from icu_gaze.perception.networks.litert_network import LiteRtNetwork

            return LiteRtNetwork
        from icu_gaze.perception.networks.mediapipe_network import Network

        return Network


def _locate(folder: str, name: str) -> Path:
    own = Path(folder).expanduser() / f"{name}.tflite"
    return own if folder and own.is_file() else weights.locate(own.name)


def _sigmoid(logits: Points) -> Points:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)
