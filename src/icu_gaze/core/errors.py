"""The one kind of error that is the user's to fix."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cache

from icu_gaze.core.privacy import redacted
from icu_gaze.core.problems import ProblemCode

LONGEST_MESSAGE, LONGEST_WORD = 1000, 200  # characters


class InputError(ValueError):
    """A bad file, value or device. Its message is one line that names the cause."""

    def __init__(self, message: object = "", code: ProblemCode = "other") -> None:
        """It may quote the input, which can be of any length and hold anything, even a password."""
        self.code: ProblemCode = code
        words = _shortened(str(message), LONGEST_MESSAGE).split(" ")
        line = " ".join(_shortened(word, LONGEST_WORD) for word in words)
        super().__init__("".join(c if c.isprintable() else repr(c)[1:-1] for c in line))


def shown(value: object) -> str:
    """A value as a message quotes it."""
    return _shortened(repr(value), 80)


def _shortened(text: str, most: int) -> str:
    text = redacted(text)  # first, since half of a URL may not be known for one
    return text if len(text) <= most else f"{text[: most // 2 - 2]}...{text[-most // 2 + 2 :]}"


def unknown(
    what: str, name: object, valid: Iterable[str], code: ProblemCode = "other"
) -> InputError:
    """An error for a name that does not exist, which offers the nearest one that does."""
    nearest = get_close_matches(str(name)[:80], list(valid), n=1, cutoff=0.0)
    cure = f"; the nearest valid name is '{nearest[0]}'" if nearest else ""
    return InputError(f"unknown {what} '{_shortened(str(name), 80)}'{cure}", code)


def not_among(what: str, name: object, valid: Iterable[str]) -> InputError:
    """The same, where the valid names are few enough to list, or the user cannot look them up."""
    names = list(valid)
    listed = ", ".join(names) or "none at present"
    return InputError(
        f"{unknown(what, _shortened(str(name), 60), names)}; the valid ones are {listed:.800}"
    )


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` in front of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}", error.code) from None


@cache  # the same file is read for each stage, or played again and again
def warn_once(text: str) -> None:
    logging.warning("%s", redacted(text))
