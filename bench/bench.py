"""Times ctfconv beside each peer that is installed, once their outputs are seen to agree.

It records a trace with LTTng-UST and one with the ring writer, and takes any that are named.
Each time is the median of several rounds, and the programs take turns within a round.
"""
import argparse
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from live import measure_backlog
from peers import Job, debug_info_job, jobs_for
from record import record, record_calls
from tracer import Tracer

RUNS_PER_ROUND = 5  # of ctfconv, whose short runs are the noisier


@dataclass
class Entry:
    job: Job
    name: str
    command: list[str]
    is_peer: bool
    times: list[float] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)


def run(command: list[str], scratch: Path, output: str = "/dev/null") -> float:
    shutil.rmtree(scratch / "written", ignore_errors=True)
    with (scratch / output).open("wb") as file:
        start = time.perf_counter()
        subprocess.run(command, stdout=file, stderr=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start


def peak_megabytes(command: list[str], scratch: Path) -> float:
    run(["time", "--format=%M", f"--output={scratch}/memory", *command], scratch)
    return int((scratch / "memory").read_text()) / 1024


def count_events(ctfconv: str, trace: Path) -> int:
    said = subprocess.run([ctfconv, "-v", "-o", "dummy", trace], stderr=subprocess.PIPE,
                          text=True, check=True).stderr
    return int(re.findall(r"converted (\d+) events", said)[-1])


def entries_for(job: Job, ctfconv: str, trace: Path, scratch: Path) -> list[Entry]:
    """Leaves out a peer that can't read the trace. Ends the run if one disagrees."""
    if job.reads_ctf_2:
        converted = scratch / "ctf2"
        run([ctfconv, "-o", "ctf", "--ctf-version=2", "--force", "-w", str(converted), str(trace)],
            scratch)
        trace = converted
    command = [ctfconv, *job.options, str(trace)]
    entries = [Entry(job, f"ctfconv -j{n}", [*command, f"-j{n}"], False) for n in (1, 2)]
    for peer in job.peers:
        try:
            run(peer.command, scratch, "theirs")
        except subprocess.CalledProcessError as failure:
            print(f"  {peer.name} fails on {job.name}, with status {failure.returncode}")
            continue
        run(command, scratch, "ours")
        difference = peer.check and peer.check(scratch / "ours", scratch / "theirs")
        if difference:
            sys.exit(f"{trace}: ctfconv and {peer.name} disagree: {difference}")
        entries.append(Entry(job, peer.name, peer.command, True))
    return entries


def describe_ratio(entry: Entry, entries: list[Entry]) -> str:
    peers = [other for other in entries if other.is_peer and other.job is entry.job]
    if entry.is_peer:
        return ""
    if peers:
        fastest = min(peers, key=lambda peer: peer.seconds)
        return f"{fastest.seconds / entry.seconds:.1f}x as fast as {fastest.name}"
    first = next(other for other in entries if other.name == entry.name)
    return f"{entry.seconds / first.seconds:.2f}x the time of {first.job.name}"


def measure(ctfconv: str, trace: Path, jobs: list[Job], rounds: int, scratch: Path) -> None:
    events = count_events(ctfconv, trace)
    print(f"{trace.name}: {events:,} events", flush=True)
    entries = [entry for job in jobs for entry in entries_for(job, ctfconv, trace, scratch)]
    for _ in range(rounds):
        for entry in entries:
            entry.times += [run(entry.command, scratch)
                            for _ in range(1 if entry.is_peer else RUNS_PER_ROUND)]
    for entry in entries:
        print(f"  {entry.job.name:12}{entry.name:16}{entry.seconds:8.3f} s"
              f"{entry.seconds * 1e9 / max(events, 1):8.0f} ns/event"
              f"{peak_megabytes(entry.command, scratch):7.1f} MB  {describe_ratio(entry, entries)}",
              flush=True)


def record_markers(events: int, folder: Path) -> None:
    """The program also prints what a marker costs."""
    here = Path(__file__).resolve().parent
    folder.mkdir()
    subprocess.run(["cc", "-O2", f"-I{here.parent}/include", "-o", folder / ".markers",
                    here / "markers.c"], check=True)
    subprocess.run([folder / ".markers", str(events)], cwd=folder, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("traces", nargs="*", type=Path, metavar="TRACE")
    parser.add_argument("--ctfconv", required=True, help="the program to time")
    parser.add_argument("--simpletrace-py", type=Path, metavar="PATH",
                        help="QEMU's script, for logs that have trace-events-all beside them")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--events", type=int, default=1_000_000,
                        help="how many to record; 0 for no recording")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if options.events:
            record(options.events, scratch / "kitchen")
            record_markers(options.events, scratch / "markers")
            options.traces[:0] = [scratch / "kitchen", scratch / "markers"]
        for trace in options.traces:
            jobs = jobs_for(trace, scratch / "written", options.simpletrace_py)
            measure(options.ctfconv, trace, jobs, options.rounds, scratch)
        if options.events:
            with Tracer() as tracer:
                calls = scratch / "calls"
                record_calls(tracer, options.events, calls)
                measure(options.ctfconv, calls, [debug_info_job(calls)], options.rounds, scratch)
            measure_backlog(options.ctfconv, options.events, scratch)


if __name__ == "__main__":
    main()
