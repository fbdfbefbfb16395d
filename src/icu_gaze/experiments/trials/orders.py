"""Counterbalancing: which order of the conditions each participant gets."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence


def balanced_orders(count: int) -> list[list[int]]:
    """Williams' square: each comes equally often in each place, and after each other one."""
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(count)]
    rows = [[(each + shift) % count for each in first] for shift in range(count)]
    return rows + [row[::-1] for row in rows] if count % 2 and count > 1 else rows


def choose_order(participant: str, orders: int, used: Sequence[int]) -> int:
    """One of those that the fewest have had, counted from 1. Among them, P07 prefers the 7th."""
    number = re.search(r"[0-9]+$", participant)
    first = int(number[0]) - 1 if number else zlib.crc32(participant.encode())
    candidates = ((first + step) % orders + 1 for step in range(min(orders, len(used) + 1)))
    return min(candidates, key=Counter(used).__getitem__)
