"""Directing the simulator's people."""

from collections.abc import Callable
from itertools import count
from typing import Any

import viser

from icu_gaze.core.geometry import X_AXIS, Pose, Vec3, clamp
from icu_gaze.sim.directing import ELBOW_ROOM, MOST_PEOPLE, STATES, Action, Actor, Cue
from icu_gaze.web.drawing.markup import block, line
from icu_gaze.web.view.command_gate import CommandGate
from icu_gaze.web.view.panels.synced_controls import SyncedControl
from icu_gaze.web.view.scene_nodes import sight_line
from icu_gaze.web.view.snapshot import Snapshot

NOBODY = "nobody"
NEAREST, FARTHEST = 0.45, 10.0  # metres from the robot
GRAZING = 0.15  # the sine of the flattest line of sight that still gives a place on the floor
SPOTS = [  # for newcomers, before the robot's face
    Vec3(x, side * y)  # none hides that face from the Room, and the first few hide nobody
    for x, y in (
        *((0.75, 0.5), (1.25, 0.85), (0.7, 1.3), (1.8, 0.5), (1.7, 1.45)),
        *((0.9, 1.9), (2.3, 1.0), (2.8, 0.5), (2.4, 1.7), (1.6, 2.2)),
    )
    for side in (1, -1)
]
SWITCHES: dict[Action, str] = {"look": "Look at the robot", "speak": "Speak", "wave": "Wave"}


class Directing:
    """The controls that direct the simulated people."""

    def __init__(
        self,
        gui: viser.GuiApi,
        gate: CommandGate,
        snapshot: Snapshot,
        reveal: Callable[[viser.ClientHandle, Vec3], None],
    ) -> None:
        """`reveal` brings a newcomer's place into the picture of whoever added them."""
        self._reveal = reveal
        self.face = Pose()
        """The robot's, at rest, in the fixed frame."""
        self._gate, self._snapshot = gate, snapshot
        self._grips: dict[int, tuple[float | None, Vec3]] = {}
        self._wanted = ""
        self._adder: viser.ClientHandle | None = None
        off = gate.read_only
        self._folder = gui.add_folder("People", visible=False)
        with self._folder:
            how = "Click a person" if off else "Drag a person to move them. Click one"
            gui.add_html(block(line(f"{how} to see as they do.")))
            self._who: Any = gui.add_dropdown("Person", [NOBODY])
            self._switches = {
                action: SyncedControl(gui.add_checkbox(label, False, disabled=off))
                for action, label in SWITCHES.items()
            }
            buttons = gui.add_button_group("Cast", ("Add", "Remove", "Reset"), disabled=off)
            self._robot = SyncedControl(gui.add_checkbox("The robot speaks", False, disabled=off))
        buttons.on_click(gate.later(self._press))

    def show(self) -> None:
        cast, t = self._snapshot.cast.value, self._snapshot.t
        self._folder.visible = cast is not None and self._snapshot.puzzle.value is None
        if cast is None:
            return
        actors = self._actors()
        self._who.options = tuple(actors) or (NOBODY,)
        if self._wanted in actors:
            if self._adder:
                self._reveal(self._adder, actors[self._wanted].position)
            self._who.value, self._wanted, self._adder = self._wanted, "", None
        actor = actors.get(self._who.value)
        for action, switch in self._switches.items():
            if (on := switch.edit(t)) is not None and actor:
                self._gate.send(Cue(action, actor.id, on=bool(on)))
            switch.show(bool(actor and getattr(actor, STATES[action])), t)
        if (on := self._robot.edit(t)) is not None:
            self._gate.send(Cue("robot_speak", on=bool(on)))
        self._robot.show(cast.robot_speaking, t)

    def select(self, id_: str) -> None:
        self._wanted = id_

    def drag(self, id_: str, event: viser.SceneNodeDragEvent[Any]) -> None:
        """The point that was gripped slides at its height, under the pointer."""
        base, actor = self._snapshot.base, self._actors().get(id_)
        if actor is None:
            return
        camera, direction = sight_line(event)
        if event.phase == "start":
            self.select(id_)
            grip = Vec3(*event.start_position)
            height = grip.z if direction.z < -GRAZING else None
            self._grips[event.client_id] = height, actor.position - base.apply(grip)
        if event.client_id not in self._grips:
            return
        height, offset = self._grips[event.client_id]
        point = Vec3(*event.end_position)  # seen from the side, they move only across the view
        if height is not None:
            point = camera + direction * ((height - camera.z) / min(direction.z, -GRAZING / 4))
        way = (base.apply(point) + offset - self.face.position)._replace(z=0.0)
        if way.is_finite():
            way = (way.unit() if way.norm() else X_AXIS) * clamp(way.norm(), NEAREST, FARTHEST)
            self._gate.send(
                Cue("place", id_, (self.face.position + way)._replace(z=actor.position.z))
            )
        if event.phase == "end":
            del self._grips[event.client_id]

    def _actors(self) -> dict[str, Actor]:
        cast = self._snapshot.cast.value
        return {actor.id: actor for actor in cast.actors} if cast else {}

    def _press(self, event: viser.GuiEvent[Any]) -> None:
        actors, button = self._actors(), event.target.value
        if button == "Reset":
            self._gate.send(Cue("reset"))
        elif button == "Remove" and self._who.value in actors:
            self._gate.send(Cue("remove", self._who.value))
        elif button == "Add" and len(actors) < MOST_PEOPLE:
            taken = {*actors, self._wanted}
            self.select(next(id_ for n in count(1) if (id_ := f"guest_{n}") not in taken))
            spots = [self.face.apply(spot) + Vec3(z=0.15) for spot in SPOTS]
            others = [actor.position for actor in actors.values()]
            free = (
                s for s in spots if all(s.distance(p._replace(z=s.z)) > ELBOW_ROOM for p in others)
            )
            self._gate.send(Cue("place", self._wanted, next(free, spots[-1])))
            self._adder = event.client
