"""Writing a file that holds someone's work, without ever losing what was there."""

import itertools
import os
import shutil
from contextvars import Context
from pathlib import Path

from icu_gaze.core.errors import InputError
from icu_gaze.core.system.outputs import refuse_input, replacing


class BackedUpFile:
    """A file that is backed up before it is replaced."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.backup: Path | None = None
        """Where the file that was found is kept, once it has been replaced."""
        self._written = False

    def check(self) -> None:
        """Raise `InputError` now, if a write would fail after the work is done."""
        refuse_input(self.path)
        target = self.path.resolve()
        folder = next(above for above in target.parents if above.exists())
        writable = folder.is_dir() and os.access(folder, os.W_OK)
        if not writable or (
            target.exists() and not (target.is_file() and os.access(target, os.W_OK))
        ):
            raise InputError(f"cannot write {self.path}")

    def write(self, text: str) -> None:
        Context().run(self._write, text)  # it may replace an input, since the backup keeps that

    def _write(self, text: str) -> None:
        target = self.path.resolve()
        if target.is_file() and target.read_bytes() == text.encode():
            return
        with replacing(self.path) as draft:
            draft.write_bytes(text.encode())
            if target.is_file() and target.stat().st_size and not self._written:
                names = (target.with_name(f"{target.name}.{n}.bak") for n in itertools.count(1))
                self.backup = next(name for name in names if not name.exists())
                shutil.copy2(target, self.backup)
        self._written = True
