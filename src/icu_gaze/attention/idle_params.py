"""The parameters of the idle gaze, whose policies are in `idle/`."""

from dataclasses import dataclass

from icu_gaze.attention.look import SHORTEST
from icu_gaze.config.params import number, require_rising, switch, text
from icu_gaze.config.plugins import load_class
from icu_gaze.core.errors import unknown

BUILT_IN = ("gaito", "weighted", "wander")
ZONES = ("intimate", "personal", "social", "public", "beyond")
LONGEST_DWELL = 600.0  # seconds


@dataclass(frozen=True)
class Cell:
    """How one kind of thing is looked at in one zone: a cell of Gaito's table."""

    probability: float = number(1, 0, 1, "", "How likely a look is in this zone.")
    duration: float = number(2, SHORTEST, 600, "s", "The mean time of a look in this zone.")


@dataclass(frozen=True)
class Row:
    """How one kind of thing, an object or a person, is looked at in each zone."""

    intimate: Cell = Cell()
    personal: Cell = Cell()
    social: Cell = Cell()
    public: Cell = Cell()
    beyond: Cell = Cell()
    preference: float = number(1, 0, 1, "", "How much the character cares for this kind.")


@dataclass(frozen=True)
class Zones:
    intimate: float = number(0.46, 0, 100, "m", "Where the intimate zone ends.")
    personal: float = number(1.2, 0, 100, "m", "Where the personal zone ends.")
    social: float = number(3.7, 0, 100, "m", "Where the social zone ends.")
    public: float = number(7.6, 0, 100, "m", "Where the public zone ends.")

    def __post_init__(self) -> None:
        require_rising(self, "idle.gaito.zones", *ZONES[:-1])

    def of(self, distance: float) -> str:
        return next((zone for zone in ZONES[:-1] if distance <= getattr(self, zone)), "beyond")


@dataclass(frozen=True)
class GaitoParams:
    """The parameters `idle.gaito.*` of the `selective_attention` node."""

    zones: Zones = Zones()
    object: Row = Row(Cell(1, 6.0), Cell(1, 5.13), Cell(0.64, 4.8), Cell(1, 1.33), Cell(0.68, 5.9))
    person: Row = Row(
        Cell(0, SHORTEST), Cell(0.12, 2.43), Cell(0.47, 4.8), Cell(0.23, 2.3), Cell(0.25, 3.0)
    )
    duration_spread: float = number(2, 0, 600, "s", "How far a look strays from its mean time.")
    memory: float = number(20, 0, 3600, "s", "What was looked at this recently is left out.")
    extroversion: float = number(
        0.5,
        0,
        1,
        "",
        "Below 0.5, the character looks away sooner when gaze is mutual.",
        common=True,
    )
    central_deg: float = number(60, 0, 360, "degrees", "The width of the central view.")
    peripheral_deg: float = number(180, 0, 360, "degrees", "The width of the peripheral view.")
    approach_speed: float = number(0.25, 0, 100, "m/s", "Closing this fast is coming closer.")

    def __post_init__(self) -> None:
        require_rising(self, "idle.gaito", "central_deg", "peripheral_deg")


@dataclass(frozen=True)
class WeightedParams:
    """The parameters `idle.weighted.*` of the `selective_attention` node."""

    person_weight: float = number(1, 0, 1e6, "", "A person's weight against the objects' own.")
    speaker_gain: float = number(3, 0, 1e3, "", "The factor by which speaking raises it.")
    dwell: float = number(3, SHORTEST, LONGEST_DWELL, "s", "For whatever has no dwell of its own.")
    dwell_spread: float = number(1, 0, LONGEST_DWELL, "s", "How far that varies either way.")
    look_away: bool = switch(True, "Let the eyes leave the object now and then.")
    at_time: float = number(2, SHORTEST, 60, "s", "The mean time of the eyes on the object.")
    away_time: float = number(0.8, SHORTEST, 60, "s", "The mean time of the eyes off it.")
    away_deg: float = number(10, 1, 60, "degrees", "The farthest look-away point.")
    cycle_spread: float = number(0.35, 0, 0.9, "", "The share by which times and speeds vary.")


@dataclass(frozen=True)
class WanderParams:
    """The parameters `idle.wander.*` of the `selective_attention` node."""

    glances: str = text("long", "Short and widely spread, or long and few.", "short", "long")
    short_time: float = number(1.5, 0.5, 60, "s", "The mean time of a short glance.")
    long_time: float = number(4, 0.5, 60, "s", "The mean time of a long glance.")
    time_spread: float = number(0.5, 0, 1, "", "The share by which those times vary.")
    yaw_deg: float = number(45, 0, 180, "degrees", "How far to either side the gaze wanders.")
    pitch_deg: float = number(15, 0, 90, "degrees", "How far up and down it wanders.")


@dataclass(frozen=True)
class IdleParams:
    """The parameters `idle.*` of the `selective_attention` node."""

    policy: str = text(
        "gaito", "gaito, weighted, wander, or your own as module:Class.", common=True
    )
    gaito: GaitoParams = GaitoParams()
    weighted: WeightedParams = WeightedParams()
    wander: WanderParams = WanderParams()

    def __post_init__(self) -> None:
        if ":" in self.policy:
            load_class("idle.policy", self.policy, "plan")
        elif self.policy not in BUILT_IN:
            raise unknown("idle.policy", self.policy, BUILT_IN)
