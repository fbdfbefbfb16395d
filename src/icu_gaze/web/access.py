"""Who may see the page, and who may act through it."""

import errno
import os
import socket
import sys
import webbrowser
from collections.abc import Collection
from dataclasses import dataclass
from ipaddress import ip_address
from threading import Thread
from urllib.parse import urlsplit

from icu_gaze.config.params import RobotParams, integer, number, switch, text
from icu_gaze.core.errors import InputError

PORTS_TO_TRY = 100
LAST_PORT = 65535


def listen(host: str, port: int) -> socket.socket:
    """A socket on `port` or, if that is busy, on the next free one."""
    if not host:  # which the system would take to mean every address
        raise InputError("the view's host is empty: give 127.0.0.1, or 0.0.0.0 for every address")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    last = min(port + PORTS_TO_TRY - 1, LAST_PORT)
    for candidate in range(port, last + 1):
        try:
            return socket.create_server((host, candidate), family=family)
        except (OSError, TypeError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
                raise InputError(f"cannot serve on {host}, port {candidate}: {cause}") from None
    raise InputError(f"every port from {port} to {last} is busy on {host}")


def is_read_only(address: str, allow_control: bool) -> bool:
    """`address` is the one that was bound, so that a host's name cannot hide what it stands for."""
    return not (allow_control or ip_address(address).is_loopback)


def url(address: str, port: int) -> str:
    host = socket.gethostname() if ip_address(address).is_unspecified else address
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def open_in_browser(address: str) -> None:
    # Without a screen, Python would start a text browser in this terminal.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & {*os.environ}:
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def own_names(host: str, others: str) -> set[str]:
    machine = socket.gethostname()
    names = ("localhost", host, machine, f"{machine.partition('.')[0]}.local", *others.split())
    return {name.lower() for name in names}


def refusal(
    host: str, origin: str | None, names: Collection[str], origins: Collection[str] = ()
) -> str:
    """Why a request with these headers is turned away; empty if it is not.

    A site that points its own name at this machine has an Origin that matches, so the name must
    be one of ours too. Only programs other than browsers open a websocket without an Origin.
    """
    try:
        parts = urlsplit(f"//{host}")
        name, well_formed = parts.hostname or "", parts.netloc == host and parts.port != 0
    except ValueError:
        name, well_formed = "", False
    plain = well_formed and all(c.isalnum() or c in "[]:.-_" for c in host)
    if not (plain and (name in names or _is_address(name))):
        return "This is not a name of the view's. Use its address, or its parameter 'names'."
    own = (f"{scheme}://{host.lower()}" for scheme in ("http", "https"))
    if origin is not None and origin.lower() not in (*own, *origins):
        return "A page from another site may not connect."
    return ""


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


@dataclass(frozen=True)
class ViewNodeParams(RobotParams):
    """All parameters of the `view` node."""

    host: str = text("127.0.0.1", "The address to serve on; 0.0.0.0 is all.", read_only=True)
    port: int = integer(8080, 0, 65535, "If it is busy, the next; 0 for any.", read_only=True)
    allow_control: bool = switch(
        False, "Let the page act though it is served beyond this machine.", read_only=True
    )
    read_only: bool = switch(False, "Only show, even on this machine.", read_only=True)
    names: str = text("", "More names that it is reached by, with spaces between.", read_only=True)
    origins: str = text(
        "", "Sites whose pages may use the socket, such as http://localhost:3000.", read_only=True
    )
    open_browser: bool = switch(False, "Open the page, if there is a screen.", read_only=True)
    rate: float = number(30, 1, 60, "Hz", "How often the head is drawn.")


class Door:
    """The view's port, or the next free one, and who may come in by it."""

    def __init__(self, params: ViewNodeParams) -> None:
        self.listener = listen(params.host, params.port)
        address, self.port = self.listener.getsockname()[:2]
        self.url, self.names = url(address, self.port), own_names(params.host, params.names)
        self.read_only = params.read_only or is_read_only(address, params.allow_control)
