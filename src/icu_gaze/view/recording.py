"""Starting and stopping the recorder, through its parameter."""

import viser

from icu_gaze.view.desk import Desk
from icu_gaze.view.heard import Heard
from icu_gaze.view.paint import BAD, block, line

NODE = "recorder"


class Recording:
    def __init__(self, gui: viser.GuiApi, desk: Desk, heard: Heard) -> None:
        self._desk, self._heard = desk, heard
        self._refusal = ""
        self._start = gui.add_button("Start recording", visible=False, disabled=desk.read_only)
        self._stop = gui.add_button(
            "Stop recording", visible=False, disabled=desk.read_only, color="red"
        )
        self._start.on_click(desk.later(lambda _: self._record(True)))
        self._stop.on_click(desk.later(lambda _: self._record(False)))
        self._note = gui.add_html("")

    def show(self) -> None:
        recording, status = self._heard.setting(NODE, "recording"), self._heard.health.get(NODE)
        self._start.visible, self._stop.visible = recording is False, recording is True
        figures = status.values if status else {}
        where = (
            f"{figures.get('messages')} messages in {figures['bag']}" if "bag" in figures else ""
        )
        self._note.content = block(line(self._refusal, BAD) if self._refusal else line(where))

    def _record(self, on: bool) -> None:
        self._desk.set(NODE, {"recording": on}, self._answered)

    def _answered(self, refusal: str) -> None:
        self._refusal = refusal
