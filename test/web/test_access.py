"""Who reaches the page. The servers here are the tests' own, on 127.0.0.1."""

import socket
from contextlib import closing
from http.client import HTTPConnection
from unittest.mock import patch

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from icu_gaze.core.errors import InputError
from icu_gaze.web import access
from icu_gaze.web.view.server import Server


@pytest.fixture(scope="module")
def served():
    listener = access.listen("127.0.0.1", 0)
    port = listener.getsockname()[1]
    server = Server(listener, {"localhost"})
    yield server, port
    server.stop()


def get(port, path="/", **headers):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        response.read()
        return response


@pytest.mark.parametrize(
    ("host", "origin", "admitted"),
    [
        ("127.0.0.1:8080", "http://127.0.0.1:8080", True),
        ("[::1]:8080", "http://[::1]:8080", True),
        ("LocalHost:9000", "http://localhost:9000", True),  # through ssh -L
        ("robot.example", "https://robot.example", True),  # through a proxy
        ("localhost:8080", None, True),
        ("localhost:8080", "http://other.example", False),
        ("localhost:8080", "http://localhost:3000", False),
        ("localhost:8080", "null", False),
        ("localhost:8080", "", False),
        ("other.example:8080", "http://other.example:8080", False),  # a name that was pointed here
        ("127.0.0.1.other.example", None, False),
        ("other.example@localhost", None, False),
        ("localhost:80; script-src *", None, False),
        ("", None, False),
    ],
)
def test_only_our_own_page_under_our_own_name_is_admitted(host, origin, admitted):
    names = access.own_names("127.0.0.1", "Robot.example")
    assert (access.refusal(host, origin, names) == "") is admitted


@pytest.mark.parametrize(
    ("address", "allowed", "read_only"),
    [
        ("127.0.0.1", False, False),
        ("::1", False, False),
        ("0.0.0.0", False, True),
        ("::", False, True),
        ("192.0.2.7", False, True),
        ("0.0.0.0", True, False),
    ],
)
def test_beyond_this_machine_it_is_read_only_unless_allowed(address, allowed, read_only):
    assert access.is_read_only(address, allowed) is read_only


def test_a_busy_port_gives_way_to_a_later_one(served):
    with access.listen("127.0.0.1", served[1]) as listener:
        assert listener.getsockname()[1] > served[1]


def test_an_empty_host_does_not_mean_every_address():
    with pytest.raises(InputError, match="host is empty"):
        access.listen("", 0)


@pytest.mark.parametrize(
    ("name", "origin"), [("127.0.0.1", "other.example"), ("other.example", "other.example")]
)
def test_another_sites_websocket_is_turned_away(served, name, origin):
    port = served[1]
    with (
        socket.create_connection(("127.0.0.1", port)) as line,
        pytest.raises(InvalidStatus, match="403"),
    ):
        connect(f"ws://{name}:{port}", sock=line, origin=f"http://{origin}:{port}")


def test_the_page_cannot_be_framed_or_linked_to_another_server(served):
    port = served[1]
    assert "frame-ancestors 'none'" in get(port).headers["Content-Security-Policy"]
    assert get(port, Host="other.example").status == 403
    linked = get(port, f"/?websocket=ws://127.0.0.1:{port}")
    assert (linked.status, linked.headers["Location"]) == (302, "/")


def test_asking_to_share_opens_no_tunnel(served):
    with patch("viser._viser.ViserTunnel", side_effect=AssertionError("a tunnel")):
        assert served[0].request_share_url() is None
