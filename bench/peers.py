"""The tools that ctfconv is timed against, and how each one's output is checked."""
import itertools
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional

# Is given ctfconv's output and the peer's. Returns what differs, or None.
Check = Callable[[Path, Path], Optional[str]]


@dataclass
class Peer:
    name: str
    command: list[str]
    check: Optional[Check] = None


@dataclass
class Job:
    name: str
    options: list[str]  # ctfconv's
    peers: list[Peer]


def is_stale_string(ours: bytes, theirs: bytes) -> bool:
    """babeltrace2 2.0 can print a field's previous string in place of an empty one."""
    pattern = rb'= "(?:[^"\\]|\\.)*"'.join(map(re.escape, ours.split(b'= ""')))
    return re.fullmatch(pattern, theirs) is not None


def same_bytes(ours: Path, theirs: Path) -> Optional[str]:
    with ours.open("rb") as left, theirs.open("rb") as right:
        for number, (a, b) in enumerate(itertools.zip_longest(left, right, fillvalue=b""), 1):
            if a != b and not is_stale_string(a, b):
                return f"line {number} is {a!r}, but the peer's is {b!r}"
    return None


def same_event_count(ours: Path, theirs: Path) -> Optional[str]:
    """babeltrace 1.5 has another layout, and doesn't escape the line feeds in strings."""
    def count(path: Path) -> int:
        with path.open("rb") as lines:
            return sum(1 for line in lines if re.match(rb"\[[\d:.]{18}\] ", line))
    a, b = count(ours), count(theirs)
    return None if a == b else f"{a} events, but the peer has {b}"


def installed(*peers: Peer) -> list[Peer]:
    return [peer for peer in peers if shutil.which(peer.command[0])]


def jobs_for(trace: Path) -> list[Job]:
    """The first is the one that the others are compared with."""
    path = str(trace)
    return [
        Job("text", [], installed(Peer("babeltrace2", ["babeltrace2", path], same_bytes),
                                  Peer("babeltrace", ["babeltrace", path], same_event_count))),
        Job("json", ["-o", "json"], []),
        Job("dummy", ["-o", "dummy"],
            installed(*(Peer(name, [name, "-o", "dummy", path])
                        for name in ("babeltrace2", "babeltrace")))),
    ]
