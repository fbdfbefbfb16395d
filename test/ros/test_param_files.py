import pytest

from icu_gaze.config import param_files
from icu_gaze.config.catalog import NODES, default_params
from icu_gaze.config.params import declarations
from icu_gaze.config.resources import share
from icu_gaze.core.errors import InputError

CONFIG = share() / "config"


@pytest.fixture
def load(tmp_path):
    def load(text, node="event_evaluator"):
        (tmp_path / "mine.yaml").write_text(text)
        return param_files.load(tmp_path / "mine.yaml", node)

    return load


@pytest.mark.parametrize("path", [*CONFIG.glob("*.yaml"), *CONFIG.glob("personas/*")], ids=str)
def test_every_bundled_file_is_valid_in_any_namespace(path):
    param_files.check(path)
    node = "perception" if path.stem == "small_computer" else "event_evaluator"
    declared = declarations(default_params(node))
    assert param_files.select(param_files.read(path), f"/robot_2/{node}", declared)


@pytest.mark.parametrize("path", [CONFIG / "paper.yaml", *CONFIG.glob("personas/*")], ids=str)
def test_each_name_in_a_preset_is_for_exactly_one_node(path):
    taken = [name for node in NODES for name in param_files.given(path, node)]
    assert sorted(taken) == sorted(param_files.read(path)["/**"])


def test_the_default_file_changes_nothing():
    defaults = param_files.load(None, "event_evaluator")
    assert param_files.load("defaults", "event_evaluator") == defaults


@pytest.mark.parametrize(
    "text",
    [
        "event_evaluator: {ros__parameters: {force: {user_weight: 2}}}",
        "/event_evaluator: {ros__parameters: {force.user_weight: 2.0}}",
        "/**/event_evaluator: {ros__parameters: {force.user_weight: 2e0}}",
        "/**: {ros__parameters: {force.user_weight: 2, use_sim_time: true, blink.enabled: false}}",
        "/*: {ros__parameters: {force.user_weight: 2}}\nlidar: {ros__parameters: {rpm: 600}}",
    ],
)
def test_a_value_is_found_however_ros_lets_it_be_written(load, text):
    assert load(text).force.user_weight == 2


def test_without_ros_a_section_applies_in_any_namespace_unless_the_root_has_its_own(load):
    text = "robot_2: {event_evaluator: {ros__parameters: {force.user_weight: 2}}}"
    assert load(text).force.user_weight == 2
    own = "event_evaluator: {ros__parameters: {force.distance_weight: 1}}"
    assert load(f"{text}\n{own}").force.user_weight == 0.2


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("event_evaluator: {ros__parameters: {force: {user_wieght: 1}}}", "'force.user_weight'"),
        ("expression: {ros__parameters: {blink: {enabeld: true}}}", "'blink.enabled'"),
        ("/**: {ros__parameters: {force.user_wieght: 1}}", "'force.user_weight'"),
        ("event_evalutor: {ros__parameters: {force.user_weight: 1}}", "'event_evaluator'"),
        ("event_evaluator: {ros_parameters: {force.user_weight: 1}}", "'ros__parameters'"),
        ("force: {user_weight: 1}", "expected a node's name"),
        ("event_evaluator: {ros__parameters: {force.user_weight: -1}}", "from 0 to 100, not -1"),
    ],
)
def test_a_mistake_is_reported_with_the_file_and_the_cure(load, text, reason):
    with pytest.raises(InputError, match=f"mine.yaml: .*{reason}"):
        load(text)


@pytest.mark.parametrize(
    "theirs", ["camera_name: front", "camera.name: front", "port: /dev/ttyUSB0", "frame_id: laser"]
)
def test_other_nodes_may_share_the_wildcard(load, theirs):
    text = f"/**: {{ros__parameters: {{{theirs}, force.user_weight: 2}}}}"
    assert load(text).force.user_weight == 2


def test_a_near_miss_under_the_wildcard_is_told_once(load, caplog):
    for _ in range(2):
        load("/**: {ros__parameters: {camera_name: front}}")
    assert caplog.text.count("nearest valid name is 'camera_frame'") == 1
