"""The word puzzle's board in the scene, and the mouse on it."""

import math
from functools import partial
from html import escape
from itertools import combinations
from typing import Any

import viser

from icu_gaze.core.geometry import Vec3
from icu_gaze.experiments.puzzle.state import SEATS, Player, Pointer, PuzzleState, Tile
from icu_gaze.web.drawing.markup import BAD, TEAL, Colour, bar, block, css, line, row, shade, short
from icu_gaze.web.drawing.shapes import ball
from icu_gaze.web.view.cameras import Shot
from icu_gaze.web.view.command_gate import CommandGate
from icu_gaze.web.view.scene_nodes import Placed, add_frame, add_mesh, sight_line
from icu_gaze.web.view.snapshot import Snapshot

SIDES = ("Right", "Left")  # seat 0 is on the robot's left, and so on the players' right
SEAT_COLOURS: tuple[Colour, Colour] = (70, 130, 240), (190, 100, 220)
KINDS: dict[str, Colour] = {"box": (238, 205, 150), "shared": (120, 205, 190)}
DISTANCE = 4.0  # metres from the players' camera to the board
HOW = (
    "This page gives the answers away, so players have their own, whose address the launch prints. "
    "Click a letter to hold your hand over it, and read the face. Drag it to a socket."
)


class PuzzleBoard:
    """The drawn board, which takes the players' clicks."""

    def __init__(
        self, scene: viser.SceneApi, gui: viser.GuiApi, gate: CommandGate, snapshot: Snapshot
    ) -> None:
        self.shot: Shot | None = None
        """The players' view, while there is a game."""
        self._scene, self._gate, self._snapshot = scene, gate, snapshot
        self._root: Placed | None = None
        self._layout: list[tuple[str, Vec3]] = []
        self._letters: dict[str, viser.LabelHandle] = {}
        self._hands: list[tuple[Placed, viser.LabelHandle]] = []
        self._folder = gui.add_folder("The word puzzle", visible=False)
        with self._folder:
            self._status = gui.add_html("")
            self._side = gui.add_dropdown("Play on the", SIDES, disabled=gate.read_only)

    def show(self) -> None:
        state = self._snapshot.puzzle.value
        self._folder.visible = state is not None
        tiles = state.tiles if state else ()
        if (layout := [(tile.id, tile.position) for tile in tiles]) != self._layout:
            self._layout = layout
            self._build(tiles)
        if state is None or not tiles:
            return
        for tile in tiles:
            _write(self._letters[tile.id], tile.letter.upper())
        for (hand, held), player in zip(self._hands, state.players, strict=False):
            hand.handle.visible = player.pointer is not None
            _write(held, player.holding.upper())
            if player.pointer:
                hand.move(Vec3(tiles[0].position.x + 0.04, player.pointer.y, player.pointer.z))
        _write(self._banner, _ending(state))
        self._status.content = self._summary(state)

    def _build(self, tiles: tuple[Tile, ...]) -> None:
        scene = self._scene
        if self._root:
            self._root.handle.remove()
        self._root, self.shot, self._letters, self._hands = None, None, {}, []
        if not tiles:
            return
        self._root = add_frame(scene, "/board")
        gaps = (a.position.distance(b.position) for a, b in combinations(tiles, 2))
        size = 0.8 * min(gaps, default=0.2)
        label = partial(scene.add_label, font_screen_scale=1.7, anchor="center-center")
        for index, tile in enumerate(tiles):
            colour = KINDS.get(tile.kind) or shade(SEAT_COLOURS[tile.seat % 2], 0.5, 127)
            name = f"/board/{index}"
            box = scene.add_box(name, colour, (0.02, size, size), position=tile.position)
            self._letters[tile.id] = label(f"{name}/letter", "")
            box.on_click(self._gate.later(partial(self._hover, tile)))
            box.on_drag(self._gate.later(partial(self._carry, tile)))
        for seat in SEATS:
            hand = add_frame(scene, name := f"/board/hand{seat}")
            add_mesh(
                scene,
                f"{name}/ball",
                ball(0.25 * size),
                SEAT_COLOURS[seat],
                position=(0, 0, -0.4 * size),
            )
            self._hands.append((hand, label(f"{name}/letter", "")))
        above = Vec3(tiles[0].position.x, 0, max(tile.position.z for tile in tiles) + 1.2 * size)
        self._banner = label("/board/banner", "", position=above)
        self.shot = players_view(tiles)

    def _summary(self, state: PuzzleState) -> str:
        full = self._snapshot.setting("puzzle", "air")
        share = state.air / full if isinstance(full, float) else 1
        return block(
            line(HOW if state.scene == "puzzle" else f"Training in {state.scene}. Drag to grab."),
            row(
                f"<b>{escape(_ending(state))}</b>" if state.outcome else "Air", f"{state.air:.0f} s"
            ),
            bar((share, css(TEAL) if share > 0.2 else BAD)),
            *(_player(seat, player) for seat, player in zip(SEATS, state.players, strict=False)),
        )

    def _point(self, point: Vec3, pressed: bool) -> None:
        if point.is_finite():
            self._gate.send(Pointer(int(self._side.value == SIDES[1]), point.y, point.z, pressed))

    def _hover(self, tile: Tile, event: viser.SceneNodePointerEvent[Any]) -> None:
        self._point(tile.position, False)

    def _carry(self, tile: Tile, event: viser.SceneNodeDragEvent[Any]) -> None:
        camera, direction = sight_line(event)
        point = tile.position
        if event.phase != "start" and abs(direction.x) > 1e-3:
            point = camera + direction * ((tile.position.x - camera.x) / direction.x)
        self._point(point, event.phase != "end")


def players_view(tiles: tuple[Tile, ...]) -> Shot:
    xs, ys, zs = zip(*(tile.position for tile in tiles), strict=True)
    x, half_width, low, high = xs[0], max(map(abs, ys)) + 0.16, min(zs), max(zs)
    high = max(high, low + 0.5)  # a training has one row, below the face
    middle, half_height = Vec3(x, 0, (low + high) / 2), (high - low) / 2 + 0.35
    fov = math.degrees(2 * math.atan(half_height / DISTANCE))
    return Shot(middle + Vec3(DISTANCE, 0, 0.45), middle, fov, aspect=half_width / half_height)


def _write(label: viser.LabelHandle, text: str) -> None:
    label.text, label.visible = text, bool(text)  # an empty one would still show its backing


def _player(seat: int, player: Player) -> str:
    dot = f'<span style="color:{css(SEAT_COLOURS[seat])}">●</span>'
    return row(
        f"{dot} {SIDES[seat]}: {escape(short(player.user))}", f"treasures: {player.treasures}"
    )


def _ending(state: PuzzleState) -> str:
    if state.outcome != "solved":
        return {"out_of_air": "Out of air", "guessed": "Guessed", "": ""}[state.outcome]
    return "Solved!" if state.winner not in SEATS else f"Solved! {SIDES[state.winner or 0]} wins"
