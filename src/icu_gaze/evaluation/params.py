"""All of the evaluator's parameters. Each group is declared beside the code that reads it."""

from dataclasses import dataclass
from pathlib import Path

from icu_gaze.config.object_files import load_objects
from icu_gaze.config.params import RobotParams, integer, number, text
from icu_gaze.core.task import NO_OBJECTS, Objects
from icu_gaze.evaluation.addressing import AddressingParams
from icu_gaze.evaluation.affect.feelings import AffectParams
from icu_gaze.evaluation.arrival import ArrivalParams
from icu_gaze.evaluation.engagement import EngagementParams
from icu_gaze.evaluation.force import ForceParams
from icu_gaze.evaluation.motion import MotionParams
from icu_gaze.evaluation.percepts import FieldOfView
from icu_gaze.evaluation.reaching import ReachParams
from icu_gaze.evaluation.sound import SoundParams
from icu_gaze.evaluation.staged.agent import StagedParams
from icu_gaze.evaluation.study import StudyParams
from icu_gaze.evaluation.tasks import TaskParams
from icu_gaze.evaluation.tasks.showing import ShowingParams
from icu_gaze.evaluation.tasks.social import SocialParams
from icu_gaze.evaluation.user_model import UserModelParams


@dataclass(frozen=True)
class EvaluatorParams:
    """The parameters of `EventEvaluator`."""

    seed: int = integer(0, 0, 2**31 - 1, "Seeds the timing of hints.", read_only=True)
    force: ForceParams = ForceParams()
    user_model: UserModelParams = UserModelParams()
    field_of_view: FieldOfView = FieldOfView()
    task: TaskParams = TaskParams()
    reach: ReachParams = ReachParams()
    social: SocialParams = SocialParams()
    showing: ShowingParams = ShowingParams()
    motion: MotionParams = MotionParams()
    arrival: ArrivalParams = ArrivalParams()
    sound: SoundParams = SoundParams()
    engagement: EngagementParams = EngagementParams()
    affect: AffectParams = AffectParams()
    staged: StagedParams = StagedParams()
    study: StudyParams = StudyParams()
    sources: str = text(
        "", "Sources of events to add, as module:Class with spaces between.", read_only=True
    )
    addressing: AddressingParams = AddressingParams()


@dataclass(frozen=True)
class EvaluatorNodeParams(EvaluatorParams, RobotParams):
    """All parameters of the `event_evaluator` node."""

    objects_file: str = text(
        "", "A YAML file of objects of interest, besides the topic's.", common=True
    )
    input_timeout: float = number(1, 0.1, 60, "s", "After this silence, the room counts as empty.")

    def listed_objects(self) -> Objects:
        file = self.objects_file
        return load_objects(Path(file).expanduser()) if file else NO_OBJECTS
