"""The rules of `icu doctor`: from what was seen of a graph, to faults and their cures."""
