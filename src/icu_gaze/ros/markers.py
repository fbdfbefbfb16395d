"""People as RViz markers."""

from collections.abc import Iterator

from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from icu_gaze.core.geometry import Vec3
from icu_gaze.core.people import People, Person
from icu_gaze.perception.overlay import colour, states, strokes
from icu_gaze.ros.messages import to_duration, to_message, to_time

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


def _shapes(person: Person) -> Iterator[Marker]:
    yield _shape(Marker.SPHERE, person.position, Vec3(0.16, 0.16, 0.22))
    label = _shape(Marker.TEXT_VIEW_FACING, person.position + Vec3(0, 0, 0.3), Vec3(0, 0, 0.08))
    label.text = "\n".join([person.id, *states(person)])
    yield label
    if ends := [end for stroke in strokes(person) for end in stroke]:
        lines = _shape(Marker.LINE_LIST, Vec3(), Vec3(0.02, 0, 0))
        lines.points = [to_message(end, "geometry_msgs/Point") for end in ends]
        yield lines


def _shape(kind: int, position: Vec3, scale: Vec3) -> Marker:
    marker = Marker(type=kind, scale=to_message(scale, "geometry_msgs/Vector3"))
    marker.pose.position = to_message(position, "geometry_msgs/Point")
    return marker
