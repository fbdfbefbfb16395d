"""What the gate adds to a turn. Run it in an environment with Pipecat or LiveKit Agents."""

import asyncio
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from unittest.mock import patch

from icu_gaze.integrations.voice_agent import VoiceAgent

ROOT = Path(__file__).parents[1]
TURNS = 5


def asked_at(framework):
    """When the model is asked, in seconds of the recording."""
    from integrations.visit import visit

    with visit(ROOT.parent / "shared" / "data", until=7) as seen:
        prompts, _ = asyncio.run(framework.converse(seen, answer_seconds=0.5))
    return prompts[0][0]


def main():
    sys.path.append(str(ROOT / "test"))
    print("| Framework | Without the gate | With it | Held until the lips are seen |")
    print("|---" * 4 + "|")
    for name in filter(find_spec, ("pipecat", "livekit")):
        framework, times = import_module(f"integrations.test_{name}"), [[], [], []]
        for _ in range(TURNS):
            with patch.object(VoiceAgent, "admit", lambda _, chunk: [chunk]):
                times[0].append(asked_at(framework))
            times[1].append(asked_at(framework))
            with patch.object(VoiceAgent, "_would_be_ours", lambda _: False):
                times[2].append(asked_at(framework))
        plain, *gated = map(median, times)
        added = " | ".join(f"{1000 * (each - plain):+.0f} ms" for each in gated)
        print(f"| {name} | asked at {plain:.2f} s | {added} |")


if __name__ == "__main__":
    main()
