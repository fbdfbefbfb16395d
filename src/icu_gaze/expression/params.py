"""The parameters of expression. Each group is declared beside the code that it tunes."""

from dataclasses import dataclass

from icu_gaze.config.params import RobotParams, integer, number, switch
from icu_gaze.expression.face.blinks import BlinkParams
from icu_gaze.expression.face.features import FaceParams
from icu_gaze.expression.face.gestures import NodParams
from icu_gaze.expression.face.mouth import MouthParams
from icu_gaze.expression.gaze.body_turn import BodyTurnParams
from icu_gaze.expression.gaze.fixation import FixationParams
from icu_gaze.expression.gaze.neck import NeckParams
from icu_gaze.expression.gaze.posture import BreathingParams, PostureParams
from icu_gaze.expression.gaze.pursuit import PursuitParams
from icu_gaze.expression.gaze.saccade import SaccadeParams
from icu_gaze.expression.safety.feedback import FeedbackParams


@dataclass(frozen=True)
class ExpressionParams:
    """The parameters of `Animator`."""

    rate: float = number(50, 20, 200, "Hz", "How often a trajectory is sent.")
    seed: int = integer(0, 0, 2**31 - 1, "Seeds blinks and fixation shifts.")
    signs_of_life: bool = switch(
        True,
        "False turns off blinks, brow raising, breathing and fixation shifts all at once.",
        common=True,
    )
    rest_when_alone: bool = switch(True, "Those four rest while nobody is there.")
    saccade: SaccadeParams = SaccadeParams()
    pursuit: PursuitParams = PursuitParams()
    neck: NeckParams = NeckParams()
    servo: FeedbackParams = FeedbackParams()
    fixation: FixationParams = FixationParams()
    blink: BlinkParams = BlinkParams()
    face: FaceParams = FaceParams()
    posture: PostureParams = PostureParams()
    breathing: BreathingParams = BreathingParams()
    gesture: NodParams = NodParams()
    mouth: MouthParams = MouthParams()
    body: BodyTurnParams = BodyTurnParams()


@dataclass(frozen=True)
class ExpressionNodeParams(ExpressionParams, RobotParams):
    """All parameters of the `expression` node."""

    joint_timeout: float = number(
        0.5, 0.05, 60, "s", "Stop commanding when a joint's state has not been heard for this long."
    )
