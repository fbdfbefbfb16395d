"""One TensorFlow Lite network, run by LiteRT."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from ai_edge_litert import schema_py_generated as tflite
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from icu_gaze.core.errors import InputError
from icu_gaze.core.system.quiet import quietly
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.networks.pruning import pruned


class LiteRtNetwork:
    """The same as `mediapipe_network.Network`, without MediaPipe."""

    def __init__(self, path: Path, side: int, black: float, sizes: Sequence[int]) -> None:
        self._scale, self._black = np.float32((1 - black) / 255), np.float32(black)
        content = pruned(path, side, sizes, tflite)
        try:
            with quietly():
                self._interpreter = Interpreter(model_content=content, num_threads=1)
                self._interpreter.allocate_tensors()
                self._input = self._interpreter.get_input_details()[0]["index"]
                self._outputs = [each["index"] for each in self._interpreter.get_output_details()]
                self.run(np.zeros((side, side, 3), np.uint8))
        except (RuntimeError, ValueError):
            raise InputError(f"{path}: LiteRT cannot run this model") from None

    def run(self, picture: Pixels) -> None:
        tensor = self._interpreter.tensor(self._input)()[0]
        np.multiply(picture, self._scale, out=tensor)
        if self._black:
            tensor += self._black
        del tensor  # the interpreter refuses to run while a view of its memory is held
        self._interpreter.invoke()

    def output(self, index: int) -> NDArray[np.float64]:
        return np.asarray(self._interpreter.get_tensor(self._outputs[index]), np.float64).ravel()

    def rows(self, index: int, width: int) -> NDArray[np.float64]:
        return self.output(index).reshape(-1, width)
