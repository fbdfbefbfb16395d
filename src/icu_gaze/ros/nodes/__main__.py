"""`python -m icu_gaze.ros.nodes NAME [--ros-args ...]` runs one node."""

import signal
import sys
from importlib import import_module

signal.signal(signal.SIGINT, signal.SIG_DFL)  # no traceback for a Ctrl-C during the imports
sys.exit(import_module(f"icu_gaze.ros.nodes.{sys.argv.pop(1)}").main())
