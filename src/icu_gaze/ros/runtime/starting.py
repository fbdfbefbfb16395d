"""What comes before a node's imports, which may be the very thing that fails."""

import os
import sys
import time
from pkgutil import resolve_name
from typing import Any

from icu_gaze.ros.runtime.launch_protocol import BAD_INPUT, COMPLAINT
from icu_gaze.ros.runtime.memory import own_memory


def start(node: str) -> int:
    # Our matrices are tiny, and further threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if pause := own_memory().note_start(time.monotonic()):
        print(f"it keeps ending, so it waits {pause:g} s before the next try", flush=True)
        time.sleep(pause)
    try:
        from icu_gaze.ros.runtime.process import run

        make_node = node_class(node)
    except ModuleNotFoundError as error:
        cure = "docs/installing.md says what a workspace needs"
        print(f"{COMPLAINT}{sys.executable} lacks '{error.name}'; {cure}", file=sys.stderr)
        return BAD_INPUT
    return run(make_node)


def node_class(node: str) -> Any:
    """`servo_driver` is `ServoDriverNode`, in the module of its name."""
    return resolve_name(f"icu_gaze.ros.nodes.{node}:{node.title().replace('_', '')}Node")
