"""Questions to the person at the terminal, asked again until the answer will do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Terminal:
    """The terminal at which the user answers."""

    read: Callable[[str], str] = input
    say: Callable[[str], None] = print

    def text(self, question: str, default: str = "") -> str:
        return (
            self.read(f"{question} [{default}]: " if default else f"{question} ").strip() or default
        )

    def choice(self, question: str, options: Sequence[str], default: str = "") -> str:
        while True:
            answer = self.text(f"{question} ({', '.join(options)})", default)
            if answer in options:
                return answer
            self.say(f"  Type one of {', '.join(options)}.")

    def number(self, question: str, default: float, low: float, high: float) -> float:
        while True:
            answer = self.text(question, f"{default:.10g}")
            try:
                value = (
                    int(answer, 16) if answer.startswith("0x") else float(answer.replace(",", "."))
                )
                if low <= value <= high:
                    return value
            except ValueError:
                pass
            self.say(f"  Type a number from {low:.10g} to {high:.10g}.")
