"""A program that copies a microphone to its standard output, for `Microphone`.

Its first line is the rate and the number of channels, and 32-bit floats follow. Any other first
line says why there is no microphone.
"""

import sys

BLOCK = 0.02  # seconds
MOST_CHANNELS = 16  # a sound server claims 32 or more, whatever device is behind it


def capture(name: str, channels: int, wants_all: bool) -> None:
    try:
        import sounddevice
    except (ImportError, OSError) as error:
        print(f"{error}; install libportaudio2 and sounddevice")
        return
    # Only ALSA has a device by the name "default", and it may be for output alone.
    device = int(name) if name.isdecimal() else None if name in ("", "default") else name
    try:
        offered = sounddevice.query_devices(device, "input")["max_input_channels"]
        channels = offered if wants_all and channels < offered <= MOST_CHANNELS else channels
        stream = sounddevice.RawInputStream(device=device, channels=channels, latency=0.2)
        stream.start()
    except (sounddevice.PortAudioError, ValueError) as error:
        print(*str(error).split())
        return
    print(int(stream.samplerate), channels, flush=True)
    while True:
        sys.stdout.buffer.write(stream.read(round(BLOCK * stream.samplerate))[0])
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    capture(sys.argv[1], int(sys.argv[2]), sys.argv[3] == "True")
