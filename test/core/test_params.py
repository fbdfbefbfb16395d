import math
from dataclasses import dataclass

import pytest

from icu_gaze.config.catalog import NODES, default_params
from icu_gaze.config.params import declarations, integer, number, switch, text, updated, values
from icu_gaze.core.errors import InputError


@dataclass(frozen=True)
class Gain:
    value: float = number(1, 0, 10, "1/s", "A gain.")


@dataclass(frozen=True)
class Params:
    gain: Gain = Gain(value=3.0)
    count: int = integer(1, 1, 5, "A count.")
    on: bool = switch(True, "A switch.")
    mode: str = text("a", "A mode.", "a", "b")


def test_a_whole_number_is_taken_for_a_float_and_the_other_way_round():
    params = updated(Params(), {"gain.value": 2, "count": 4.0})
    assert (repr(params.gain.value), repr(params.count)) == ("2.0", "4")


def test_a_group_declares_the_defaults_that_it_was_given():
    assert declarations(Params)["gain.value"].default == 3


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("gain.value", 11, "gain.value must be a number from 0 to 10 1/s, not 11"),
        ("gain.value", math.nan, "not nan"),
        ("gain.value", True, "not True"),
        ("gain.value", "2", "not '2'"),
        ("count", 1.5, "a whole number from 1 to 5"),
        ("on", 1, "true or false"),
        ("mode", "c", "a or b"),
        ("gain.valeu", 1, "the nearest valid name is 'gain.value'"),
    ],
)
def test_a_bad_value_is_refused_with_the_reason(name, value, reason):
    with pytest.raises(InputError, match=reason):
        updated(Params(), {name: value})


@pytest.mark.parametrize("node", NODES)
def test_every_parameter_of_a_node_is_described_and_takes_its_own_default(node):
    params = default_params(node)
    assert all(len(declared.help) > 5 for declared in declarations(params).values())
    assert updated(params, values(params)) == params
