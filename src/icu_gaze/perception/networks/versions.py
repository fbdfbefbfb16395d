"""Finds a runtime that will work, before an import fails in some obscure way."""

import re
import sys
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec

from icu_gaze.core.errors import InputError, unknown

OLDEST, NEWEST = (0, 10, 18), (0, 10, 21)
CURE = 'pip install "mediapipe>=0.10.18,<=0.10.21" "numpy<2"'
LAST_PYTHON = (3, 12)  # for which those releases have wheels
RUNTIMES = ("mediapipe", "litert")


def usable_runtime(wanted: str) -> str:
    """The runtime that is wanted or, for "auto", the first of `RUNTIMES` that will work."""
    if wanted not in ("auto", *RUNTIMES):
        raise unknown("runtime", wanted, RUNTIMES)
    has_litert = find_spec("ai_edge_litert") is not None
    if wanted == "mediapipe" or (wanted == "auto" and sys.version_info[:2] <= LAST_PYTHON):
        try:
            require_mediapipe()
            return "mediapipe"
        except InputError:
            if wanted == "mediapipe" or not has_litert:
                raise
    if not has_litert:
        raise InputError("LiteRT is not installed; in the venv, run: pip install ai-edge-litert")
    return "litert"


def require_mediapipe() -> None:
    if sys.version_info[:2] > LAST_PYTHON:
        raise InputError("MediaPipe needs Python 3.12 or older; use the runtime litert")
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
