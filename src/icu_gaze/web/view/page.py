"""The whole page: its layout, and how often each part of it is drawn."""

import math
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import viser

from icu_gaze.core.geometry import Vec3
from icu_gaze.head.model import Head
from icu_gaze.web.drawing.markup import WARNING, block, line
from icu_gaze.web.drawing.shapes import shapes_of
from icu_gaze.web.view.cameras import SHOTS, Cameras, shows
from icu_gaze.web.view.command_gate import READ_ONLY, CommandGate
from icu_gaze.web.view.panels import status as status_panels
from icu_gaze.web.view.panels.acting import Acting
from icu_gaze.web.view.panels.directing import Directing
from icu_gaze.web.view.panels.recording import RecordButtons
from icu_gaze.web.view.panels.tuning import Persona, Tuning
from icu_gaze.web.view.people import Avatars
from icu_gaze.web.view.puzzle_board import PuzzleBoard
from icu_gaze.web.view.robot import RobotModel
from icu_gaze.web.view.room import Room
from icu_gaze.web.view.snapshot import Snapshot

PEOPLE_PERIOD, PANEL_PERIOD = 1 / 15, 1 / 5  # seconds; the head is drawn in every frame
PUZZLE_SCALE = 2.0  # the board is wide, and the face must be read from before it
PANEL_WIDTH, PICTURE_WIDTH, NARROW_PICTURE = 320, 480, 380  # pixels
BRAND = 70, 110, 200
EYES = "Through their eyes"


class Page:
    """The view's panels and scene."""

    def __init__(
        self,
        server: viser.ViserServer,
        gate: CommandGate,
        snapshot: Snapshot,
        personas: Mapping[str, Persona],
        urdf_folder: Path | None = None,
    ) -> None:
        self.missing: list[str] = []
        """The URDF's visuals that could not be drawn."""
        self._server, self._gate, self._snapshot, self._folder = server, gate, snapshot, urdf_folder
        self._model: RobotModel | None = None
        self._floor = 0.0
        self._people_due = self._panels_due = -math.inf
        self._picture: object = None
        self._picture_is_wide = True
        self._image: viser.GuiImageHandle | None = None
        self._camera: viser.PanelHandle | None = None
        self._room, self._cameras = Room(server.scene), Cameras(server)
        self._lay_out(server.gui, personas)
        self._figures = Avatars(
            server.scene,
            on_click=lambda id_: gate.later(partial(self._see_as, id_)),
            on_drag=lambda id_: gate.later(partial(self._directing.drag, id_)),
        )

    def show(self, head: Head | None) -> None:
        """One frame."""
        self._gate.work()
        t = self._snapshot.t
        if head:
            self._show_head(head)
        if head and t >= self._people_due:
            self._people_due = max(self._people_due + PEOPLE_PERIOD, t)
            self._show_people(head)
        if t >= self._panels_due:
            self._panels_due = t + PANEL_PERIOD
            self._show_panels()
            self._acting.show(head)

    def _lay_out(self, gui: viser.GuiApi, personas: Mapping[str, Persona]) -> None:
        gate, snapshot = self._gate, self._snapshot
        gui.configure_theme(show_logo=False, show_share_button=False, brand_color=BRAND)
        gui.set_panel_label("icu_head")
        gui.main_panel.dock_right()
        gui.main_panel.set_width(PANEL_WIDTH)
        if gate.read_only:
            gui.add_html(block(line(READ_ONLY, WARNING)))
        self._why = gui.add_html("")
        with gui.add_folder("Why, in detail", expand_by_default=False):
            self._forces = gui.add_html("")
        tabs = gui.add_tab_group()
        with tabs.add_tab("Scene"):
            shots = gui.add_button_group("View", (*SHOTS, EYES))
            shots.on_click(gate.later(self._cut))
            self._gaze = gui.add_checkbox("Show the gaze", True)
            self._board = PuzzleBoard(self._server.scene, gui, gate, snapshot)
            self._directing = Directing(gui, gate, snapshot, self._reveal)
            self._acting = Acting(gui, gate, snapshot)
            self._recording = RecordButtons(gui, gate, snapshot)
            self._trouble = gui.add_html("")
        with tabs.add_tab("Tune"):
            self._tuning = Tuning(gui, gate, snapshot, personas)
        with tabs.add_tab("Health"):
            self._health = gui.add_html("")

    def _show_head(self, head: Head) -> None:
        snapshot, model = self._snapshot, self._model
        scale = PUZZLE_SCALE if self._board.shot else 1.0
        if model is None or model.head is not head or model.scale != scale:
            if model:
                model.remove()
            shapes = shapes_of(head, self._folder)
            self._model = model = RobotModel(self._server.scene, head, shapes, scale)
            self.missing = shapes.missing
            self._floor = min(head.robot.pose(link, {}).position.z for link in head.robot.links)
            self._room.arrange(head.face_in_root, self._floor)
        joints = {**head.rest, **snapshot.joints}
        with self._server.atomic():  # or one eyelid may close a frame before the other
            model.show(joints)
        visible = self._gaze.value and not self._cameras.is_inside_someone
        self._room.show_gaze(snapshot, head.gaze(joints), visible=visible)

    def _show_people(self, head: Head) -> None:
        snapshot, base = self._snapshot, self._snapshot.base
        self._directing.face = face = base @ head.face_in_root
        clients, cameras = self._server.get_clients(), self._cameras
        self._room.show(snapshot)
        self._board.show()
        self._figures.group.visible = not self._board.shot  # the players would hide the board
        self._figures.show(
            snapshot,
            face.position,
            base.position.z + self._floor,
            in_the_way=lambda eyes: cameras.hides_face(base.local(eyes), clients.values()),
        )
        # Someone at a webcam wants to be looked at, and not to see their own back.
        first = "Face" if self._image and not self._board.shot else "Room"
        cameras.frame(head.face_in_root, self._board.shot, first)
        cameras.follow(
            clients, {id_: base.local(at) for id_, at in self._figures.positions.items()}
        )
        self._show_picture()

    def _show_picture(self) -> None:
        picture, gui = self._snapshot.image.value, self._server.gui
        if picture is not None and picture is not self._picture:
            self._picture = picture
            if self._image is None:
                self._camera = gui.add_panel()
                with self._camera.add_tab("Camera"):
                    self._image = gui.add_image(picture, format="jpeg", jpeg_quality=80)
                self._camera.dock_left()
                self._camera.set_width(PICTURE_WIDTH)
                self._camera.expand()
            self._image.image = picture
        if self._camera:
            self._camera.visible = picture is not None
            if self._picture_is_wide and self._cameras.is_cramped():
                self._picture_is_wide = False
                self._camera.set_width(NARROW_PICTURE)

    def _show_panels(self) -> None:
        self._why.content = status_panels.why(self._snapshot)
        self._forces.content = status_panels.attention(self._snapshot)
        self._trouble.content = status_panels.health(self._snapshot, brief=True)
        self._health.content = status_panels.health(self._snapshot, brief=False)
        for part in (self._directing, self._recording, self._tuning):
            part.show()

    def _cut(self, event: viser.GuiEvent[Any]) -> None:
        if event.client and event.target.value in SHOTS:
            self._cameras.cut(event.client, event.target.value, self._everyone())
        elif event.client and (people := self._figures.positions):
            focus, face = self._snapshot.focus.value, self._directing.face.position
            nearest = min(people, key=lambda id_: people[id_].distance(face))
            person = focus.target if focus and focus.target in people else nearest
            self._directing.select(person)
            self._cameras.enter(event.client, person)

    def _everyone(self) -> list[Vec3]:
        """Their eyes, in the scene's frame. The puzzle draws nobody."""
        drawn = () if self._board.shot else self._figures.positions.values()
        return [self._snapshot.base.local(eyes) for eyes in drawn]

    def _reveal(self, client: viser.ClientHandle, eyes: Vec3) -> None:
        newcomer = self._snapshot.base.local(eyes)
        if not shows(client.camera, newcomer):
            self._cameras.cut(client, "Room", [*self._everyone(), newcomer])

    def _see_as(self, id_: str, event: viser.SceneNodePointerEvent[Any]) -> None:
        self._directing.select(id_)
        self._cameras.enter(event.client, id_)
