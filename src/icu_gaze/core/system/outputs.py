"""The one way to write a file, so that nothing is lost."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from icu_gaze.core.errors import InputError

Identity = tuple[int, int]
_INPUTS: ContextVar[frozenset[Identity]] = ContextVar("inputs", default=frozenset())


@contextmanager
def protecting(*inputs: Path | str) -> Iterator[None]:
    """Meanwhile, none of these is replaced, by whatever path or link it is reached."""
    token = _INPUTS.set(_INPUTS.get().union(filter(None, map(_identity, inputs))))
    try:
        yield
    finally:
        _INPUTS.reset(token)


def refuse_input(path: Path) -> None:
    if _identity(path) in _INPUTS.get():
        raise InputError(f"{path} is an input, so it is not overwritten")


@contextmanager
def replacing(path: Path, *inputs: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes the place of `path` only once it is whole."""
    with protecting(*inputs):
        refuse_input(path)
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".{target.stem[:50]}.{os.getpid()}.part{path.suffix}")
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder")
        # `access` alone would let root through.
        if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
            raise InputError(f"{path} is write-protected")
        if path.exists() and not path.is_file():  # a pipe or /dev/null has nothing to lose
            yield path
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        other = error.filename not in (None, str(draft))
        place = f" ({error.filename})" if other else ""
        raise InputError(f"cannot write {path}: {error.strerror}{place}") from None


def _identity(path: Path | str) -> Identity | None:
    try:
        status = os.stat(os.path.expanduser(path))  # noqa: PTH111, PTH116
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino
