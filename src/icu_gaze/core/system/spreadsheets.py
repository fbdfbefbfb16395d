"""Cells that a spreadsheet shows as they are."""

import csv
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import SupportsWrite

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "'")


class CsvTable:
    """Writes rows of cells to a file that was opened with `newline=""`."""

    def __init__(self, file: "SupportsWrite[str]") -> None:
        # `csv` quotes only the line ends that it uses itself, so it is told to use both.
        self._file, self._rows = file, csv.writer(self, lineterminator="\r\n")

    def add(self, row: Iterable[object]) -> None:
        self._rows.writerow(map(cell, row))

    def write(self, line: str) -> None:
        self._file.write(f"{line[:-2]}\n")


def cell(value: object) -> object:
    """A name is never a formula: an apostrophe in front marks it as text."""
    if isinstance(value, float):
        return round(value, 6) + 0.0
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value


def text_of(written: str) -> str:
    return written.removeprefix("'")
