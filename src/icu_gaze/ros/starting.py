"""What comes before a node's imports, which may be the very thing that fails."""

import os
import sys
import time
from importlib import import_module

from icu_gaze.ros.catalog import BAD_INPUT, COMPLAINT
from icu_gaze.ros.memory import own_memory


def start(node: str) -> int:
    # Our matrices are tiny, and further threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if pause := own_memory().note_start(time.monotonic()):
        print(f"it keeps ending, so it waits {pause:g} s before the next try", flush=True)
        time.sleep(pause)
    try:
        module = import_module(f"icu_gaze.ros.nodes.{node}")
    except ModuleNotFoundError as error:
        cure = "docs/installing.md says what a workspace needs"
        print(f"{COMPLAINT}{sys.executable} lacks '{error.name}'; {cure}", file=sys.stderr)
        return BAD_INPUT
    return int(module.main())
