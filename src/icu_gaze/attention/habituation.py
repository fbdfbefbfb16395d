"""A stimulus that keeps coming stops drawing the gaze."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random

from icu_gaze.attention.params import HabituationParams
from icu_gaze.core.chance import around
from icu_gaze.core.events import Event
from icu_gaze.core.geometry import easing
from icu_gaze.core.system.json_values import unsaved

FORGOTTEN = 0.01  # a threshold this low holds nothing back


def source(event: Event) -> str:
    """Whatever has no id is one source for each cause."""
    return event.target or f"({event.cause})"


@dataclass(slots=True)
class _Threshold:
    value: float = 0.0
    peak: float = 0.0
    peak_time: float = -math.inf
    felt: float = -math.inf
    rhythm: float = 0.0
    """The last pause between its bursts, after which another is expected."""
    ignoring_until: float = -math.inf

    def cycle(self, exog_max: float, t: float, params: HabituationParams, random: Random) -> None:
        """The published rule. With no event there is nothing to compare the threshold with."""
        self.value += (exog_max - self.value) / params.attenuation
        if self.value > exog_max > 0 and t >= self.ignoring_until:
            self.ignoring_until = t + around(random, params.ignore_time, params.ignore_spread)

    def follow(self, stimulus: float, t: float, dt: float, params: HabituationParams) -> None:
        # Fidgeting comes in bursts, so it is their peaks that the threshold must reach.
        if stimulus:
            pause, self.felt = t - self.felt, t
            if pause > params.hold:
                self.rhythm = pause if pause <= params.longest_rhythm else 0.0
        if t - self.peak_time > params.hold + self.rhythm:
            self.peak = stimulus
        if stimulus >= params.level * self.peak:
            self.peak, self.peak_time = max(stimulus, self.peak), t
        time_constant = params.rise_time if self.peak > self.value else params.recovery_time
        self.value += (self.peak - self.value) * easing(dt, time_constant)


@dataclass
class Habituation:
    """A threshold for each source of exogenous events, which rises towards their force."""

    params: HabituationParams = unsaved(HabituationParams)
    thresholds: dict[str, _Threshold] = field(default_factory=dict)

    def step(self, exogenous: Iterable[Event], t: float, dt: float, random: Random) -> None:
        stimuli: dict[str, float] = {}
        for event in exogenous:
            key = self._key(event)
            stimuli[key] = max(event.force, stimuli.get(key, 0.0))
            self.thresholds.setdefault(key, _Threshold())
        for key, threshold in list(self.thresholds.items()):
            stimulus = stimuli.get(key, 0.0)
            if self.params.timed:
                threshold.follow(stimulus, t, dt, self.params)
            else:
                threshold.cycle(stimulus, t, self.params, random)
            at_rest = max(stimulus, threshold.peak, threshold.value) < FORGOTTEN
            if at_rest and t >= threshold.ignoring_until:
                del self.thresholds[key]

    def threshold(self, event: Event) -> float:
        return self._of(event).value

    def ignores(self, event: Event, t: float) -> bool:
        if self.params.timed:
            return self._of(event).value >= self.params.level * event.force
        return t < self._of(event).ignoring_until

    def _of(self, event: Event) -> _Threshold:
        return self.thresholds.get(self._key(event)) or _Threshold()

    def _key(self, event: Event) -> str:
        return source(event) if self.params.per_source else ""
