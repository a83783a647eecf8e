"""The tools that ctfconv is timed against, and how each one's output is checked."""
import ast
import itertools
import re
import shutil
import sys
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


def same_lines(ours: Path, theirs: Path) -> Optional[str]:
    """In any order, for a trace that has equal times."""
    a, b = (sorted(path.read_bytes().splitlines()) for path in (ours, theirs))
    return next((f"{x!r} is {y!r}" for x, y in itertools.zip_longest(a, b) if x != y), None)


def same_event_count(ours: Path, theirs: Path) -> Optional[str]:
    """babeltrace 1.5 has another layout, and doesn't escape the line feeds in strings."""
    def count(path: Path) -> int:
        with path.open("rb") as lines:
            return sum(1 for line in lines if re.match(rb"\[[\d:.]{18}\] ", line))
    a, b = count(ours), count(theirs)
    return None if a == b else f"{a} events, but the peer has {b}"


def same_but_for_python_strings(ours: Path, theirs: Path) -> Optional[str]:
    """Under Python 3, simpletrace.py prints a string as b'...'."""
    literal = re.compile(rb"""(?<==)b('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")
    with ours.open("rb") as left, theirs.open("rb") as right:
        for number, line in enumerate(right, 1):
            wanted = literal.sub(lambda found: bytes(ast.literal_eval(found[0].decode())), line)
            if left.read(len(wanted)) != wanted:
                return f"the peer's line {number} is {line!r}"
        return "ctfconv prints more" if left.read(1) else None


def installed(*peers: Peer) -> list[Peer]:
    return [peer for peer in peers if shutil.which(peer.command[0])]


def suited(trace: Path, *peers: Peer) -> list[Peer]:
    """babeltrace2 looks at every stream for each event, so it would take minutes on thousands."""
    is_wide = len(list(trace.rglob("*"))) > 500
    return [peer for peer in installed(*peers) if not (is_wide and peer.name == "babeltrace2")]


def for_text(trace: Path) -> list[Peer]:
    return suited(trace, Peer("babeltrace2", ["babeltrace2", str(trace)], same_bytes),
                  Peer("babeltrace", ["babeltrace", str(trace)], same_event_count))


def for_decoding(trace: Path) -> list[Peer]:
    return suited(trace, *(Peer(name, [name, "-o", "dummy", str(trace)])
                           for name in ("babeltrace2", "babeltrace")))


def for_ctf(trace: Path, folder: Path) -> list[Peer]:
    command = ["babeltrace2", "-o", "ctf", "-w", str(folder), str(trace)]
    return suited(trace, Peer("babeltrace2", command))


def for_qemu(log: Path, script: Optional[Path]) -> list[Peer]:
    command = [sys.executable, str(script), str(log.with_name("trace-events-all")), str(log)]
    return [Peer("simpletrace.py", command, same_but_for_python_strings)] if script else []


def for_kernel(trace: Path) -> list[Peer]:
    return installed(Peer("trace-cmd", ["trace-cmd", "report", "-N", "-t", str(trace)], same_bytes))
