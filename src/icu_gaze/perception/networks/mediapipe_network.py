"""One TensorFlow Lite network, run by MediaPipe with no pipeline around it."""

import json
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import mediapipe as mp
import numpy as np
from mediapipe.tasks.metadata import schema_py_generated as tflite
from numpy.typing import NDArray

from icu_gaze.core.errors import InputError
from icu_gaze.core.system.quiet import quietly
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.networks.pruning import pruned

_GRAPH = """
input_stream: "picture"
executor { type: "ApplicationThreadExecutor" }
node {
  calculator: "TensorConverterCalculator" input_stream: "IMAGE:picture" output_stream: "TENSORS:in"
  options { [mediapipe.TensorConverterCalculatorOptions.ext] {
    output_tensor_float_range { min: %(black)f max: 1 }
  } }
}
node {
  calculator: "InferenceCalculator" input_stream: "TENSORS:in" output_stream: "TENSORS:out"
  options { [mediapipe.InferenceCalculatorOptions.ext] {
    model_path: %(path)s delegate { xnnpack { num_threads: 1 } }
  } }
}
node {
  calculator: "SplitTensorVectorCalculator" input_stream: "out" %(streams)s
  options { [mediapipe.SplitVectorCalculatorOptions.ext] { %(ranges)s } }
}
"""
_TO_FLOATS = """
node {
  calculator: "TensorsToFloatsCalculator"
  input_stream: "TENSORS:tensor%(index)d" output_stream: "FLOATS:floats%(index)d"
}
"""


class Network:
    """One loaded TensorFlow Lite file."""

    def __init__(self, path: Path, side: int, black: float, sizes: Sequence[int]) -> None:
        """Load a network that takes square pictures, scaled from `black` to 1.

        Only the outputs with the given `sizes` are computed, and they come in that order.
        """
        self._packets: dict[str, Any] = {}
        self._runs = count()
        with NamedTemporaryFile(suffix=".tflite") as file, quietly():
            file.write(pruned(path, side, sizes, tflite))
            file.flush()
            self._graph = mp.CalculatorGraph(graph_config=_config(file.name, black, sizes))
            for index in range(len(sizes)):
                self._graph.observe_output_stream(f"floats{index}", self._packets.__setitem__)
            try:
                self._graph.start_run()
                self.run(
                    np.zeros((side, side, 3), np.uint8)
                )  # loads the file, and does the talking
            except RuntimeError:
                raise InputError(f"{path}: MediaPipe cannot run this model") from None

    def run(self, picture: Pixels) -> None:
        packet = mp.packet_creator.create_image_frame(
            picture, image_format=mp.ImageFormat.SRGB, copy=True
        )
        self._graph.add_packet_to_input_stream("picture", packet.at(next(self._runs)))
        self._graph.wait_until_idle()

    def output(self, index: int) -> list[float]:
        """Of the last run. Fetching a large one takes a good part of the time of running."""
        floats: list[float] = mp.packet_getter.get_float_list(self._packets[f"floats{index}"])
        return floats

    def rows(self, index: int, width: int) -> NDArray[np.float64]:
        return np.array(self.output(index)).reshape(-1, width)


def _config(path: str, black: float, sizes: Sequence[int]) -> str:
    indices = range(len(sizes))
    return _GRAPH % {
        "path": json.dumps(path),
        "black": black,
        "streams": " ".join(f'output_stream: "tensor{i}"' for i in indices),
        "ranges": " ".join(f"ranges {{ begin: {i} end: {i + 1} }}" for i in indices),
    } + "".join(_TO_FLOATS % {"index": i} for i in indices)
