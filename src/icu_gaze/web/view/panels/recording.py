"""Starting and stopping the recorder, through its parameter."""

import viser

from icu_gaze.web.drawing.markup import BAD, block, line
from icu_gaze.web.view.command_gate import CommandGate
from icu_gaze.web.view.snapshot import Snapshot

NODE = "recorder"


class RecordButtons:
    """The buttons that start and stop a recording."""

    def __init__(self, gui: viser.GuiApi, gate: CommandGate, snapshot: Snapshot) -> None:
        self._gate, self._snapshot = gate, snapshot
        self._refusal = ""
        self._was_recording: object = None
        self._start = gui.add_button("Start recording", visible=False, disabled=gate.read_only)
        self._stop = gui.add_button(
            "Stop recording", visible=False, disabled=gate.read_only, color="red"
        )
        self._start.on_click(gate.later(lambda _: self._record(True)))
        self._stop.on_click(gate.later(lambda _: self._record(False)))
        self._note = gui.add_html("")

    def show(self) -> None:
        recording, status = (
            self._snapshot.setting(NODE, "recording"),
            self._snapshot.health.get(NODE),
        )
        if recording is not None and recording != self._was_recording:
            self._was_recording, self._refusal = recording, ""
        self._start.visible, self._stop.visible = recording is False, recording is True
        figures = status.values if status else {}
        where = (
            f"{figures.get('messages')} messages in {figures['bag']}" if "bag" in figures else ""
        )
        self._note.content = block(line(where), line(self._refusal, BAD))

    def _record(self, on: bool) -> None:
        self._gate.set(NODE, {"recording": on}, self._answered)

    def _answered(self, refusal: str) -> None:
        self._refusal = refusal
