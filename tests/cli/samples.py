"""A small valid trace in each format. Every event has its own number, which is also its time."""
import io
import tarfile
import zipfile
from dataclasses import dataclass, field

import harness
import kernel_trace
import qemu_log
import ring_pages

UNITS, PER_UNIT = 6, 8
# The numbers in each packet or page of the stream that gets damaged, and in one that is spared.
NUMBERS = [list(range(1000 + 100 * unit, 1000 + 100 * unit + PER_UNIT)) for unit in range(UNITS)]
SPARED = [1050, 1250, 1450]


@dataclass
class Sample:
    files: dict
    victim: str
    units: list  # the bytes of each packet or page, which the victim has in this order
    spared: list = field(default_factory=lambda: SPARED)
    arguments: list = field(default_factory=lambda: ["trace"])

    def extents(self):
        end = 0
        for unit in self.units:
            start = self.files[self.victim].index(unit, end)
            end = start + len(unit)
            yield start, end


def number_of(event):
    fields = event["fields"]
    return fields.get("n") or fields.get("large") or (fields.get("args") or [None])[0]


def ctf():
    packets = [harness.ticks(*times, number=number, padding=79)
               for number, times in enumerate(NUMBERS)]
    return Sample({"metadata": harness.metadata(), "main": b"".join(packets),
                   "other": harness.ticks(*SPARED, stream=1)}, "main", packets)


def simpletrace():
    log, runs = qemu_log.Log(), []
    for times in NUMBERS:
        start = len(log.data)
        for time in times:
            log.add("count", time, 1, time)
        runs.append(log.data[start:])
    return Sample({"trace-events": qemu_log.DECLARATIONS, "log": log.data}, "log", runs, [],
                  ["-q", "trace/log"])


def ring():
    maker = ring_pages.Ring(page_size=256)
    whole = maker.ticks(sum(NUMBERS, []), PER_UNIT)
    pages = [whole[at:at + 256] for at in range(0, len(whole), 256)]
    return Sample({"printk_formats": ring_pages.FORMATS, "cpu0": b"".join(pages),
                   "cpu1": maker.ticks(SPARED)}, "cpu0", pages,
                  arguments=["--page-size=256", "trace"])


def kernel(container):
    maker = kernel_trace.ticking(page_size=256)
    pages = [kernel_trace.ticks(maker, times) for times in NUMBERS]
    cpus = [kernel_trace.ticks(maker, SPARED), b"".join(pages)]
    if container == "folder":
        return Sample(maker.folder(cpus), "per_cpu/cpu1/trace_pipe_raw", pages)
    file = maker.version_6(cpus) if container == 6 else maker.version_7(cpus, method=container)
    return Sample({"trace.dat": file}, "trace.dat", pages if container in (6, "none") else [],
                  arguments=["trace/trace.dat"])


def as_bytes(contents):
    return contents.encode() if isinstance(contents, str) else contents


def tar_of(files, compression=""):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode=f"w:{compression}") as tar:
        for name, contents in files.items():
            member = contents if isinstance(contents, tarfile.TarInfo) else tarfile.TarInfo(name)
            data = b"" if member is contents else as_bytes(contents)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return archive.getvalue()


def zip_of(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, contents in files.items():
            zipped.writestr(zipfile.ZipInfo(name), contents, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def every_format():
    return {"ctf": ctf(), "simpletrace": simpletrace(), "ring": ring(), "tracefs": kernel("folder"),
            "trace.dat 6": kernel(6), "trace.dat 7": kernel("none"), "zstd": kernel("zstd")}
