"""People, and the rest of the view's scene, as RViz markers."""

from collections.abc import Iterator

from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from icu_gaze.core.geometry import Vec3
from icu_gaze.core.people import People, Person
from icu_gaze.head.model import Head
from icu_gaze.perception.overlay import colour, states, strokes
from icu_gaze.ros.runtime.messages import to_duration, to_message, to_time
from icu_gaze.web.drawing.markup import GAZE, Colour, colour_of
from icu_gaze.web.view.snapshot import Snapshot

LIFETIME = 1.0  # seconds, so that nobody lingers when the camera stops


def markers(people: People) -> MarkerArray:
    drawn = [Marker(action=Marker.DELETEALL)]
    for person in people.people:
        red, green, blue = colour(person)
        for index, marker in enumerate(_shapes(person)):
            marker.ns, marker.id, marker.lifetime = person.id, index, to_duration(LIFETIME)
            marker.color = ColorRGBA(r=red, g=green, b=blue, a=1.0 if person.visible else 0.3)
            drawn.append(marker)
    for marker in drawn:
        marker.header.stamp, marker.header.frame_id = to_time(people.stamp), people.frame
    return MarkerArray(markers=drawn)


def scene_markers(snapshot: Snapshot, head: Head) -> MarkerArray:
    """They have no stamp, so that RViz places them by the latest transform."""
    events = snapshot.events.value
    drawn = markers(
        People(0.0, events.frame if events else "", snapshot.everyone() if events else ())
    )
    for index, (space, (red, green, blue), marker) in enumerate(_scene(snapshot, head)):
        marker.ns, marker.id, marker.lifetime = space, index, to_duration(LIFETIME)
        marker.color = ColorRGBA(r=red / 255, g=green / 255, b=blue / 255, a=1.0)
        marker.header = drawn.markers[0].header
        drawn.markers.append(marker)
    return drawn


def _scene(snapshot: Snapshot, head: Head) -> Iterator[tuple[str, Colour, Marker]]:
    events, focus, puzzle = snapshot.events.value, snapshot.focus.value, snapshot.puzzle.value
    if events is None:
        return
    letters = {tile.id: tile.letter.upper() for tile in puzzle.tiles} if puzzle else {}
    for thing in events.objects:
        ink = colour_of(thing.id)
        yield "/objects", ink, _shape(Marker.CUBE, thing.position, Vec3(0.08, 0.08, 0.08))
        if name := letters.get(thing.id, thing.id):
            yield "/objects", ink, _label(name, thing.position + Vec3(z=0.1))
    if focus:
        gaze = head.gaze({**head.rest, **snapshot.joints})
        start = snapshot.base.apply(gaze.origin)
        end = snapshot.base.apply(gaze.origin + gaze.direction * start.distance(focus.position))
        yield "/gaze", GAZE, _lines([start, end], 0.006)
        yield "/focus", GAZE, _shape(Marker.SPHERE, focus.position, Vec3(0.05, 0.05, 0.05))
        yield "/focus", GAZE, _label(f"{focus.cause}\n{focus.shown[0]}", start + Vec3(z=0.35))


def _shapes(person: Person) -> Iterator[Marker]:
    yield _shape(Marker.SPHERE, person.position, Vec3(0.16, 0.16, 0.22))
    yield _label("\n".join([person.id, *states(person)]), person.position + Vec3(z=0.3))
    if ends := [end for stroke in strokes(person) for end in stroke]:
        yield _lines(ends, 0.02)


def _label(text: str, position: Vec3) -> Marker:
    label = _shape(Marker.TEXT_VIEW_FACING, position, Vec3(z=0.08))
    label.text = text
    return label


def _lines(ends: list[Vec3], width: float) -> Marker:
    lines = _shape(Marker.LINE_LIST, Vec3(), Vec3(width))
    lines.points = [to_message(end, "geometry_msgs/Point") for end in ends]
    return lines


def _shape(kind: int, position: Vec3, scale: Vec3) -> Marker:
    marker = Marker(type=kind, scale=to_message(scale, "geometry_msgs/Vector3"))
    marker.pose.position = to_message(position, "geometry_msgs/Point")
    return marker
