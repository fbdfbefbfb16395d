"""The UCL report's emotions, which decay and build a mood; and iCu's despair."""

from dataclasses import dataclass, field

from icu_gaze.config.params import number, switch
from icu_gaze.core.emotions import BASIC, Affect, Emotion, valence
from icu_gaze.core.geometry import clamp, easing
from icu_gaze.core.system.json_values import unsaved
from icu_gaze.core.task import Hint, TaskProgress
from icu_gaze.evaluation.affect.emotivector import Emotivector, EmotivectorParams

FAINTEST = 0.02  # an emotion below this is over

EMOTION_OF_SENSATION = {
    ("reward", "better"): "joy",
    ("reward", "as predicted"): "satisfaction",
    ("reward", "worse"): "disappointment",
    ("nothing", "better"): "gratitude",
    ("nothing", "as predicted"): "",
    ("nothing", "worse"): "distress",
    ("punishment", "better"): "relief",
    ("punishment", "as predicted"): "fear_confirmed",
    ("punishment", "worse"): "reproach",
}


@dataclass(frozen=True)
class DespairParams:
    enabled: bool = switch(True, "Despair while a task's goals are unmet and nothing advances.")
    after: float = number(20, 0, 3600, "s", "How long without progress before despair begins.")
    growth_time: float = number(20, 0.1, 3600, "s", "How long it then takes to become complete.")
    from_first_act: bool = switch(False, "Count that time only once someone has acted in the task.")


@dataclass(frozen=True)
class AffectParams:
    """The parameters `affect.*` of the `event_evaluator` node."""

    enabled: bool = switch(True, "Have emotions and a mood.")
    emotivector: EmotivectorParams = EmotivectorParams()
    anticipated: float = number(0.5, 0, 1, "", "Hope or fear of an act, against its outcome.")
    salience_gain: float = number(0.15, 0, 10, "", "What goal salience adds to an emotion.")
    surprise_gain: float = number(0.3, 0, 10, "", "How much surprise a squared error causes.")
    decay_time: float = number(4, 0.1, 600, "s", "How fast an emotion fades.")
    mood_time: float = number(30, 0.1, 3600, "s", "How fast the mood follows the emotions.")
    neutral_mood: float = number(0.1, 0, 1, "", "A mood within this of 0 is neutral.")
    damping: float = number(0.8, 0, 1, "", "The factor on emotions in a neutral mood.")
    despair: DespairParams = DespairParams()


@dataclass
class Feelings:
    """The character's emotions and mood, and what it expects of each user."""

    params: AffectParams = unsaved(AffectParams)
    mood: float = 0.0
    emotions: dict[str, float] = field(default_factory=dict)
    emotivectors: dict[str, Emotivector] = field(default_factory=dict)
    sensation: str = ""
    stalled: float = 0.0

    def step(self, dt: float, goals_unmet: bool) -> None:
        params = self.params
        has_begun = self.emotivectors or self.stalled or not params.despair.from_first_act
        counts = goals_unmet and has_begun
        self.stalled = self.stalled + dt if counts else 0.0
        pull = sum(valence(BASIC[name]) * level for name, level in self._felt().items())
        self.mood += (clamp(pull, -1, 1) - self.mood) * easing(dt, params.mood_time)
        kept = 1 - easing(dt, params.decay_time)
        self.emotions = {n: x * kept for n, x in self.emotions.items() if x > FAINTEST}
        for user, emotivector in list(self.emotivectors.items()):
            emotivector.step(dt, params.emotivector)
            if dt and abs(emotivector.prediction) + emotivector.usual_error < FAINTEST / 100:
                del self.emotivectors[user]

    def appraise(self, act: TaskProgress) -> None:
        """Each user has an emotivector, for not everyone is expected to do equally well."""
        params = self.params
        if act.hint == Hint() and params.despair.from_first_act:  # the task is over
            self.stalled, self.emotivectors = 0.0, {}
        if not (act.progress or act.verdict):
            return
        emotivector = self.emotivectors.setdefault(act.user, Emotivector())
        if not act.done:
            emotivector.anticipate(act.progress)
            self._drop("hope", "fear")
            prospect = "hope" if act.progress > 0 else "fear"
            self.feel(Emotion(prospect, params.anticipated * abs(act.progress)))
            return
        if act.progress > 0:
            self.stalled = 0.0
        sensation = emotivector.sense(act.progress, params.emotivector)
        self.sensation = str(sensation)
        self._drop("hope", "fear")
        if name := EMOTION_OF_SENSATION[sensation.expected, sensation.outcome]:
            intensity = abs(act.progress) + params.salience_gain * abs(sensation.goal_salience)
            self.feel(Emotion(name, min(intensity, 1.0)))
        self.feel(Emotion("surprise", min(params.surprise_gain * sensation.surprise, 1.0)))

    def feel(self, emotion: Emotion) -> None:
        """A mood amplifies the emotions of its own sign, and a neutral one damps them all."""
        sign, gain = valence(BASIC[emotion.name]), 1.0
        if abs(self.mood) <= self.params.neutral_mood:
            gain = self.params.damping
        elif sign * self.mood > 0:
            gain = 1 + abs(self.mood)
        level = min(emotion.intensity * gain, 1.0)
        # What is felt now pushes its opposite aside, or the face would lag behind events.
        self.emotions = {
            name: other * (1 - level) if valence(BASIC[name]) * sign < 0 else other
            for name, other in self.emotions.items()
        }
        self.emotions[emotion.name] = max(level, self.emotions.get(emotion.name, 0.0))

    def state(self) -> Affect:
        name, level = max(self._felt().items(), key=lambda item: item[1], default=("", 0.0))
        mood, sensation = (self.mood, self.sensation) if self.params.enabled else (0.0, "")
        if level < FAINTEST:
            return Affect(mood=mood, sensation=sensation)
        return Affect(name, BASIC[name], level, mood, sensation)

    def _felt(self) -> dict[str, float]:
        felt, despair = dict(self.emotions) if self.params.enabled else {}, self.params.despair
        if despair.enabled and self.stalled > despair.after:
            level = min((self.stalled - despair.after) / despair.growth_time, 1.0)
            felt["despair"] = max(level, felt.get("despair", 0.0))
        return felt

    def _drop(self, *names: str) -> None:
        self.emotions = {n: x for n, x in self.emotions.items() if n not in names}
