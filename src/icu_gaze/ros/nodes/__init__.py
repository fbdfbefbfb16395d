"""One module for each node: it converts, calls a stage, and publishes.

Each has a `Params` dataclass, an `IcuNode` subclass, and a `main` that gives it to `process.run`.
"""
