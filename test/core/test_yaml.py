"""Files mean what was typed, and parameter files what they mean to ROS."""

import json
import logging
import math
from random import Random

import pytest

from icu_gaze.attention.params import AttentionNodeParams
from icu_gaze.config import param_files
from icu_gaze.config.params import updated
from icu_gaze.config.yaml_text import parse_yaml, ros_text, ros_value, yaml_text
from icu_gaze.core.errors import InputError
from icu_gaze.sim.scenario_files import load_scenario

SCALARS = """
    010 08 -010 0x1F 0o7 0b11 1_000 12:30 1e3 1E-3 1. .5 -.5 +1 0x1p3 .inf -.INF inf Infinity nan
    y N yes Off oN TRUE tRUE ~ null 2024-01-01 1,5 1.2.3 e3 = bit
""".split()  # noqa: SIM905


@pytest.fixture
def scenario(tmp_path):
    def load(duration="1", id_="a", y="0", rest=""):
        text = f"duration: {duration}\npeople:\n- id: {id_}\n  position: [1, {y}, 1.6]\n{rest}"
        (tmp_path / "scene.yaml").write_text(text, encoding="utf-8")
        return load_scenario(tmp_path / "scene.yaml")

    return load


@pytest.fixture
def parameters(tmp_path):
    def load(text, node="event_evaluator"):
        (tmp_path / "params.yaml").write_text(text, encoding="utf-8")
        return param_files.given(tmp_path / "params.yaml", node)

    return load


@pytest.mark.parametrize("id_", ["010", "12:30", "1.10", "no", "2024-01-01", "0x1F", "1e3", "+1"])
def test_an_id_stays_as_typed(scenario, id_):
    scene = scenario(id_=id_, rest=f"conversation: [{{t: 0, state: listening, partner: {id_}}}]")
    assert scene.people[0].id == scene.script[0][1].partner == id_


@pytest.mark.parametrize(
    ("typed", "meant"), [("010", 10), ("1e1", 10), (".5", 0.5), ("1_000", 1000), ("1:30", 90)]
)
def test_a_number_is_read_as_people_mean_it(scenario, typed, meant):
    assert scenario(duration=typed).duration == meant
    assert scenario(y=f"-{typed}").people[0].path.points[0].y == -meant


def test_a_switch_still_takes_yes(scenario):
    assert scenario(rest="speech: [{from: 0, to: 1, yields_turn: yes}]").script[0][1].yields_turn


def test_a_closing_line_of_dashes_is_no_second_document(scenario):
    assert scenario(rest="---\n") == scenario()
    with pytest.raises(InputError, match="2 documents"):
        scenario(rest="---\nduration: 2")


def test_an_emoji_may_be_escaped_as_json_does_it(scenario):
    assert scenario(id_=json.dumps("Ana 😀")).people[0].id == "Ana 😀"
    with pytest.raises(InputError, match=r"line 3: .*Unicode"):
        scenario(id_=r'"half \ud83d"')


def test_a_non_breaking_space_in_any_place_of_a_space_is_named():
    text = "duration: 1\npeople:\n  - id: a\n    position: [1, 0, 1.6]\nbase: {path: []} # far\n"
    for at in (at for at, each in enumerate(text.partition(" far")[0]) if each == " "):
        line = text.count("\n", 0, at) + 1
        with pytest.raises(InputError, match=f"line {line}: a non-breaking space"):
            parse_yaml(f"{text[:at]}\xa0{text[at + 1 :]}")
    assert parse_yaml("id: Ana\xa0M  # by\xa0the door") == {"id": "Ana\xa0M"}


def test_what_was_read_is_written_as_it_was():
    text = "joint: 010\nlower: -.50\nname: '1.0'\nwhen: 12:30\n"
    assert yaml_text(parse_yaml(text), default_flow_style=False) == text


def test_each_scalar_of_a_parameter_file_means_what_it_means_to_ros(graph, tmp_path):
    import rclpy

    random = Random(0)
    made = {"".join(random.choices("0018x.e-+_n", k=random.randint(2, 4))) for _ in range(400)}
    scalars = [*SCALARS, *sorted(each for each in made if each.strip("-."))]
    lines = [f"    p{i}: {each}\n" for i, each in enumerate(scalars)]
    lines += [f"    {ros_text({f'text{i}': each})}" for i, each in enumerate(scalars)]
    (file := tmp_path / "params.yaml").write_text("/**:\n  ros__parameters:\n" + "".join(lines))
    arguments = ["--ros-args", "--params-file", str(file)]
    node = rclpy.create_node("reader", context=graph.node.context, cli_args=arguments)
    theirs = {name: each.value for name, each in node._parameter_overrides.items()}
    node.destroy_node()
    assert {k: repr(v) for k, v in param_files.read(file)["/**"].items()} == {
        k: repr(v) for k, v in theirs.items()
    }
    assert [theirs[f"text{i}"] for i in range(len(scalars))] == scalars


def test_an_octal_parameter_gets_a_warning(caplog):
    assert (ros_value("017"), ros_value("007"), ros_value("-.inf")) == (15, 7, -math.inf)
    assert caplog.messages == ["ROS reads 017 as octal, which is 15"]


def test_the_closing_dashes_that_ros_refuses_are_named(parameters):
    with pytest.raises(InputError, match="ROS cannot read a '---'"):
        parameters("/**: {ros__parameters: {seed: 1}}\n---\n")


@pytest.mark.parametrize(
    ("section", "values", "meant"),
    [
        ("/**/evaluator", "force: {distance_weight: 5.0}", "event_evaluator"),
        ("EXPRESSION", "rate: 20.0", "expression"),
        ("SelectiveAttention", "seed: 2", "selective_attention"),
        ("attention_node", "idle.policy: wander, other: 1", "selective_attention"),
    ],
)
def test_our_parameters_under_a_wrong_name_are_refused(parameters, section, values, meant):
    with pytest.raises(InputError, match=meant):
        parameters(f"{section}: {{ros__parameters: {{{values}}}}}")


@pytest.mark.parametrize("name", ["evaluator", "driver", "amcl", "CAMERA", "robot_state_publisher"])
def test_other_nodes_sections_pass(parameters, caplog, name):
    assert parameters(f"{name}: {{ros__parameters: {{seed: 1, scan: {{rate: 2.0}}}}}}") == {}
    assert not caplog.messages


def test_the_section_of_a_renamed_node_is_not_passed_over_in_silence(parameters, caplog):
    with caplog.at_level(logging.WARNING):
        assert parameters("judge: {ros__parameters: {force: {user_weight: 1.0}}}") == {}
    assert "ignoring /judge, which holds parameters of event_evaluator" in caplog.text
    assert parameters("event_evaluator_node: {ros__parameters: {input_timeout: 2.0}}") == {}
    assert "ignoring /event_evaluator_node" in caplog.text


@pytest.mark.parametrize(
    "changes", [{"idle.gaito.zones.social": 1.0}, {"idle.gaito.central_deg": 200.0}]
)
def test_a_range_in_the_wrong_order_is_refused(changes):
    with pytest.raises(InputError, match=r"idle\.gaito\..* must be at least idle\.gaito\."):
        updated(AttentionNodeParams(), changes)


@pytest.mark.parametrize(
    ("count", "reason"), [(201, "201 people at once"), (4000, "line 2004: 2,001 people")]
)
def test_a_crowd_past_the_limit_is_refused_as_it_is_read(scenario, count, reason):
    with pytest.raises(InputError, match=reason):
        scenario(rest="".join(f"- {{id: p{n}, position: [1, 0, 1]}}\n" for n in range(count - 1)))


def test_many_may_pass_by_one_after_another(scenario):
    visits = (f"- {{id: p{n}, path: [[{n}, 1, 0, 1], [{n + 5}, 1, 1, 1]]}}\n" for n in range(300))
    assert len(scenario(rest="".join(visits)).people) == 301


@pytest.mark.parametrize("rest", ["x" * 10**6, "a b\r" * 10**5, "[" + "1, " * 10**4 + "]"], ids=len)
def test_an_error_is_one_short_line_whatever_it_quotes(scenario, rest):
    for text in (f"base: {json.dumps(rest)}", f"? {json.dumps(rest)}\n: 1"):
        with pytest.raises(InputError) as caught:
            scenario(rest=text)
        assert len(str(caught.value)) < 300
        assert str(caught.value).isprintable()


def test_a_tab_is_named():
    with pytest.raises(InputError, match=r"line 2: .*'\\t'"):
        parse_yaml("people:\n\t- id: a")
