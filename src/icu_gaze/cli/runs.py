"""A run's folder, for the commands that read one."""

from pathlib import Path

from icu_gaze.core.errors import InputError
from icu_gaze.recording.runs.writer import write_run


def folder_of(source: Path, scratch: Path) -> Path:
    """A run's own folder, or `scratch` with what a bag's nodes did."""
    from icu_gaze.recording.bags.context import read_context
    from icu_gaze.recording.bags.reader import Bag
    from icu_gaze.recording.bags.writer import METADATA
    from icu_gaze.recording.replay.as_recorded import live_run

    if (source / "focus.csv").exists() and not (source / METADATA).exists():
        return source
    if source.is_dir() and not any(
        each.suffix in (".yaml", ".mcap", ".db3") for each in source.iterdir()
    ):
        raise InputError(f"{source} is neither a run's folder nor a bag")
    if not source.exists():
        raise InputError(f"{source}: no such bag or run")
    with Bag(source) as bag:
        head = read_context(bag).head()
        write_run(live_run(bag, head), head, scratch)
    return scratch
