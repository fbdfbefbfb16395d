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
        self._button = gui.add_button("Start recording", visible=False, disabled=desk.read_only)
        self._button.on_click(desk.later(lambda _: self._toggle()))
        self._note = gui.add_html("")

    def show(self) -> None:
        recording, status = self._heard.setting(NODE, "recording"), self._heard.health.get(NODE)
        self._button.visible = recording is not None
        self._button.label = "Stop recording" if recording else "Start recording"
        self._button.color = "red" if recording else None
        figures = status.values if status else {}
        where = (
            f"{figures.get('messages')} messages in {figures['bag']}" if "bag" in figures else ""
        )
        self._note.content = block(line(self._refusal, BAD) if self._refusal else line(where))

    def _toggle(self) -> None:
        changes = {"recording": not self._heard.setting(NODE, "recording")}
        self._desk.set(NODE, changes, self._answered)

    def _answered(self, refusal: str) -> None:
        self._refusal = refusal
