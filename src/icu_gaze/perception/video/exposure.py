"""The networks miss what is dark, so each one's picture is exposed for its subject."""

import cv2
import numpy as np

from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.video.window import Spot

DIM, LIT = 60, 150  # grey levels: a subject under the one is raised to the other
MOST_GAIN = 24
SAMPLES = 24  # along a picture's longer side

_ROUGHNESS = np.outer((1, -2, 1), (1, -2, 1)) / 4.8  # its mean size is the noise's deviation


def brightness(picture: Pixels, share: float) -> int:
    """The grey level under which that share of it lies, leaving out what is padded with black."""
    step = max(1, max(picture.shape[:2]) // SAMPLES)
    samples = np.sort(picture[::step, ::step].max(axis=2), axis=None)
    samples = samples[samples > 0]
    return int(samples[round(share * (samples.size - 1))]) if samples.size else 0


def amplified(picture: Pixels, gain: float) -> Pixels:
    return picture if gain == 1 else np.asarray(cv2.convertScaleAbs(picture, alpha=gain), np.uint8)


def exposed(picture: Pixels, face: int = 0) -> Pixels:
    """For its middle, whatever that does to a lamp. Dark clothes do not count by a lit `face`."""
    margin = len(picture) // 3
    level = face if face >= DIM else brightness(picture[margin:-margin, margin:-margin], 0.8)
    return amplified(picture, _gain(max(level, face)))


def face_level(image: Pixels, face: Spot) -> int:
    return brightness(_patch(image, face, face.width / 3), 0.8)


def grain(image: Pixels, face: Spot) -> float:
    """The noise on a face, as a share of its grey level."""
    patch = _patch(image, face, min(face.width / 3, SAMPLES))[..., 1].astype(np.float32)
    if min(patch.shape) < len(_ROUGHNESS):
        return 0.0
    rough = np.abs(cv2.filter2D(patch, -1, _ROUGHNESS)).mean()
    return float(rough / max(patch.mean(), 1.0))


def _patch(image: Pixels, face: Spot, reach: float) -> Pixels:
    """Around the nose."""
    middle = face.v + face.width / 4, face.u
    rows, columns = (slice(max(0, round(at - reach)), max(0, round(at + reach))) for at in middle)
    return image[rows, columns]


def bracketed(picture: Pixels) -> list[Pixels]:
    """For a search: if much of it is dark, a face may be in the light or in the shadows."""
    gain = _gain(2 * brightness(picture, 0.4))
    return [picture] if gain == 1 else [picture, amplified(picture, gain)]


def _gain(level: int) -> float:
    return min(LIT / level, MOST_GAIN) if 0 < level < DIM else 1.0
