"""Controls come from the declarations."""

import json
from dataclasses import replace

import pytest
import yaml

from icu_gaze.config import param_files
from icu_gaze.config.catalog import NODES, declarations_of, default_params
from icu_gaze.config.params import declarations, values
from icu_gaze.web import access
from icu_gaze.web.view.command_gate import CommandGate
from icu_gaze.web.view.panels.parameter_controls import ParameterControl
from icu_gaze.web.view.panels.tuning import LABELS, parameter_file
from icu_gaze.web.view.server import Server
from icu_gaze.web.view.snapshot import NodeParameters, Snapshot


@pytest.fixture(scope="module")
def settings():
    found = {}
    for node in NODES:
        params = default_params(node)
        found[node] = NodeParameters(declarations(params), values(params), values(params))
    return found


def test_every_parameter_of_every_node_gets_a_control(settings):
    server, snapshot = Server(access.listen("127.0.0.1", 0), ()), Snapshot(settings=settings)
    try:
        for node, each in settings.items():
            for name in each.declared:
                gate = CommandGate(None, read_only=False)
                control = ParameterControl(server.gui, gate, snapshot, node, name, name)
                control.show()
                value, widget = each.values[name], control._mirror.handle
                assert widget.label.startswith(name)
                assert widget.value == (json.dumps(value) if isinstance(value, tuple) else value)
                assert widget.disabled == each.declared[name].read_only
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
    assert declarations_of("voice_left", settings["voice"].values) == settings["voice"].declared
