import sys

from icu_gaze.cli.main import main

sys.exit(main())
