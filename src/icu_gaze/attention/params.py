"""All of attention's parameters. Each group is declared beside the rule that reads it."""

from dataclasses import dataclass

from icu_gaze.attention.commands import CommandParams
from icu_gaze.attention.conversation.floor import FloorParams
from icu_gaze.attention.habituation import HabituationParams
from icu_gaze.attention.idle.policies import IdleParams
from icu_gaze.attention.look_goals import PointHeadParams
from icu_gaze.attention.rules.conversation import ConversationParams
from icu_gaze.attention.rules.driving import DrivingParams
from icu_gaze.attention.rules.exploring import ExploringParams
from icu_gaze.attention.rules.fairness import FairnessParams
from icu_gaze.attention.rules.group_gaze import CompanyParams
from icu_gaze.attention.rules.initiative import InitiativeParams
from icu_gaze.attention.rules.startle import StartleParams
from icu_gaze.attention.selection import SelectionParams
from icu_gaze.config.params import RobotParams, integer, number, switch, text
from icu_gaze.core.errors import InputError


@dataclass(frozen=True)
class AttentionParams:
    """The parameters of `SelectiveAttention`."""

    seed: int = integer(0, 0, 2**31 - 1, "Seeds every random choice.", read_only=True)
    interruptions: bool = switch(True, "Let a rule cut short a look of a lower rank.")
    shortest_look: float = number(
        0.5, 0, 60, "s", "Only a startle or a command ends a look sooner."
    )
    shortest_return: float = number(1, 0, 60, "s", "The least that a look lasts when it resumes.")
    selection: SelectionParams = SelectionParams()
    habituation: HabituationParams = HabituationParams()
    initiative: InitiativeParams = InitiativeParams()
    fairness: FairnessParams = FairnessParams()
    startle: StartleParams = StartleParams()
    company: CompanyParams = CompanyParams()
    floor: FloorParams = FloorParams()
    conversation: ConversationParams = ConversationParams()
    exploring: ExploringParams = ExploringParams()
    driving: DrivingParams = DrivingParams()
    idle: IdleParams = IdleParams()
    commands: CommandParams = CommandParams()
    rules: str = text("", "Rules to add, as module:Class with spaces between.", read_only=True)
    policy: str = text("", "A policy in place of all the rules, as module:Class.", read_only=True)

    def __post_init__(self) -> None:
        if self.rules and self.policy:
            raise InputError("policy replaces all the rules, so give it or rules, and not both")


@dataclass(frozen=True)
class AttentionNodeParams(AttentionParams, RobotParams):
    """All parameters of the `selective_attention` node."""

    point_head: PointHeadParams = PointHeadParams()
    input_timeout: float = number(2, 0.1, 60, "s", "After this silence, the room counts as empty.")
