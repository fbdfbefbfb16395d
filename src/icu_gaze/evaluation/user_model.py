"""iCu's user model: those who help get more attention."""

from dataclasses import dataclass, field

from icu_gaze.config.params import integer, number
from icu_gaze.core.errors import InputError
from icu_gaze.core.task import Verdict

LONGEST_MEMORY = 100
MOST_USERS = 1000  # a lobby sees no end of ids; the one who acted longest ago is forgotten


@dataclass(frozen=True)
class UserModelParams:
    """The parameters `user_model.*` of the `event_evaluator` node."""

    memory: int = integer(10, 1, LONGEST_MEMORY, "How many of a user's last actions count.")
    correct_weight: float = number(0.4, 0, 100, "", "How much correct actions raise a user.")
    incorrect_weight: float = number(0.4, 0, 100, "", "How much incorrect actions lower a user.")
    punish_weight: float = number(0.2, 0, 100, "", "How much punishable actions lower a user.")

    def __post_init__(self) -> None:
        if not self.correct_weight + self.incorrect_weight + self.punish_weight:
            raise InputError("the three user model weights cannot all be 0")


@dataclass
class UserModel:
    """The verdicts on each user's latest actions, and the score that they give."""

    actions: dict[str, list[Verdict]] = field(default_factory=dict)

    def record(self, user: str, verdict: Verdict) -> None:
        self.actions[user] = [*self.actions.pop(user, ()), verdict][-LONGEST_MEMORY:]
        if len(self.actions) > MOST_USERS:
            del self.actions[next(iter(self.actions))]

    def score(self, user: str, params: UserModelParams) -> float:
        """user_f = a correct_f + b incorrect_f + c punish_f"""
        n = params.memory
        actions = self.actions.get(user, [])[-n:]
        correct_f = actions.count("correct") / n
        incorrect_f = 1 - actions.count("incorrect") / n
        punish_f = 1 - actions.count("punishable") / n
        a, b, c = params.correct_weight, params.incorrect_weight, params.punish_weight
        return (a * correct_f + b * incorrect_f + c * punish_f) / (a + b + c)
