"""Reachy Mini, through its own SDK. A `Runner` loads this for the head `reachy_mini`."""

from types import SimpleNamespace
from typing import TYPE_CHECKING

from icu_gaze.core.errors import InputError

if TYPE_CHECKING:
    from icu_gaze import Head


def connect(head: "Head", daemon: object) -> SimpleNamespace:
    """`daemon` is a host with perhaps a port, a `ReachyMini` to borrow, or None for a local one."""
    try:
        import reachy_mini  # noqa: F401
    except (ImportError, ValueError) as error:  # the latter if GStreamer's bindings are missing
        cure = 'run pip install ".[reachy]" in a clone, as docs/reachy-mini.md says'
        raise InputError(f"Reachy Mini's SDK does not load ({error}): {cure}") from None
    from icu_gaze.integrations.reachy_mini.link import DaemonLink
    from icu_gaze.integrations.reachy_mini.media import Loudspeaker, Microphones, images

    link = DaemonLink(head, daemon)
    media = {"images": images(link), "ears": Microphones(link), "speaker": Loudspeaker(link)}
    return SimpleNamespace(servos=link, close=link.close, **media)
