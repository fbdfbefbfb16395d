"""A Pipecat kiosk with a face on the screen. It answers only those who speak to it.

pip install ".[pipecat]" "pipecat-ai[local,openai]"
OPENAI_API_KEY=... python examples/agents/pipecat_kiosk.py
"""

import asyncio

from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.workers.runner import WorkerRunner

from icu_gaze import Runner
from icu_gaze.integrations.pipecat import Face

ROLE = "You are a friendly robot at a reception desk. Answer in one or two short sentences."


def kiosk(robot, transport, stt, llm, tts, **turns):
    context = LLMContext([{"role": "system", "content": ROLE}])
    listening = LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer(), **turns)
    user, assistant = LLMContextAggregatorPair(context, user_params=listening)
    face = Face(robot, context)
    hears, speaks = (transport.input(), face.input()), (transport.output(), face.output())
    return PipelineWorker(Pipeline([*hears, stt, user, llm, tts, *speaks, assistant]))


async def main():
    from pipecat.services.openai import llm, stt, tts
    from pipecat.transports.local.audio import LocalAudioTransport, LocalAudioTransportParams

    sound = LocalAudioTransportParams(audio_in_enabled=True, audio_out_enabled=True)
    services = stt.OpenAISTTService(), llm.OpenAILLMService(), tts.OpenAITTSService()
    with Runner(head="screen") as robot:
        print(f"The face is at {robot.screen.url}")
        runner = WorkerRunner()
        await runner.add_workers(kiosk(robot, LocalAudioTransport(sound), *services))
        await runner.run()


if __name__ == "__main__":
    asyncio.run(main())
