"""Where the package's launch, config and URDF files are."""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from icu_gaze.core.errors import InputError, unknown


@cache
def share() -> Path:
    """The checkout when running from one, so that edits count at once; else the installed copy."""
    here = Path(__file__).resolve()
    for folder in (here.parents[3], *(prefix / "share" / "icu_head" for prefix in here.parents)):
        if (folder / "package.xml").is_file() and (folder / "urdf").is_dir():
            return folder
    raise InputError(f"no share/icu_head folder lies above {here}: reinstall the package")


def has_nodes() -> bool:
    return bool(find_spec("rclpy") and find_spec("icu_head"))


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "icu_head")  # noqa: PTH111


def find(what: str, name: str | Path, folder: str, suffix: str = ".yaml") -> Path:
    """A file given by its path, or a bundled one in `folder` given by its bare name."""
    path = Path(name).expanduser()
    if path.is_file():
        return path
    bundled = {p.name.removesuffix(suffix): p for p in (share() / folder).glob(f"*{suffix}")}
    if str(name) in bundled:
        return bundled[str(name)]
    if path.suffix or len(path.parts) > 1 or path.exists():
        raise InputError(f"{what} {name}: no such file")
    raise unknown(what, name, bundled)
