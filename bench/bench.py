"""Times ctfconv beside each peer that is installed, once their outputs are seen to agree.

It makes traces of its own, and takes any that are named. Each time is the median of several
rounds, and the programs take turns within a round.
"""
import argparse
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

import shapes
from jobs import Job, debug_info_job, input_of, jobs_for, summarise
from live import measure_backlog
from record import record, record_calls
from tracer import ROOT, Tracer

RUNS_PER_ROUND = 3  # of ctfconv, whose short runs are the noisier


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


def describe_ratio(entry: Entry, entries: list[Entry]) -> str:
    peers = [other for other in entries if other.is_peer and other.job is entry.job]
    if entry.is_peer:
        return ""
    if peers:
        fastest = min(peers, key=lambda peer: peer.seconds)
        return f"{fastest.seconds / entry.seconds:.1f}x as fast as {fastest.name}"
    base = next((other for other in entries
                 if other.name == entry.name and other.job.name == entry.job.baseline), entry)
    return f"{entry.seconds / base.seconds:.2f}x the time of {base.job.name}"


@dataclass
class Bench:
    ctfconv: str
    rounds: int
    scratch: Path

    def run(self, command: list[str], output: str = "/dev/null") -> float:
        written = self.scratch / "written"
        shutil.rmtree(written) if written.is_dir() else written.unlink(missing_ok=True)
        with (self.scratch / output).open("wb") as file:
            start = time.perf_counter()
            subprocess.run(command, stdout=file, stderr=subprocess.DEVNULL, check=True)
            return time.perf_counter() - start

    def peak_megabytes(self, command: list[str]) -> float:
        self.run(["time", "--format=%M", f"--output={self.scratch}/memory", *command])
        return int((self.scratch / "memory").read_text()) / 1024

    def compile(self, name: str, *flags: str) -> Path:
        subprocess.run(["cc", "-O2", f"-I{ROOT}/include", "-o", self.scratch / name,
                        ROOT / f"bench/{name}.c", *flags], check=True)
        return self.scratch / name

    def build_library_user(self) -> None:
        libraries = Path(self.ctfconv).parent / ".libs"
        glib = subprocess.check_output(["pkg-config", "--cflags", "--libs", "glib-2.0"], text=True)
        self.compile("fields", f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lctfconv",
                     *glib.split())

    def record_markers(self, events: int) -> Path:
        """The program also prints what a marker costs."""
        folder = self.scratch / "ring"
        folder.mkdir()
        subprocess.run([self.compile("markers"), str(events)], cwd=folder, check=True)
        return folder

    def command_for(self, job: Job, trace: Path, threads: int) -> list[str]:
        if job.uses_library:
            return [str(self.scratch / "fields"), str(threads), str(trace)]
        return [self.ctfconv, f"-j{threads}", *job.options, *input_of(trace)]

    def entries_for(self, job: Job, trace: Path) -> list[Entry]:
        """Leaves out a peer that can't read the trace. Ends the run if one disagrees."""
        if job.reads_ctf_2:
            self.run([self.ctfconv, "-o", "ctf", "--ctf-version=2", "--force", "-w",
                      str(self.scratch / "ctf2"), str(trace)])
            trace = self.scratch / "ctf2"
        entries = [Entry(job, f"ctfconv -j{n}", self.command_for(job, trace, n), False)
                   for n in (1, 2)]
        for peer in job.peers:
            try:
                self.run(peer.command, "theirs")
            except subprocess.CalledProcessError as failure:
                print(f"  {peer.name} fails on {job.name}, with status {failure.returncode}")
                continue
            self.run(entries[-1].command, "ours")
            difference = peer.check and peer.check(self.scratch / "ours", self.scratch / "theirs")
            if difference:
                sys.exit(f"{trace}: ctfconv and {peer.name} disagree: {difference}")
            entries.append(Entry(job, peer.name, peer.command, True))
        for entry in entries if job.is_piped else []:
            entry.command = ["sh", "-c", f"{shlex.join(entry.command)} | cat"]
        return entries

    def serial_share(self, trace: Path) -> str:
        said = subprocess.run([self.ctfconv, "-v", "-j1", *input_of(trace)], check=True, text=True,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE).stderr
        return "".join(re.findall(r"\d+% of the work is serial", said))

    def measure(self, trace: Path, jobs: list[Job]) -> None:
        events = summarise(self.ctfconv, trace)["events"]
        print(f"{trace.name}: {events:,} events; {self.serial_share(trace)}", flush=True)
        entries = [entry for job in jobs for entry in self.entries_for(job, trace)]
        for _ in range(self.rounds):
            for entry in entries:
                entry.times += [self.run(entry.command)
                                for _ in range(1 if entry.is_peer else RUNS_PER_ROUND)]
        for entry in entries:
            memory = f"{self.peak_megabytes(entry.command):7.1f} MB"
            print(f"  {entry.job.name:16}{entry.name:15}{entry.seconds:8.4f} s"
                  f"{entry.seconds * 1e9 / max(events, 1):7.0f} ns/event{memory}  "
                  f"{describe_ratio(entry, entries)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("traces", nargs="*", type=Path, metavar="TRACE")
    parser.add_argument("--ctfconv", required=True, help="the program to time")
    parser.add_argument("--simpletrace-py", type=Path, metavar="PATH",
                        help="QEMU's script, for logs that have trace-events-all beside them")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--events", type=int, default=1_000_000,
                        help="in each trace that it makes; 0 for none")
    parser.add_argument("--shapes", action="store_true", help="also make those of shapes.py")
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        bench = Bench(options.ctfconv, options.rounds, scratch)
        bench.build_library_user()
        if options.events:
            record(options.events, scratch / "kitchen")
            options.traces += [scratch / "kitchen", bench.record_markers(options.events)]
            options.traces += shapes.make_all(options.events, scratch) if options.shapes else []
        for trace in options.traces:
            jobs = jobs_for(trace, summarise(options.ctfconv, trace), scratch / "written",
                            options.simpletrace_py)
            bench.measure(trace, [replace(job, peers=[]) if options.no_peers else job
                                  for job in jobs])
        if options.events and not options.no_peers:
            with Tracer() as tracer:
                record_calls(tracer, options.events, scratch / "calls")
                bench.measure(scratch / "calls", [debug_info_job(scratch / "calls")])
            measure_backlog(options.ctfconv, options.events, scratch)


if __name__ == "__main__":
    main()
