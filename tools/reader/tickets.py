"""Groups of sentences that say one specific thing, and vague sentences that say none."""

from dataclasses import dataclass

from tools.reader.labelled import OURS

_HELD_OUT_EVERY = 6


@dataclass
class Tickets:
    """One domain. A group's first text is its title."""

    groups: list[list[str]]
    vague: list[str]


def load() -> tuple[list[Tickets], list[Tickets]]:
    """Give the domains to learn from, and those to measure on."""
    every = [_read(path.read_text("utf-8")) for path in sorted(OURS.glob("tickets/*.txt"))]
    return [t for n, t in enumerate(every) if n % _HELD_OUT_EVERY], every[::_HELD_OUT_EVERY]


def _read(content: str) -> Tickets:
    tickets = Tickets([], [])
    for section in f"\n{content}".split("\n## ")[1:]:
        head, *lines = filter(None, section.splitlines())
        if head == "vague":
            tickets.vague += lines
        else:
            tickets.groups.append([head.partition(" | ")[2], *lines])
    return tickets
