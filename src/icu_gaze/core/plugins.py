"""A researcher's own class, named in a parameter as `module:Class`."""

from importlib import import_module
from typing import Any

from icu_gaze.core.errors import InputError


def load_class(parameter: str, name: str, method: str) -> Any:
    """The class, which must have that method."""
    module, colon, attribute = name.partition(":")
    if not (module and colon):
        raise InputError(f"{parameter} must name a class as module:Class, not '{name}'")
    try:
        found = getattr(import_module(module), attribute)
    except Exception as error:  # importing runs the user's code, which may raise anything
        raise InputError(f"{parameter}: cannot load '{name}': {error}") from None
    if not callable(getattr(found, method, None)):
        raise InputError(f"{parameter}: '{name}' has no method '{method}'")
    return found
