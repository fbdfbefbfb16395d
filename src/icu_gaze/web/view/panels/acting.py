"""Trying the robot's states, gestures and emotions."""

from typing import Any

import viser

from icu_gaze.core.emotions import Emotion
from icu_gaze.core.gestures import BUILT_IN
from icu_gaze.core.requests import STATES, Conversation, Gesture
from icu_gaze.head.model import Head
from icu_gaze.session.controls import CONFIRMING
from icu_gaze.web.view.command_gate import CommandGate
from icu_gaze.web.view.panels.synced_controls import SyncedControl
from icu_gaze.web.view.snapshot import Snapshot

EMOTIONS = ("happy", "sad", "angry", "afraid", "surprised", "disgusted", "confused", "despair")


class Acting:
    """The controls that ask of the robot what a script would."""

    def __init__(self, gui: viser.GuiApi, gate: CommandGate, snapshot: Snapshot) -> None:
        self._gate, self._snapshot = gate, snapshot
        self._held, self._sent_at = "", 0.0
        off = gate.read_only
        with gui.add_folder("The robot"):
            self._state = SyncedControl(gui.add_dropdown("State", STATES, disabled=off))
            self._emotion = gui.add_dropdown("Emotion", EMOTIONS, disabled=off)
            self._gesture: Any = gui.add_dropdown("Gesture", [*BUILT_IN], disabled=off)
            buttons = gui.add_button_group("Try", ("Emotion", "Gesture"), disabled=off)
        buttons.on_click(gate.later(self._press))

    def show(self, head: Head | None) -> None:
        """A state lasts while the page is open, until other software sets another."""
        t, state = self._snapshot.t, self._snapshot.conversation.state
        if (chosen := self._state.edit(t)) is not None:
            self._hold(chosen)
        elif t - self._sent_at > CONFIRMING and self._held not in ("", "idle", "asleep"):
            self._hold(state if state == self._held else "")
        self._state.show(state, t)
        self._gesture.options = tuple(dict.fromkeys([*BUILT_IN, *(head.gestures if head else ())]))

    def _hold(self, state: str) -> None:
        self._held, self._sent_at = state, self._snapshot.t
        if state:
            self._gate.send(Conversation(state))

    def _press(self, event: viser.GuiEvent[Any]) -> None:
        feels = event.target.value == "Emotion"
        self._gate.send(Emotion(self._emotion.value) if feels else Gesture(self._gesture.value))
