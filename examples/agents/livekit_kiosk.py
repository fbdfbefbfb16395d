"""A LiveKit kiosk with a face on the screen. It answers only those who speak to it.

pip install ".[livekit]" "livekit-agents[openai]"
OPENAI_API_KEY=... python examples/agents/livekit_kiosk.py console
"""

import asyncio

from livekit.agents import Agent, AgentServer, AgentSession, cli

from icu_gaze import Runner
from icu_gaze.integrations import livekit as face

ROLE = "You are a friendly robot at a reception desk. Answer in one or two short sentences."


async def kiosk(robot, session, **room):
    await session.start(Agent(instructions=ROLE, tools=face.tools(robot)), **room)
    face.attach(session, robot)


async def main(job):
    from livekit.plugins import openai

    robot = await asyncio.to_thread(Runner, head="screen")
    job.add_shutdown_callback(lambda: robot.aio.close())
    print(f"The face is at {robot.screen.url}")
    session = AgentSession(stt=openai.STT(), llm=openai.LLM(), tts=openai.TTS())
    await kiosk(robot, session, room=job.room)


if __name__ == "__main__":
    server = AgentServer()
    server.rtc_session(main)
    cli.run_app(server)
