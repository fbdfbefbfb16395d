"""Refuses a MediaPipe that will not work, before its import fails in some obscure way."""

import re
from importlib.metadata import PackageNotFoundError, version

from icu_gaze.core.errors import InputError

OLDEST, NEWEST = (0, 10, 18), (0, 10, 21)
CURE = 'pip install "mediapipe>=0.10.18,<=0.10.21" "numpy<2"'


def require_mediapipe() -> None:
    try:
        found = version("mediapipe")
    except PackageNotFoundError:
        raise InputError(f"MediaPipe is not installed; in the venv, run: {CURE}") from None
    if not OLDEST <= _numbers(found) <= NEWEST:
        fault = "is too old" if _numbers(found) < OLDEST else "holds no models"
        raise InputError(f"MediaPipe {found} {fault}; in the venv, run: {CURE}")
    if _numbers(version("numpy")) >= (2,):
        raise InputError(f"MediaPipe {found} needs NumPy 1; in the venv, run: {CURE}")


def _numbers(release: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", release)[:3]))
