"""Cuts a TensorFlow Lite network down to the outputs that are used."""

from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

import flatbuffers
import numpy as np

from icu_gaze.core.errors import InputError


def pruned(path: Path, side: int, sizes: Sequence[int], tflite: ModuleType) -> bytes:
    """The model with only the wanted outputs, and the operators that lead to them.

    Nearly half of the pose model's work goes into a segmentation mask and a heat map.
    `tflite` is the file format's schema, of which each runtime has a copy.
    """
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    try:
        model = tflite.ModelT.InitFromObj(tflite.Model.GetRootAsModel(content, 0))
        graph = model.subgraphs[0]
        by_size = {int(np.prod(graph.tensors[output].shape)): output for output in graph.outputs}
        shape = graph.tensors[graph.inputs[0]].shape.tolist()
        graph.outputs = [by_size[size] for size in sizes]
    except Exception:  # the parser trusts its input, and so may raise anything
        raise InputError(f"{path}: not the TensorFlow Lite model that its name says") from None
    if shape != [1, side, side, 3]:
        raise InputError(f"{path}: takes an input of shape {shape}, not pictures of {side} pixels")
    needed, operators = set(graph.outputs), []
    for operator in reversed(graph.operators):
        if needed.intersection(operator.outputs):
            needed.update(operator.inputs)
            operators.append(operator)
    if len(operators) == len(graph.operators) and list(by_size) == list(sizes):
        return content
    graph.operators = operators[::-1]
    builder = flatbuffers.Builder(len(content))
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())
