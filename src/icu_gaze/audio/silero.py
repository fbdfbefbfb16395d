"""Silero VAD, a network that tells speech from other sounds, on ONNX Runtime."""

import numpy as np
from numpy.typing import NDArray

from icu_gaze.config.weights import locate
from icu_gaze.core.errors import InputError

WEIGHTS = "silero_vad.onnx"
RATE, BLOCK = 16000, 512  # all that the network takes
OVERLAP = 64  # samples of the block before, which it expects in front


class Silero:
    """The network, and its memory of one stream of sound."""

    def __init__(self) -> None:
        path = locate(WEIGHTS)
        try:
            import onnxruntime
        except ImportError:
            raise InputError("ONNX Runtime is missing; run: pip install onnxruntime") from None
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # more would only spin
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._state = np.zeros((2, 1, 128), np.float32)
        self._window = np.zeros(OVERLAP, np.float32)

    def probability(self, block: NDArray[np.float32]) -> float:
        """That the next `BLOCK` samples are speech."""
        self._window = np.concatenate([self._window[-OVERLAP:], block])
        inputs = {"input": self._window[None], "state": self._state, "sr": np.array(RATE, np.int64)}
        output, self._state = self._session.run(None, inputs)
        return float(output[0, 0])
