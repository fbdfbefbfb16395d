"""A control for one parameter, made from its declaration."""

import json
import math
from typing import Any

import viser

from icu_gaze.config.params import Declaration, Value
from icu_gaze.config.yaml_text import parse_yaml
from icu_gaze.core.errors import InputError
from icu_gaze.web.drawing.markup import BAD, block, line
from icu_gaze.web.view.command_gate import CommandGate
from icu_gaze.web.view.panels.synced_controls import SyncedControl
from icu_gaze.web.view.snapshot import Snapshot

STEPS = 100  # of a slider, at least
SLIDES = 30  # a range over this many times its value is too wide for a slider


class ParameterControl:
    """A slider, box or menu that follows and sets one parameter."""

    def __init__(
        self,
        gui: viser.GuiApi,
        gate: CommandGate,
        snapshot: Snapshot,
        node: str,
        name: str,
        label: str,
        top: float | None = None,
    ) -> None:
        """`top` ends a slider short of the declared range."""
        self._gate, self._snapshot, self._node, self._name = gate, snapshot, node, name
        settings = snapshot.settings[node]
        declared, value = settings.declared[name], settings.values[name]
        hint = f"{node} {name}: {declared.help} It takes {declared.accepts()}."
        label = f"{label} ({declared.unit})" if declared.unit else label
        options: dict[str, Any] = {"hint": hint, "disabled": gate.read_only or declared.read_only}
        self._is_list = isinstance(value, tuple)
        self._shown = value
        self._text: Any = None
        self._mirror = self._add(gui, label, declared, value, top, options)
        self._handles: list[Any] = [self._mirror.handle]
        if self._text and not options["disabled"]:
            self._handles.append(button := gui.add_button(f"Set {label}"))
            button.on_click(gate.later(lambda _: self._submit()))
        self._refusal = gui.add_html("", visible=False)
        self._handles.append(self._refusal)

    def show(self) -> None:
        value, t = self._snapshot.setting(self._node, self._name), self._snapshot.t
        if value is None:
            return
        if value != self._shown:  # until then, a refusal and what is being typed stay
            self._shown = value
            self._refusal.visible = False
            if self._text:
                self._text.value = _as_text(value)
        if self._text:
            return
        if (edit := self._mirror.edit(t)) is not None:
            self._set(edit)
        handle = self._mirror.handle
        self._mirror.show(value, t)
        if isinstance(handle, viser.GuiSliderHandle):
            low, high = self._ends
            handle.min, handle.max = min(low, handle.value), max(high, handle.value)

    def remove(self) -> None:
        while self._handles:
            self._handles.pop().remove()

    def _add(
        self,
        gui: viser.GuiApi,
        label: str,
        declared: Declaration,
        value: Value,
        top: float | None,
        options: dict[str, Any],
    ) -> SyncedControl:
        if isinstance(value, bool):
            return SyncedControl(gui.add_checkbox(label, value, **options))
        if isinstance(value, str) and value in declared.choices:
            return SyncedControl(
                gui.add_dropdown(label, declared.choices, initial_value=value, **options)
            )
        if isinstance(value, str | tuple):
            self._text = gui.add_text(label, _as_text(value), **options)
            return SyncedControl(self._text)
        low, high = declared.range or (-math.inf, math.inf)
        high = high if top is None else top
        whole = isinstance(value, int)
        if top is not None or high - low <= max(SLIDES * abs(value), 2):
            step = 1 if whole else 10.0 ** math.floor(math.log10((high - low or 1) / STEPS))
            low, high = (int(low), int(high)) if whole else (low, high)
            self._ends = low, high
            slider = gui.add_slider(
                label, min(low, value), max(high, value), step, value, **options
            )
            slider.precision = 0 if whole else 6  # or its box would drop what is typed past a step
            return SyncedControl(slider)
        box = gui.add_number(label, value, step=1 if whole else 0.1, **options)
        box.precision = 0 if whole else 6
        return SyncedControl(box)

    def _submit(self) -> None:
        try:
            self._set(parse_yaml(self._text.value or "[]") if self._is_list else self._text.value)
        except InputError as error:
            self._answered(str(error))

    def _set(self, value: object) -> None:
        self._gate.set(self._node, {self._name: value}, self._answered)

    def _answered(self, refusal: str) -> None:
        if self._handles:
            self._refusal.content, self._refusal.visible = block(line(refusal, BAD)), bool(refusal)


def _as_text(value: Value) -> str:
    return value if isinstance(value, str) else json.dumps(value)
