"""Groups of real people at 640x480, tiled from clips of one person signing."""

import os
from itertools import cycle, islice, repeat
from pathlib import Path

import cv2
import numpy as np

from icu_gaze.perception.video.sources import Recording

DATA = Path(os.environ.get("ICU_TEST_DATA", Path(__file__).parents[3] / "shared" / "data"))
WIDTH, HEIGHT, FPS = 640, 480, 30
GRIDS = {1: (1, 1), 2: (2, 1), 4: (2, 2), 6: (3, 2)}  # columns and rows, by the number of people
EMPTY_FROM = 18  # frames of people-detection.gif; until then, someone is walking out


def signing_clips(data):
    return sorted((data / "video").glob("*.mkv"))


def cells(people):
    """Each person's left, top, width and height."""
    columns, rows = GRIDS[people]
    width, height = WIDTH // columns, HEIGHT // rows
    return [(c * width, r * height, width, height) for r in range(rows) for c in range(columns)]


def images(data, people, seconds, signing=6):
    """Those after the first `signing` people hold still."""
    clips = [
        _to_and_fro([_fitted(image, *cell[2:]) for image in Recording(path)])
        for path, cell in zip(signing_clips(data), cells(people), strict=False)
    ]
    clips[signing:] = [repeat(next(clip)) for clip in clips[signing:]]
    for tiles in islice(zip(*clips, strict=True), seconds * FPS):
        image = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
        for tile, (left, top, width, height) in zip(tiles, cells(people), strict=True):
            image[top : top + height, left : left + width] = tile
        yield image


def _fitted(image, width, height):
    margin = (image.shape[1] - image.shape[0] * width // height) // 2
    middle = image[:, margin : image.shape[1] - margin]
    return cv2.resize(middle, (width, height), interpolation=cv2.INTER_AREA)


def _to_and_fro(images):
    """A loop without a cut, which would make either tracker start again."""
    return cycle(images + images[-2:0:-1])
