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


@dataclass
class Job:
    name: str
    options: list[str]  # ctfconv's
    peers: list[Peer]
    reads_ctf_2: bool = False  # the trace is first converted to that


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


def ctf_jobs(trace: str, folder: Path) -> list[Job]:
    return [
        Job("text", [], installed(Peer("babeltrace2", ["babeltrace2", trace], same_bytes),
                                  Peer("babeltrace", ["babeltrace", trace], same_event_count))),
        Job("text, CTF 2", [], [], reads_ctf_2=True),
        Job("json", ["-o", "json"], []),
        Job("dummy", ["-o", "dummy"],
            installed(*(Peer(name, [name, "-o", "dummy", trace])
                        for name in ("babeltrace2", "babeltrace")))),
        Job("ctf", ["-o", "ctf", "-w", str(folder)],
            installed(Peer("babeltrace2", ["babeltrace2", "-o", "ctf", "-w", str(folder), trace]))),
    ]


def debug_info_job(trace: Path) -> Job:
    options = ["--debug-info", "--no-delta"]
    return Job("debug-info", options,
               installed(Peer("babeltrace2", ["babeltrace2", *options, str(trace)], same_lines)))


def qemu_jobs(log: Path, folder: Path, script: Optional[Path]) -> list[Job]:
    command = [sys.executable, str(script), str(log.with_name("trace-events-all")), str(log)]
    return [
        Job("text", [], []),
        Job("simpletrace", ["--style=simpletrace"],
            [Peer("simpletrace.py", command, same_but_for_python_strings)] if script else []),
        Job("qemu-log", ["--style=qemu-log"], []),
        *other_jobs(folder),
    ]


def kernel_jobs(trace: Path, folder: Path) -> list[Job]:
    peer = Peer("trace-cmd", ["trace-cmd", "report", "-N", "-t", str(trace)], same_bytes)
    return [
        Job("text", [], []),
        Job("trace-cmd", ["--style=trace-cmd"], installed(peer)),
        *other_jobs(folder),
    ]


def other_jobs(folder: Path) -> list[Job]:
    return [Job("json", ["-o", "json"], []), Job("ctf", ["-o", "ctf", "-w", str(folder)], [])]


def jobs_for(trace: Path, folder: Path, script: Optional[Path]) -> list[Job]:
    """The first is the one that the others are compared with. They may write `folder`."""
    if (trace / "cpu0").exists():
        return [Job("text", [], []), *other_jobs(folder)]
    if trace.is_dir():
        return ctf_jobs(str(trace), folder)
    if trace.suffix == ".dat":
        return kernel_jobs(trace, folder)
    return qemu_jobs(trace, folder, script)
