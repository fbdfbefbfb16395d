"""The rise and fall of a voice, to which perception matches each mouth."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from icu_gaze.core.errors import InputError

LONGEST, HUGE = 1000, 1e12  # numbers in a message, and the size of one
ARRIVALS = 40  # of which the promptest tells the time
BREAK = 0.3  # seconds; sound that comes so much later has been interrupted


class Loudness(NamedTuple):
    """The latest few seconds of sound."""

    end: float
    """The time of the last level."""
    quiet: float
    """For how many seconds before that no voice has sounded."""
    step: float
    """Seconds from one level to the next."""
    levels: tuple[float, ...]
    """In dBFS, oldest first."""

    def numbers(self) -> list[float]:
        """The data of a message on `voice_loudness`."""
        return [self.end, self.quiet, self.step, *self.levels]

    @staticmethod
    def of(numbers: Sequence[float]) -> "Loudness":
        if not (3 < len(numbers) <= LONGEST and all(abs(each) < HUGE for each in numbers)):
            raise InputError("needs a time, the seconds of quiet, a step and some levels")
        return Loudness(numbers[0], numbers[1], numbers[2], tuple(numbers[3:]))


class SoundClock:
    """Turns a stream's own time into the receiver's, without the jitter of its delivery."""

    def __init__(self) -> None:
        self._delays: deque[float] = deque(maxlen=ARRIVALS)

    def stamped(self, loudness: Loudness, now: float) -> Loudness:
        delay = now - loudness.end
        if delay > min(self._delays, default=delay) + BREAK:
            self._delays.clear()
        self._delays.append(delay)
        return loudness._replace(end=loudness.end + min(self._delays))
