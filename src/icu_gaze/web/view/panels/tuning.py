"""The nodes' parameters: personas, the few that matter, all the rest by group, and saving them."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import viser

from icu_gaze.config.yaml_text import ros_text
from icu_gaze.web.drawing.markup import BAD, block, line
from icu_gaze.web.view.command_gate import CommandGate
from icu_gaze.web.view.panels.parameter_controls import ParameterControl
from icu_gaze.web.view.panels.synced_controls import SyncedControl
from icu_gaze.web.view.snapshot import NodeParameters, Snapshot

Persona = Mapping[str, Mapping[str, object]]
"""Values by node and dotted name."""

NONE, GENERAL = "none", "general"
UNSAVED = ("recorder", "view")  # they belong to a run, not to a character
# ROS refuses a file without a value, so this one holds a default.
UNCHANGED = {"/**/narrator": {"ros__parameters": {"enabled": True}}}
STAGES = ("selective_attention", "event_evaluator", "expression", "perception")
LABELS = {  # of the common parameters that lead the list, and where each one's slider ends
    "conversation.gaze_level": ("Eye contact", None),
    "idle.gaito.extroversion": ("Extroversion", None),
    "selection.spontaneous_force": ("Ignores forces below", None),
    "habituation.rise_time": ("Gets used to it in", 10.0),
    "force.distance_weight": ("Weight of nearness", 2.0),
    "force.progress_weight": ("Weight of progress", 2.0),
    "force.user_weight": ("Weight of the user", 2.0),
    "neck.alignment": ("Turns its neck", None),
}


class Tuning:
    """The panel of personas and parameters."""

    def __init__(
        self,
        gui: viser.GuiApi,
        gate: CommandGate,
        snapshot: Snapshot,
        personas: Mapping[str, Persona],
    ) -> None:
        self._gui, self._gate, self._snapshot, self._personas = gui, gate, snapshot, personas
        self._before: dict[str, dict[str, object]] = {}
        self._persona = SyncedControl(
            gui.add_dropdown("Persona", [NONE, *personas], disabled=gate.read_only)
        )
        self._refusal = gui.add_html("", visible=False)
        gui.add_button("Save as a parameter file").on_click(gate.later(self._save))
        self._first = _Shelf(gui.add_folder("Commonly tuned"))
        with self._first.folder:  # an empty folder that fills in a hidden tab keeps no height
            gui.add_html(block(line("A number that you type counts when you press Enter.")))
        self._rest = _Shelf(gui.add_folder("Every parameter"))
        with self._rest.folder:
            self._node: Any = gui.add_dropdown("Node", [NONE])
            self._group: Any = gui.add_dropdown("Group", [GENERAL])

    def show(self) -> None:
        settings = self._snapshot.settings
        if (persona := self._persona.edit(self._snapshot.t)) is not None:
            self._adopt(self._personas.get(persona, {}))
        elif not self._before:
            self._recognise()
        was_first = self._node.value == self._node.options[0]
        self._node.options = tuple(sorted(settings, key=_rank)) or (NONE,)
        if was_first:  # whichever answered first
            self._node.value = self._node.options[0]
        node = self._node.value
        names = list(settings[node].declared) if node in settings else []
        groups = sorted({name.rpartition(".")[0] for name in names})
        self._group.options = tuple(group or GENERAL for group in groups) or (GENERAL,)
        chosen = [n for n in names if (n.rpartition(".")[0] or GENERAL) == self._group.value]
        rest = [(node, n, n.rpartition(".")[2].replace("_", " "), None) for n in chosen]
        first = [
            (stage, name, *LABELS.get(name, (name.replace(".", " ").replace("_", " "), None)))
            for stage in STAGES
            for name, declared in (settings[stage].declared if stage in settings else {}).items()
            if declared.common
        ]
        first.sort(key=lambda each: [*LABELS, each[1]].index(each[1]))
        make = partial(ParameterControl, self._gui, self._gate, self._snapshot)
        self._first.show(first, make)
        self._rest.show(rest, make)

    def _recognise(self) -> None:
        """The persona that the nodes were started with, or a file that was saved from one."""
        snapshot = self._snapshot
        for name, persona in self._personas.items():
            given = [(node, *each) for node, values in persona.items() for each in values.items()]
            if all(snapshot.setting(node, key) == value for node, key, value in given):
                self._persona.show(name, snapshot.t)
                self._before = {
                    node: {key: snapshot.settings[node].defaults[key] for key in values}
                    for node, values in persona.items()
                }

    def _adopt(self, persona: Persona) -> None:
        """What the last persona changed goes back, so that they do not add up."""
        self._refusal.visible = False
        for node in (persona.keys() | self._before.keys()) & self._snapshot.settings.keys():
            wanted, before = persona.get(node, {}), self._before.get(node, {})
            present = self._snapshot.settings[node].values
            self._before[node] = {n: before.get(n, present[n]) for n in wanted if n in present}
            if changes := {**before, **wanted}:
                self._gate.set(node, changes, self._answered)

    def _answered(self, refusal: str) -> None:
        if refusal:
            self._refusal.content, self._refusal.visible = block(line(refusal, BAD)), True

    def _save(self, event: viser.GuiEvent[Any]) -> None:
        if event.client:
            text = parameter_file(self._snapshot.settings).encode()
            event.client.send_file_download("icu_params.yaml", text, save_immediately=True)


class _Shelf:
    """A folder of knobs, which is filled anew when others are wanted."""

    def __init__(self, folder: viser.GuiFolderHandle) -> None:
        self.folder = folder
        self._wanted: list[Any] = []
        self._knobs: list[ParameterControl] = []

    def show(self, wanted: list[Any], make: Any) -> None:
        if wanted != self._wanted:
            for knob in self._knobs:
                knob.remove()
            with self.folder:
                self._wanted, self._knobs = wanted, [make(*each) for each in wanted]
        for knob in self._knobs:
            knob.show()


def parameter_file(settings: Mapping[str, NodeParameters]) -> str:
    """What differs from the defaults, for any namespace.

    What is fixed at start is wiring, and is left to the launch file.
    """
    sections = {}
    for node, each in sorted(settings.items()):
        values = {
            name: value
            for name, value in each.values.items()
            if value != each.defaults.get(name) and not each.declared[name].read_only
        }
        if values and node not in UNSAVED:
            sections[f"/**/{node}"] = {"ros__parameters": values}
    return ros_text(sections or UNCHANGED)


def _rank(node: str) -> tuple[bool, str]:
    return node not in STAGES[:3], node
