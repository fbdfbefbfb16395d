"""Controls come from the declarations, as they arrive through the parameter services."""

from dataclasses import replace

import pytest
import yaml

from icu_gaze.config import param_files
from icu_gaze.config.catalog import NODES, default_params, defaults_of
from icu_gaze.config.params import declarations, values
from icu_gaze.ros.runtime.descriptors import describe, to_parameter
from icu_gaze.ros.tools.param import declaration_of
from icu_gaze.web import access
from icu_gaze.web.view.command_gate import CommandGate
from icu_gaze.web.view.panels.parameter_controls import ParameterControl
from icu_gaze.web.view.panels.tuning import LABELS, parameter_file
from icu_gaze.web.view.server import Server
from icu_gaze.web.view.snapshot import NodeParameters, Snapshot


def as_received(name, declared):
    descriptor = describe(declared)
    descriptor.type = to_parameter(name, declared.default).type_.value
    return declaration_of(descriptor)


@pytest.fixture(scope="module")
def settings():
    found = {}
    for node in NODES:
        params = default_params(node)
        declared = {name: as_received(name, each) for name, each in declarations(params).items()}
        found[node] = NodeParameters(declared, values(params), defaults_of(node, declared))
    return found


def test_a_declaration_survives_its_descriptor(settings):
    for node in NODES:
        for name, sent in declarations(default_params(node)).items():
            got = settings[node].declared[name]
            assert (got.accepts(), got.unit, got.choices) == (
                sent.accepts(),
                sent.unit,
                sent.choices,
            )


def test_every_parameter_of_every_node_gets_a_control(settings):
    server, snapshot = Server(access.listen("127.0.0.1", 0), ()), Snapshot(settings=settings)
    try:
        for node, each in settings.items():
            for name in each.declared:
                ParameterControl(
                    server.gui, CommandGate(None, read_only=False), snapshot, node, name, name
                ).show()
    finally:
        server.stop()


def test_those_that_come_first_exist(settings):
    common = {n for each in settings.values() for n, rule in each.declared.items() if rule.common}
    assert LABELS.keys() < common


def test_the_saved_file_holds_what_was_changed_and_leaves_out_the_wiring(settings, tmp_path):
    changes = {
        "expression": {"head": "screen", "neck.alignment": 0.0},
        "recorder": {"recording": not settings["recorder"].values["recording"]},
    }
    changed = {n: replace(s, values=s.values | changes.get(n, {})) for n, s in settings.items()}
    (file := tmp_path / "saved.yaml").write_text(parameter_file(changed))
    assert yaml.safe_load(file.read_text()) == {
        "/**/expression": {"ros__parameters": {"neck.alignment": 0.0}}
    }
    assert param_files.load(file, "expression").neck.alignment == 0
    file.write_text(parameter_file(settings))
    assert all(param_files.load(file, node) == default_params(node) for node in NODES)


def test_a_node_under_another_name_has_its_defaults_too(settings):
    assert defaults_of("voice_left", settings["voice"].declared) == settings["voice"].values
