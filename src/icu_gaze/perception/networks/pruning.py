"""Cuts a TensorFlow Lite network down to the outputs that are used."""

from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

import numpy as np

from icu_gaze.core.errors import InputError

OUTPUTS, OPERATORS = 8, 10  # where the schema lists these fields of a subgraph


def pruned(path: Path, side: int, sizes: Sequence[int], tflite: ModuleType) -> bytes:
    """The model with only the wanted outputs, and the operators that lead to them.

    Nearly half of the pose model's work goes into a segmentation mask and a heat map.
    `tflite` is the file format's schema, of which each runtime has a copy. Both lists only
    shrink, so they are rewritten in place, which is far quicker than building the file anew.
    """
    try:
        content = bytearray(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    try:
        graph = tflite.Model.GetRootAsModel(content, 0).Subgraphs(0)
        own = [(graph.Tensors(i).ShapeAsNumpy().prod(), i) for i in graph.OutputsAsNumpy().tolist()]
        by_size = dict(reversed(own))  # of two outputs of one size, the first
        shape = graph.Tensors(graph.Inputs(0)).ShapeAsNumpy().tolist()
        outputs = [by_size[size] for size in sizes]
        is_whole = [index for _, index in own] == outputs
        needed, kept = set(outputs), list[int]()
        for index in () if is_whole else reversed(range(graph.OperatorsLength())):
            operator = graph.Operators(index)
            if needed.intersection(operator.OutputsAsNumpy().tolist()):
                needed.update(operator.InputsAsNumpy().tolist())
                kept.insert(0, index)
    except Exception:  # the parser trusts its input, and so may raise anything
        raise InputError(f"{path}: not the TensorFlow Lite model that its name says") from None
    if shape != [1, side, side, 3]:
        raise InputError(f"{path}: takes an input of shape {shape}, not pictures of {side} pixels")
    if is_whole:
        return bytes(content)
    at_outputs, at_operators = (
        graph._tab.Vector(graph._tab.Offset(f)) for f in (OUTPUTS, OPERATORS)
    )
    words = np.frombuffer(content, "<u4", len(content) // 4)
    # An operator's entry is the distance from that entry to the operator.
    entries = [words[at_operators // 4 + old] + 4 * (old - new) for new, old in enumerate(kept)]
    for start, values in (at_outputs // 4, outputs), (at_operators // 4, entries):
        words[start - 1 : start + len(values)] = len(values), *values
    return bytes(content)
