"""Believable gaze for a robot head among several people. `api.py` lists the public names."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

__version__ = "0.3.0"

if TYPE_CHECKING:
    from icu_gaze.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """The API loads at its first use, so that a node imports only its own stage."""
        if name == "__all__" or not (name.startswith("_") or find_spec(f"icu_gaze.{name}")):
            return getattr(import_module("icu_gaze.api"), name)
        raise AttributeError(f"module 'icu_gaze' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return [*globals(), *import_module("icu_gaze.api").__all__]
