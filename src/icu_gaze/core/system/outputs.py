"""The one way to write a file, so that nothing is lost."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from icu_gaze.core.errors import InputError

Identity = tuple[int, int]
SEARCHED = 16_000_000  # bytes; the mark of a video comes after its index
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


def refuse_foreign(path: Path, mark: bytes) -> None:
    """`mark` is a pattern for how a file of its kind begins, as any release wrote it."""
    refuse_input(path)
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if not re.match(mark, file.read(SEARCHED), re.DOTALL):
                cure = "move it, or give another --out"
                raise InputError(f"{path} is not what this command writes, so it is kept: {cure}")


@contextmanager
def exclusively(path: Path) -> Iterator[None]:
    """For a file that is added to, of which two commands would each lose the other's part."""
    from filelock import FileLock, Timeout

    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(name := target.with_name(f".{target.name[:50]}.lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        cure = "wait for it, or give another --out"
        raise InputError(f"another command is writing {path}: {cure}") from None
    try:
        yield
    finally:
        with suppress(OSError):
            name.unlink()
        lock.release()


@contextmanager
def replacing(path: Path, *inputs: Path, mark: bytes = b"") -> Iterator[Path]:
    """Gives a draft to write, which takes the place of `path` only once it is whole.

    Wherever the user chooses the place, give the `mark` that `refuse_foreign` takes.
    """
    with protecting(*inputs):
        refuse_foreign(path, mark)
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
