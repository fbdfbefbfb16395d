"""Credentials stay out of all that is shown or kept, and the controls stay on this computer."""

import os
from contextlib import suppress

import pytest

from icu_gaze import Robot
from icu_gaze.cli.main import main
from icu_gaze.core.errors import InputError, not_among, shown
from icu_gaze.core.privacy import keep_ros_local, redacted

RANGE, ONLY = "ROS_AUTOMATIC_DISCOVERY_RANGE", "ROS_LOCALHOST_ONLY"


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("rtsp://ann:s@c/r:t@camera:554/main", "rtsp://***@camera:554/main"),
        ("rtsp://ann:two words@camera", "rtsp://***@camera"),
        ("rtsp://ann:12/34@camera", "rtsp://***@camera"),
        ("https://t0ken@camera/live", "https://***@camera/live"),
        ("rtsp:/ann:secret@camera: no such bag", "rtsp:/***@camera: no such bag"),
        ("http://camera/video?user=ann&pwd=secret&n=1", "http://camera/video?user=ann&pwd=***&n=1"),
        ("not 'http://c/?X-Amz-Signature=f00': why", "not 'http://c/?X-Amz-Signature=***': why"),
        (
            "srt://c:9?passphrase=a&auth=b&api_key=c",
            "srt://c:9?passphrase=***&auth=***&api_key=***",
        ),
    ],
)
def test_credentials_are_hidden_in_any_text(text, hidden):
    assert redacted(text) == redacted(hidden) == hidden
    assert redacted({"a": [text, 1]}) == {"a": [hidden, 1]}


@pytest.mark.parametrize(
    "text",
    [
        "http://camera:81/video",
        "key=value.mp4",
        "C:/Users/ann@lab/key=1.mp4",
        "package://head/meshes/eye@2x.stl",
        "open http://127.0.0.1:8080 after ssh ann@robot",
    ],
)
def test_other_text_is_left_as_it_is(text):
    assert redacted(text) == text


def test_an_error_that_shortens_a_url_shows_no_part_of_its_password():
    url = f"rtsp://ann:{'hunter2' * 40}@door/{'x' * 300}"
    for message in (InputError(url), shown(url), not_among("camera", url, ["a"])):
        assert "hunter" not in str(message)


@pytest.mark.parametrize(
    "command",
    ["replay {} --out run", "simulate {} --out run", "report {} --out a.html", "repair bag {}"],
)
def test_a_url_in_the_wrong_place_is_refused_without_its_password(capsys, command):
    with suppress(SystemExit):
        main(command.format("rtsp://ann:hunter2@127.0.0.1/main").split())
    assert "***@127.0.0.1" in (said := capsys.readouterr().err)
    assert "hunter2" not in said


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, ("LOCALHOST", None)),
        ({"ROS_DISTRO": "humble"}, ("LOCALHOST", "1")),
        ({"ROS_DISTRO": "humble", ONLY: "0"}, ("LOCALHOST", "0")),
        ({"ROS_DISTRO": "jazzy", RANGE: "SUBNET"}, ("SUBNET", None)),
    ],
)
def test_discovery_stays_on_this_computer_unless_it_is_set(monkeypatch, before, after):
    monkeypatch.setattr(os, "environ", dict(before))
    keep_ros_local()
    assert (os.environ[RANGE], os.environ.get(ONLY)) == after


def test_a_scripts_robot_keeps_discovery_local_before_it_joins_ros(monkeypatch):
    def init(**_):
        raise LookupError(os.environ.get(RANGE))

    monkeypatch.setattr(pytest.importorskip("rclpy"), "init", init)
    monkeypatch.delenv(RANGE)
    with pytest.raises(LookupError, match="LOCALHOST"):
        Robot()
