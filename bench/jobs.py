"""What is timed for each input: every output, and each way of using the text."""
import json
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional

import peers
from peers import Peer


@dataclass
class Job:
    name: str
    options: list[str]  # ctfconv's
    peers: list[Peer] = field(default_factory=list)
    baseline: str = "text"  # the job that it is compared with, if it has no peers
    is_piped: bool = False
    reads_ctf_2: bool = False  # the trace is first converted to that
    uses_library: bool = False


def input_of(trace: Path) -> list[str]:
    return [*(["-i", "log"] if trace.suffix == ".txt" else []), str(trace)]


def summarise(ctfconv: str, trace: Path) -> Any:
    return json.loads(subprocess.check_output(
        [ctfconv, "-q", "-o", "stats", "--stats-format=json", *input_of(trace)]))


def selections(summary: Any) -> list[Job]:
    nearest = min(summary["names"], key=lambda name: abs(float(name["share"]) - 0.01))
    late = summary["duration"] * 99 // 100
    return [Job(f"{nearest['share']:.0%} by name", ["--event", nearest["name"]], baseline="dummy"),
            Job("last 1% of time", ["-o", "dummy", f"--begin=+{late}ns"], baseline="dummy")]


def jobs_for(trace: Path, summary: Any, written: Path, script: Optional[Path]) -> list[Job]:
    """They may write `written`."""
    is_ctf = any(trace.glob("**/metadata"))
    jobs = [
        Job("text", [], peers.for_text(trace) if is_ctf else []),
        Job("text to a pipe", [], peers.for_text(trace) if is_ctf else [], is_piped=True),
        Job("text to a file", ["-w", str(written)]),
        Job("json", ["-o", "json"]),
        Job("csv", ["-o", "csv", "-w", str(written)], baseline="text to a file"),
        Job("perfetto", ["-o", "perfetto"]),
        Job("ctf", ["-o", "ctf", "-w", str(written)],
            peers.for_ctf(trace, written) if is_ctf else []),
        Job("dummy", ["-o", "dummy"], peers.for_decoding(trace) if is_ctf else []),
        Job("stats", ["-o", "stats"], baseline="dummy"),
        *selections(summary),
    ]
    if trace.suffix != ".txt":
        jobs.append(Job("library", [], uses_library=True))
    if is_ctf:
        jobs.append(Job("text of CTF 2", [], reads_ctf_2=True))
    elif trace.suffix == ".dat":
        jobs.append(Job("trace-cmd", ["--style=trace-cmd"], peers.for_kernel(trace)))
    elif trace.with_name("trace-events-all").exists():
        jobs += [Job("simpletrace", ["--style=simpletrace"], peers.for_qemu(trace, script)),
                 Job("qemu-log", ["--style=qemu-log"])]
    return jobs


def debug_info_job(trace: Path) -> Job:
    options = ["--debug-info", "--no-delta"]
    return Job("debug-info", options, peers.installed(
        Peer("babeltrace2", ["babeltrace2", *options, str(trace)], peers.same_lines)))
