"""Attention's parameters. Every rule reads them from the scene, so this file imports no rule."""

from dataclasses import dataclass

from icu_gaze.attention.idle_params import IdleParams
from icu_gaze.attention.look import SHORTEST
from icu_gaze.attention.look_goals import PointHeadParams
from icu_gaze.config.params import RobotParams, integer, number, switch, text
from icu_gaze.core.errors import InputError

GAZE_LEVELS = {"low": -1, "normal": 0, "high": 1}


@dataclass(frozen=True)
class SelectionParams:
    """The parameters `selection.*` of the `selective_attention` node."""

    spontaneous_force: float = number(
        0.2, 0, 1, "", "An exogenous event must beat this.", common=True
    )
    endogenous_wait: float = number(4, 0, 3600, "s", "An endogenous event goes stale after this.")
    exogenous_wait: float = number(1, 0, 3600, "s", "An exogenous event goes stale after this.")
    gaze_spread: float = number(0.25, 0, 1, "", "The share by which an event's gaze time varies.")


@dataclass(frozen=True)
class HabituationParams:
    """The parameters `habituation.*` of the `selective_attention` node."""

    timed: bool = switch(True, "Habituate with time constants, not by iCu's rule for each cycle.")
    per_source: bool = switch(True, "Keep a threshold for each source, not one for everything.")
    rise_time: float = number(
        1.5, 0.01, 600, "s", "Timed: how fast the threshold rises.", common=True
    )
    recovery_time: float = number(30, 0.01, 3600, "s", "Timed: how fast it falls again.")
    hold: float = number(3, 0, 600, "s", "Timed: a pause this short does not end a stimulus.")
    longest_rhythm: float = number(20, 0, 600, "s", "Timed: nor does a repeated one up to this.")
    level: float = number(0.9, 0, 1, "", "Timed: habituated at this share of the stimulus.")
    attenuation: float = number(30, 1, 1e4, "", "By cycle: the larger, the slower.")
    ignore_time: float = number(3, 0, 600, "s", "By cycle: the mean time of ignoring.")
    ignore_spread: float = number(0.5, 0, 1, "", "By cycle: the share by which that time varies.")


@dataclass(frozen=True)
class InitiativeParams:
    """The parameters `initiative.*` of the `selective_attention` node."""

    enabled: bool = switch(True, "Hint at what the task needs, unless the evaluator stages that.")
    wait: float = number(
        6, 0.1, 3600, "s", "The mean time of idle looking before a hint.", common=True
    )
    wait_spread: float = number(0.33, 0, 1, "", "The share by which that time varies.")
    force: float = number(0.5, 0, 1, "", "A hint's force against the users' events.")
    glance_time: float = number(1, 0.1, 60, "s", "How long each glance of a hint lasts.")
    rounds: int = integer(2, 1, 20, "How often the gaze goes from the user to the object.")


@dataclass(frozen=True)
class FairnessParams:
    """The parameters `fairness.*` of the `selective_attention` node."""

    enabled: bool = switch(True, "Share the gaze out. Off, the strongest wins and the rest drop.")
    waiting_gain: float = number(
        0.015, 0, 10, "1/s", "What each second of waiting adds to a claim."
    )
    fatigue: float = number(
        0.3, 0, 10, "", "What having had all the recent gaze takes off it.", common=True
    )
    memory: float = number(10, 0.1, 600, "s", "How long gaze counts as recent.")
    deadline: float = number(
        12,
        1,
        3600,
        "s",
        "Someone engaged waits at most this long, in silence.",
        common=True,
    )
    glance_time: float = number(1, 0.1, 60, "s", "How long the look at the deadline lasts.")


@dataclass(frozen=True)
class StartleParams:
    """The parameters `startle.*` of the `selective_attention` node."""

    enabled: bool = switch(True, "Let a sudden event interrupt with a glance.")
    force: float = number(0.7, 0, 1, "", "The least force that startles.", common=True)
    familiarity: float = number(
        0.5, 0, 1, "", "Nothing startles once habituation has reached this share of its force."
    )
    glance_time: float = number(0.8, 0.1, 60, "s", "How long the glance lasts.")
    pause: float = number(3, 0, 600, "s", "The time before company is interrupted again.")
    newcomers: int = integer(3, 1, 100, "How many newcomers may yet get a glance within a pause.")


@dataclass(frozen=True)
class CompanyParams:
    """The parameters `company.*` of the `selective_attention` node."""

    cue_memory: float = number(2.5, 0.1, 600, "s", "A cue that is not repeated ends after this.")
    margin: float = number(0.2, 0, 1, "", "A new cue that is this much stronger interrupts.")
    look_back_time: float = number(1.2, 0.1, 60, "s", "The look back at who showed something.")


@dataclass(frozen=True)
class FloorParams:
    """The parameters `floor.*` of the `selective_attention` node."""

    hold: float = number(3, 0, 600, "s", "A conversation outlasts a silence this long.")
    pause: float = number(1, 0, 60, "s", "Speaking after a pause this long is a new turn.")
    speech_timeout: float = number(
        30, 1, 3600, "s", "The robot's speech or state is over if nothing confirms it this long."
    )
    handover_lead: float = number(
        1, 0, 60, "s", "How long before the end of its speech the robot turns to the addressee."
    )
    wakes: bool = switch(True, "Wake from sleep when someone engages.")


@dataclass(frozen=True)
class PartnerWeights:
    """The parameters `partner.*`: log odds that a person is the one to look at, by `icu fit`."""

    speaks: float = number(0.69, -20, 20, "", "They speak now.")
    has_talked: float = number(1.71, -20, 20, "", "Their share of the last two seconds' speech.")
    looks: float = number(0.97, -20, 20, "", "They look at the robot.")
    is_watched: float = number(0.95, -20, 20, "", "The share of the others who look at them.")
    was_watched: float = number(2.73, -20, 20, "", "That share over the last eight seconds.")


@dataclass(frozen=True)
class Role:
    """How the gaze is timed in one part of a conversation, speaking or listening."""

    at_partner: float = number(2, SHORTEST, 60, "s", "The mean time of a look at the partner.")
    away: float = number(2, SHORTEST, 60, "s", "The mean time of a look away.")
    largest_deg: float = number(25, 1, 60, "degrees", "The largest look away.")


@dataclass(frozen=True)
class ConversationParams:
    """The parameters `conversation.*` of the `selective_attention` node."""

    enabled: bool = switch(True, "Time the gaze by who is speaking.")
    model: str = text("inferred", "How the eyes look away.", "inferred", "original", "random")
    gaze_level: str = text("normal", "How much eye contact.", *GAZE_LEVELS, common=True)
    level_step: float = number(0.15, 0, 0.5, "", "What a gaze level adds to the partner's share.")
    speaking: Role = Role(at_partner=1.8, away=2.1, largest_deg=27.5)
    listening: Role = Role(at_partner=2.5, away=1.6, largest_deg=22.7)
    simple_deg: float = number(15, 1, 60, "degrees", "The largest look away of the simple models.")
    random_period: float = number(2, SHORTEST, 60, "s", "How often the random model looks anew.")
    force: float = number(0.5, 0, 1, "", "Others' cues must beat this while the partner is silent.")
    group_glance: float = number(1.5, SHORTEST, 60, "s", "The longest glance at a listener.")
    turn_time: float = number(1.5, SHORTEST, 60, "s", "The least look at whoever gets the turn.")
    glance_period: float = number(
        24, 1, 600, "s", "While one speaks, the least time between glances at those left out."
    )
    nods_per_minute: float = number(
        1.8, 0, 30, "", "How often it nods while listening, per minute of speech.", common=True
    )


@dataclass(frozen=True)
class ExploringParams:
    """The parameters `exploring.*` of the `selective_attention` node."""

    enabled: bool = switch(True, "With a camera on the head, revisit people and scan the room.")
    revisit_after: float = number(
        15, 1, 3600, "s", "Look again at someone unseen for this long.", common=True
    )
    scan_after: float = number(12, 1, 3600, "s", "Scan a direction unseen for this long.")
    scan_after_in_company: float = number(
        30, 1, 3600, "s", "The same while someone is in view.", common=True
    )
    scan_deg: float = number(90, 0, 180, "degrees", "How far to either side scanning covers.")
    gaze_time: float = number(1.5, 0.1, 60, "s", "How long a revisit or a scan lasts.")
    walking_speed: float = number(0.4, 0, 100, "m/s", "Do not leave someone who is this fast.")
    calm_time: float = number(2, 0, 600, "s", "Nor for this long after they stop, or after start.")
    slow_neck: float = number(2, 0, 60, "s", "How much longer it may last for the head to arrive.")


@dataclass(frozen=True)
class DrivingParams:
    """The parameters `driving.*` of the `selective_attention` node."""

    enabled: bool = switch(True, "Look ahead while the robot drives.")
    speed: float = number(0.1, 0.01, 100, "m/s", "The robot is driving above this speed.")
    ahead_time: float = number(3, 0.1, 60, "s", "How long each look ahead lasts.")
    aside_time: float = number(1, 0.1, 60, "s", "How long the gaze may be elsewhere in between.")
    pitch: float = number(-0.15, -1.5, 1.5, "rad", "How far above the horizon it looks.")


@dataclass(frozen=True)
class CommandParams:
    """The parameters `commands.*` of the `selective_attention` node."""

    glance_time: float = number(1, 0.1, 60, "s", "How long a glance lasts, unless it says.")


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
    partner: PartnerWeights = PartnerWeights()

    def __post_init__(self) -> None:
        if self.rules and self.policy:
            raise InputError("policy replaces all the rules, so give it or rules, and not both")


@dataclass(frozen=True)
class AttentionNodeParams(AttentionParams, RobotParams):
    """All parameters of the `selective_attention` node."""

    point_head: PointHeadParams = PointHeadParams()
    input_timeout: float = number(2, 0.1, 60, "s", "After this silence, the room counts as empty.")
