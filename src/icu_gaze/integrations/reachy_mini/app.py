"""The app in Reachy Mini's dashboard, which runs this module and stops it with SIGINT."""

import logging
from contextlib import suppress
from threading import Event
from typing import Any

from reachy_mini import ReachyMiniApp

PERIOD = 0.1  # seconds between looks at whether the run has failed


class IcuHead(ReachyMiniApp):  # type: ignore[misc]
    """Looks at whoever matters most among several people."""

    def run(self, reachy_mini: Any, stop_event: Event) -> None:
        from icu_gaze import Runner  # the daemon imports this module, and stalls meanwhile

        with Runner(head="reachy_mini", daemon=reachy_mini) as robot:
            while not (stop_event.wait(PERIOD) or robot.is_closed):
                continue


if __name__ == "__main__":
    logging.basicConfig(format="icu: %(message)s")
    with suppress(KeyboardInterrupt):
        IcuHead().wrapped_run()
