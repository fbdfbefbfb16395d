"""What transforms3d would cost in the operations on rotations that every tick repeats.

Run it as `python -m benchmarks.rotations`. The other conversions are the library's.
"""

from timeit import repeat

import numpy as np
from transforms3d import quaternions

from icu_gaze.core.geometry import Quat, Vec3

CALLS = 5000


def microseconds(call):
    return min(repeat(call, number=CALLS, repeat=5)) / CALLS * 1e6


def main():
    axis, point = Vec3(1.0, 2.0, 3.0).unit(), Vec3(0.3, -0.2, 1.0)
    turn = Quat.about(axis, 0.7)
    wxyz = np.array([turn.w, *turn[:3]])
    operations = {
        "axis and angle": (
            lambda: Quat.about(axis, 0.7),
            lambda: quaternions.axangle2quat(axis, 0.7, is_normalized=True),
        ),
        "product": (lambda: turn @ turn, lambda: quaternions.qmult(wxyz, wxyz)),
        "rotating a vector": (
            lambda: turn.rotate(point),
            lambda: quaternions.rotate_vector(point, wxyz),
        ),
    }
    for name, calls in operations.items():
        ours, theirs = map(microseconds, calls)
        print(f"{name}: ours {ours:.2f} µs; transforms3d takes {theirs / ours:.1f} times as long")


if __name__ == "__main__":
    main()
