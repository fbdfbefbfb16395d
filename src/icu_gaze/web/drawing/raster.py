"""Draws triangles into an image with NumPy alone, so that it needs no GPU and no display."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SHADES = 256
MOST_MATERIALS = 2**12
# A pixel is one integer: its nearness, then its material, then its shade with a fraction.
# The greatest wins, so one operation settles depth and colour.
NEARNESS, MATERIAL, FRACTION = 32, 20, 12
BATCH = 600  # triangles, whose pixels fit the processor's cache
DEPTHS = 2**29


def rasterised(corners: Array, materials: Array, width: int, height: int) -> Array:
    """Each pixel's `material * SHADES + shade`, or 0 where there is no triangle.

    `corners` has the column, row, nearness and shade of each triangle's three corners. The last
    two are from 0 to 1. Materials count from 1.
    """
    pixels = np.zeros(width * height, np.int64)
    for at in range(0, len(corners), BATCH):
        _draw(corners[at : at + BATCH], materials[at : at + BATCH], width, height, pixels)
    return (pixels.astype(np.uint32) >> FRACTION).reshape(height, width)


def _draw(corners: Array, materials: Array, width: int, height: int, pixels: Array) -> None:
    corners = np.take_along_axis(corners, corners[:, :, 1].argsort(axis=1)[:, :, None], axis=1)
    corners = corners * (1, 1, DEPTHS, (SHADES - 4) << FRACTION) + (0, 0, 2**10, 2 << FRACTION)
    top, upper, whole = corners[:, 0], corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    area = upper[:, 0] * whole[:, 1] - whole[:, 0] * upper[:, 1]
    first, last = (np.ceil(corners[:, i, 1]).clip(0, height).astype(int) for i in (0, 2))
    heights = np.where(np.abs(area) > 1e-4, last - first, 0)
    with np.errstate(divide="ignore", invalid="ignore"):  # such edges cross no row
        across = (upper[:, 2:] * whole[:, 1:2] - whole[:, 2:] * upper[:, 1:2]) / area[:, None]
        down = (whole[:, 2:] * upper[:, :1] - upper[:, 2:] * whole[:, :1]) / area[:, None]
        slopes = [edge[:, 0] / edge[:, 1] for edge in (whole, upper, whole - upper)]

    # A span is one row of one triangle.
    columns = np.vstack([top.T, upper.T[:2], *slopes, across.T, down.T])
    x, y, near, shade, bend_x, bend_y, long, above, below, *rates = columns.repeat(heights, axis=1)
    rows = np.arange(len(x)) + (first - _starts(heights)).repeat(heights)
    y = rows - y
    one, other = x + long * y, x + bend_x + np.where(y < bend_y, above, below) * (y - bend_y)
    left, right = (np.ceil(f(one, other)).clip(0, width).astype(int) for f in (np.fmin, np.fmax))
    x = left - x
    start = _packed(near + rates[0] * x + rates[2] * y, shade + rates[1] * x + rates[3] * y)
    start += (materials.astype(np.int64) << MATERIAL).repeat(heights)
    step, lengths = _packed(rates[0], rates[1]), right - left

    before, count = _starts(lengths), np.arange(lengths.sum())
    values = (start - step * before).repeat(lengths) + step.repeat(lengths) * count
    np.maximum.at(pixels, count + (rows * width + left - before).repeat(lengths), values)


def _starts(lengths: Array) -> Array:
    return np.asarray(lengths.cumsum() - lengths)


def _packed(nearness: Array, shade: Array) -> Array:
    return np.asarray((nearness.astype(np.int64) << NEARNESS) + shade.astype(np.int64))
