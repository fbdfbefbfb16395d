import json
from dataclasses import is_dataclass
from pathlib import Path
from typing import get_args, get_origin

import pytest
from support.bags import KEPT

from icu_gaze.attention.attention import SelectiveAttention
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Pose
from icu_gaze.core.people import People
from icu_gaze.core.system.json_values import saved_fields
from icu_gaze.evaluation.evaluator import EventEvaluator
from icu_gaze.head.profile import load_head
from icu_gaze.messages import state
from icu_gaze.messages.side_inputs import recorded
from icu_gaze.recording.bags.context import read_context
from icu_gaze.recording.bags.reader import Bag
from icu_gaze.session.pipeline import Pipeline
from icu_gaze.sim.scenario_files import load_scenario
from icu_gaze.sim.world import World, WorldParams

HEAD = load_head("bit")


@pytest.mark.parametrize("scenario", ["lobby", "hint", "conversation"])
def test_stages_that_are_saved_and_restored_every_few_seconds_decide_as_unbroken_ones(scenario):
    world = World(HEAD, played := load_scenario(scenario), WorldParams())
    unbroken, restored = Pipeline(HEAD), Pipeline(HEAD)
    outputs = (each for t in range(int(played.duration * 10)) for each in world.advance(t / 10))
    for index, output in enumerate(outputs):
        if not isinstance(output, People):
            unbroken.tell(output)
            continue
        events, focus = unbroken.decide(output, HEAD.rest, Pose())
        for stage, step in ((restored.evaluator, events), (restored.attention, focus)):
            for side_input in step.consumed:
                stage.inbox.put(recorded(side_input))
        assert restored.decide(output, HEAD.rest, Pose())[1].position == focus.position
        if index % 71 == 0:
            before, restored = restored, Pipeline(HEAD)
            state.restore(restored.evaluator, state.save(before.evaluator))
            state.restore(restored.attention, state.save(before.attention))


def shape(hint):
    """Every name and type within a saved state."""
    if is_dataclass(hint):
        return {name: shape(each) for name, each in saved_fields(hint).items()}
    if arguments := get_args(hint):
        return [
            str(get_origin(hint)).replace("types.UnionType", "typing.Union"),
            *map(shape, arguments),
        ]
    return getattr(hint, "__name__", str(hint))


def holds(now, before):
    """A field may be added, since an older state then leaves it at its default.

    A choice of words may gain more, or become any text.
    """
    if isinstance(now, dict) and isinstance(before, dict):
        return all(name in now and holds(now[name], each) for name, each in before.items())
    if isinstance(before, list) and before[0] == "typing.Literal":
        return now == "str" or set(before) <= set(now)
    if isinstance(now, list) and isinstance(before, list):
        return len(now) == len(before) and all(map(holds, now, before))
    return now == before


@pytest.mark.parametrize("stage", [EventEvaluator, SelectiveAttention])
def test_a_state_keeps_the_shape_that_its_version_was_given(stage, request):
    kind = type(stage().state)
    now = shape(kind)
    kept = Path(__file__).with_name("kept") / f"{kind.__name__}_{kind.VERSION}.json"
    before = json.loads(kept.read_text()) if kept.exists() else {}
    assert holds(now, before), "raise VERSION, and migrate in messages/migration.py"
    if request.config.getoption("update_references"):
        kept.write_text(json.dumps(now) + "\n")
    assert kept.exists(), "run: pytest test/messages --update-references"


@pytest.mark.parametrize("bag", sorted(KEPT.glob("*_v[12]")), ids=lambda path: path.name)
def test_a_released_state_is_restored_and_saved_again_without_loss(bag, caplog):
    with Bag(bag) as opened:
        saved = read_context(opened).saved
    for node, make in (
        ("event_evaluator", EventEvaluator),
        ("selective_attention", SelectiveAttention),
    ):
        migrated, again = make(), make()
        state.restore(migrated, saved[node].state)
        state.restore(again, state.save(migrated))
        assert state.save(again) == state.save(migrated) != state.save(make())
    assert not caplog.text


def test_what_a_state_lacks_starts_afresh_and_is_named(caplog):
    attention = SelectiveAttention()
    saved = json.loads(state.save(attention))
    del saved["state"]["scene"]["records"], saved["state"]["scene"]["body_velocity"]
    saved["state"]["started"] = 5.0
    state.restore(attention, json.dumps(saved))
    assert attention.state.started == 5.0
    assert "lacks scene.body_velocity: starting those afresh" in caplog.text


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda saved: saved.update(version=99), "its version is 99, so a later release"),
        (lambda saved: saved["state"].update(startd=1), "unknown field of AttentionState 'startd'"),
        (lambda saved: saved["state"]["scene"].update(look=3), "it is damaged"),
        (lambda saved: saved["state"].update(started="soon"), "started: 'soon' is not a usable"),
        (lambda saved: saved.update({"version": 1, "class": "os:system", "value": {}}), "damaged"),
    ],
)
def test_a_state_that_cannot_be_restored_is_named_and_none_of_it_is_taken(damage, reason):
    attention = SelectiveAttention()
    before = state.save(attention)
    saved = json.loads(before)
    saved["state"]["chosen"] = 7.0
    damage(saved)
    with pytest.raises(InputError, match=f"SelectiveAttention cannot be restored.*{reason}"):
        state.restore(attention, json.dumps(saved))
    assert state.save(attention) == before
