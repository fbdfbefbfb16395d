"""A progress bar, in seconds of a run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm


@contextmanager
def progress_bar(duration: float) -> Iterator[Callable[[float], object]]:
    """Gives a function to call with the time that has been reached. Only a terminal shows it."""
    total = round(duration)
    with tqdm(total=total, unit="s", delay=1, mininterval=0.5, disable=None) as bar:
        yield lambda t: bar.update(min(int(t), total) - bar.n)
        bar.update(total - bar.n)
