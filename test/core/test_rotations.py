"""Conversions between quaternions, matrices and Euler angles, in ROS's conventions."""

import math
from random import Random

import pytest

from icu_gaze.core.geometry import OPTICAL, X_AXIS, Y_AXIS, Z_AXIS, Quat, Vec3


def test_euler_angles_turn_about_the_fixed_axes_in_turn():
    turn = Quat.about(Z_AXIS, 0.3) @ Quat.about(Y_AXIS, 0.2) @ Quat.about(X_AXIS, 0.1)
    assert Quat.from_rpy(0.1, 0.2, 0.3) == pytest.approx(turn)
    assert OPTICAL.orientation.rpy() == pytest.approx((-math.pi / 2, 0, -math.pi / 2))


def test_a_matrix_turns_a_vector_as_its_quaternion_does():
    turn, vector = Quat.from_rpy(0.4, -1.0, 2.0), Vec3(1.0, 2.0, 3.0)
    assert turn.matrix() @ vector == pytest.approx(turn.rotate(vector))
    assert Quat.from_matrix(turn.matrix()) == pytest.approx(turn)


@pytest.mark.parametrize("short_of_vertical", [0, 1e-15, 1e-12, 1e-7, 1])
def test_euler_angles_give_the_rotation_back_even_in_gimbal_lock(short_of_vertical):
    random, pitch = Random(0), math.pi / 2 - short_of_vertical
    for sign in (1, -1) * 100:
        turn = Quat.from_rpy(random.uniform(-3, 3), sign * pitch, random.uniform(-3, 3))
        assert turn.angle_to(Quat.from_rpy(*turn.rpy())) < 1e-6
