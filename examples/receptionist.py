"""A receptionist: it hears a question, asks a chat server, and speaks the answer.

pip install '.[receptionist]'
python examples/receptionist.py --voice en_US-ljspeech-medium.onnx --chat URL --model NAME
"""

import argparse
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import av
import numpy as np

from icu_gaze import Robot

ROLE = "You are a friendly robot at a reception desk. Answer in one or two short sentences."
GREETING, PARDON = "Hello! How can I help?", "Sorry, I did not catch that."
RATE, PAUSE, LONGEST = 16000, 0.6, 30  # Hz; seconds of silence that end a question; and its most
PATIENCE = 20  # seconds for the chat server to answer
History = list[dict[str, str]]


def microphone(robot: Robot, visitor: str) -> Iterator[np.ndarray]:
    """Each thing that is said to the robot, until the visitor leaves."""
    import sounddevice

    while visitor in robot.engaged():
        chunks, said = [], None
        with sounddevice.InputStream(RATE, channels=1) as stream:
            began = robot.time()
            while visitor in robot.engaged() and not (said and robot.time() - said.end > PAUSE):
                chunks = [*chunks[-10 * LONGEST if said else -10 :], stream.read(RATE // 10)[0]]
                latest = robot.who_spoke(max(began, robot.time() - PAUSE))
                said = latest if latest and latest.to_robot >= 0.5 else said
        if said:
            yield np.vstack(chunks)[:, 0]


def recorded(wav: Path) -> Iterator[np.ndarray]:
    with av.open(str(wav)) as file:  # Whisper's own reader fails with PyAV 19
        parts = map(av.AudioResampler("flt", "mono", RATE).resample, file.decode(audio=0))
        yield np.hstack([frame.to_ndarray()[0] for part in parts for frame in part])


def whisper(name: str) -> Callable[[np.ndarray], str]:
    from faster_whisper import WhisperModel

    model = WhisperModel(name, compute_type="int8")
    return lambda sound: "".join(part.text for part in model.transcribe(sound)[0]).strip()


def chat(url: str, model: str) -> Callable[[History], str]:
    from openai import OpenAI

    key = os.environ.get("OPENAI_API_KEY", "none")
    ask = OpenAI(base_url=url, api_key=key, timeout=PATIENCE, max_retries=1).chat.completions.create
    return lambda said: ask(model=model, messages=said, max_tokens=60).choices[0].message.content


def piper(path: str) -> Callable[[str], tuple[Iterator[bytes], int]]:
    from piper import PiperVoice

    voice = PiperVoice.load(path)
    rate = voice.config.sample_rate
    return lambda text: ((part.audio_int16_bytes for part in voice.synthesize(text)), rate)


def converse(
    robot: Robot,
    questions: Iterable[np.ndarray],
    hear: Callable[[np.ndarray], str],
    answer: Callable[[History], str],
    say: Callable[[str], None],
) -> None:
    history = [{"role": "system", "content": ROLE}]
    robot.feel("happy")
    say(GREETING)
    for question in questions:
        robot.set_state("thinking")
        if not (text := hear(question)):
            robot.feel("confused")
            say(PARDON)
            continue
        history[0]["content"] = f"{ROLE} {robot.describe()}"
        history.append({"role": "user", "content": text})
        history.append({"role": "assistant", "content": answer(history) or PARDON})
        print(f"visitor: {text}\nrobot: {history[-1]['content']}", flush=True)
        say(history[-1]["content"])
    robot.set_state("idle")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--voice", required=True, help="a Piper voice's .onnx file")
    parser.add_argument("--chat", required=True, help="an OpenAI-compatible server, ending in /v1")
    parser.add_argument("--model", required=True, help="that server's name for the model")
    parser.add_argument("--whisper", default="base", help="a faster-whisper model's name or folder")
    parser.add_argument("--question", type=Path, help="a WAV file, in place of the microphone")
    parser.add_argument("--mute", action="store_true", help="move the mouth, but play no sound")
    args = parser.parse_args()
    with Robot() as robot:
        speak = piper(args.voice)
        models = whisper(args.whisper), chat(args.chat, args.model)
        while visitor := robot.wait_for_engagement():
            robot.set_state("listening", partner=visitor)
            asked = recorded(args.question) if args.question else microphone(robot, visitor)
            converse(robot, asked, *models, lambda s: robot.say(*speak(s), play=not args.mute))
            if args.question:
                break
