"""All that perception asks of neural networks. Implement `Models` to run them on other hardware."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""RGB, as rows, columns and channels."""
Points = NDArray[np.float64]
"""A row for each point. Within a picture, x runs right and y down from 0 to 1; z runs away."""

FACE_SIDE = 192  # pixels of the square pictures for find_faces and face_mesh
BODY_SIDE = 224  # for find_bodies
HAND_SIDE = 224  # for hand
POSE_SIDE = 256  # for pose


class FoundFace(NamedTuple):
    """A face that `Models.find_faces` found."""

    score: float
    outline: Points
    """The top left and bottom right corners."""
    eyes: Points
    """The person's right eye, then their left."""


class FoundBody(NamedTuple):
    """A body that `Models.find_bodies` found."""

    score: float
    head: Points
    """The top left and bottom right corners."""
    axis: Points
    """The middle of the hips, then the point above the head on a circle that holds the body."""


class Mesh(NamedTuple):
    """The landmarks of one face or hand."""

    score: float
    points: Points
    """MediaPipe's 468 face landmarks, or its 21 of a hand."""


class Figure(NamedTuple):
    """The landmarks of one body."""

    score: float
    points: Points
    """BlazePose's 33 landmarks."""
    metric: Points
    """The same in metres, from the middle of the hips."""
    confidences: NDArray[np.float64]
    axis: Points
    """As in `FoundBody`."""


class Models(Protocol):
    """The four networks that perception needs, which the parameter `models` may name.

    With a fifth, `hand(picture) -> Mesh`, it also sees waves from the wrist.
    """

    def find_faces(self, picture: Pixels, threshold: float) -> list[FoundFace]: ...

    def find_bodies(self, picture: Pixels, threshold: float) -> list[FoundBody]: ...

    def face_mesh(self, picture: Pixels) -> Mesh:
        """Of an upright face that fills the middle two thirds of the picture."""

    def pose(self, picture: Pixels) -> Figure:
        """Of an upright person whose hips are in the middle of the picture."""
