"""A receptionist: it hears a question, asks a chat server, and speaks the answer.

pip install '.[receptionist]'
python examples/receptionist.py --voice en_US-ljspeech-medium.onnx --chat URL --model NAME
"""

import argparse
import os
import tempfile
import time
import wave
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
    """Each thing that the visitor says to the robot, until they leave."""
    import sounddevice

    while visitor in robot.engaged():
        chunks, spoke = [], None
        with sounddevice.InputStream(RATE, channels=1) as stream:
            while visitor in robot.engaged() and len(chunks) < 10 * LONGEST:
                chunks.append(stream.read(RATE // 10)[0][:, 0])
                if visitor in robot.addressing():
                    spoke = time.monotonic()
                elif spoke is None:
                    del chunks[:-10]  # the head notices speech a moment after it begins
                elif time.monotonic() - spoke > PAUSE:
                    break
        if spoke:
            yield np.hstack(chunks)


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


def piper(path: str, file: Path) -> Callable[[str], Path]:
    from piper import PiperVoice

    voice = PiperVoice.load(path)

    def speak(text: str) -> Path:
        with wave.open(str(file), "wb") as out:
            voice.synthesize_wav(text, out)
        return file

    return speak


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
    with tempfile.TemporaryDirectory() as folder, Robot() as robot:
        speak = piper(args.voice, Path(folder, "answer.wav"))
        models = whisper(args.whisper), chat(args.chat, args.model)
        while visitor := robot.wait_for_engagement():
            robot.set_state("listening", partner=visitor)
            asked = recorded(args.question) if args.question else microphone(robot, visitor)
            converse(robot, asked, *models, lambda text: robot.say(speak(text), play=not args.mute))
            if args.question:
                break
