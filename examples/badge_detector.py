"""A detector with no network: each red badge is a person. Name it in perception's `detector`."""

from collections.abc import Iterator

import cv2
import numpy as np

from icu_gaze import Detection, Frame, Vec3

WIDTH = 0.1  # metres across a badge


class BadgeDetector:
    def detect(self, frame: Frame) -> Iterator[Detection]:
        red = cv2.inRange(frame.image, np.array((150, 0, 0)), np.array((255, 80, 80)))
        _, _, boxes, centres = cv2.connectedComponentsWithStats(red)
        for box, ray in zip(boxes[1:], frame.camera.rays(centres)[1:], strict=True):
            if (pixels := box[cv2.CC_STAT_WIDTH]) >= 8:
                z = WIDTH * frame.camera.fx / pixels
                yield Detection(Vec3(*(ray * z)), range_error=0.05)
