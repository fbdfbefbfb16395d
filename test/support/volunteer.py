"""A simulated participant with a mouse, who knows the board and where Bit looks with what face."""

from icu_gaze.experiments.puzzle.state import Pointer

PATIENCE = 8  # seconds


def volunteer(now):
    """Yields a pointer or None in each step. `now()` gives the puzzle's state and the focus."""

    def tiles(kind):
        return {tile.id: tile for tile in now()[0].tiles if tile.kind == kind}

    def point(tile, pressed):
        yield Pointer(0, tile.position.y, tile.position.z, pressed)
        yield None

    def drop():
        yield Pointer(0, 9.0, 9.0, False)

    def looked_at(among, cause):
        end = now()[0].stamp + PATIENCE
        while now()[0].stamp < end:
            if now()[1].target in among and now()[1].cause == cause:
                return among[now()[1].target]
            yield None
        return None

    scene, turn = now()[0].scene, 0
    while not now()[0].outcome:
        boxes, turn = tiles("box"), turn + 1
        box = [*boxes.values()][turn % len(boxes)]
        if scene == "emotion":
            yield from point(box, False)
            yield from looked_at({box.id: box}, "reach")
            if now()[1].expression != "positive":
                continue
        elif scene != "intention":
            cause = "showing" if scene == "gaze" else "self_initiative"
            box = (yield from looked_at(boxes, cause)) or box
        yield from point(box, True)
        empty = {id_: tile for id_, tile in tiles("shared").items() if not tile.letter}
        socket = (yield from looked_at(empty, "self_initiative")) if empty else None
        yield from point(socket, False) if socket else drop()
