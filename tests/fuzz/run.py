"""Fuzzes each parser, from seeds that the tests' own makers give.

What the fuzzer learns, and any input that fails, stays in build-fuzz/work/TARGET/.
"""
import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/cli"))

import harness  # noqa: E402
import kernel_trace  # noqa: E402
import mock_relay  # noqa: E402
import qemu_log  # noqa: E402
import random_ctf2  # noqa: E402
import random_trace  # noqa: E402
import ring_pages  # noqa: E402
import samples  # noqa: E402
import shop  # noqa: E402
import test_ctf_versions  # noqa: E402
import test_filters  # noqa: E402
import test_log  # noqa: E402
import test_trace_cmd  # noqa: E402


def metadata_target(maker, *more):
    made = [maker.make(Random(seed), 3) for seed in range(30)]
    stream = (64 * 8 + 512).to_bytes(8, "little") + bytes(range(4)) * 30
    files = {"a": stream, "b": harness.ticks(1, 2), "c": test_ctf_versions.Version16.HEAD + stream}
    return files, "metadata", [each[0] for each in made] + list(more)


def stream_target():
    fields = random_trace.declare([(f"m{seed}", random_trace.Maker(Random(seed)).structure(0))
                                   for seed in range(4)])
    text = harness.metadata(more=f"event {{ id = 1; fields := struct {{ {fields} }}; }};")
    return ({"metadata": text.replace("u8 cpu;", "u8 compression_scheme;")}, "stream",
            [samples.ctf().files["main"],
             harness.packet([b"\1" + harness.tick(5)[1:9] + bytes(range(3)) * 80])])


def kernel_with_everything():
    kernel = kernel_trace.Kernel(page_size=512)
    for number, text in enumerate(test_trace_cmd.FORMATS + test_trace_cmd.NATIVE_FORMATS):
        kernel.declare(f"e{number}", test_trace_cmd.FIELDS, text)
    kernel.strings = {0x10: r"%c%hd %s %-3ld %pS %pI4 %*d\n"}
    kernel.declare("bprint", [("unsigned long ip", "L"), ("const char * fmt", "L"),
                              ("u32 buf[]", "0I")], '"%ps", REC->ip', "ftrace")
    kernel.declare("kernel_stack", [("int size", "i"), ("unsigned long caller[8]", "8L")],
                   '"%ps", (void *)REC->caller[0]', "ftrace")
    records = [kernel.record(name, *test_trace_cmd.random_values(Random(name), kernel))
               for name in list(kernel.formats)[:-2]]
    return kernel, [*records, kernel.record("bprint", 0, 0x10, tail=b"abc\0" * 9),
                    kernel.record("kernel_stack", 2, [0x1000] * 8)]


def format_target():
    kernel, records = kernel_with_everything()
    files = kernel.folder([kernel.pages(enumerate([b"\1" + each[1:] for each in records], 1))])
    seeds = [text.replace(f"ID: {number}", "ID: 1")
             for number, (_, text) in enumerate(kernel.formats.values(), 1)]
    return ({name: contents for name, contents in files.items() if not name.endswith("/format")},
            "events/ftrace/e/format", seeds)


def pages_target():
    kernel, records = kernel_with_everything()
    return (kernel.folder([]), "per_cpu/cpu0/trace_pipe_raw",
            [kernel.pages([(1, record)]) for record in records] + [kernel.page(1, b"", 5) * 2])


def container_target():
    kernel = kernel_trace.ticking(page_size=64)
    cpus = [kernel_trace.ticks(kernel, [1, 2, 3])]
    options = [(1, b"5\0"), (4, b"[local]\0"), (14, kernel.pack("IIQ", 3, 1, 0)),
               (12, kernel.pack("QIII6Q", 1, 1, 1, 2, 0, 2000, 100, 200, 1, 1))]
    return {}, "trace.dat", [kernel.version_6(cpus, options, {"i": cpus}),
                             *(kernel.version_7(cpus, options, {"i": cpus}, method)
                               for method in ("none", "zlib", "zstd"))]


def archive_target():
    files = {"t/metadata": harness.bare_metadata("event { fields := struct { u8 n; }; };"),
             "t/stream": b"\1\2"}
    return {}, "archive", [samples.zip_of(files), samples.tar_of(files)[:2560],
                           *(samples.tar_of(files, method) for method in ("gz", "xz", "bz2"))]


def relay_target():
    relay = mock_relay.Relay(harness.metadata(), [harness.ticks(1, 2), 5, "event { id = 1; };",
                                                  harness.ticks(7, number=1)])
    subprocess.run([ROOT / "build-fuzz/ctfconv", "-o", "dummy", relay.url], check=True)
    return {}, ".answers", [b"".join(relay.answers)]


def targets():
    """Each is the other files, the name of the fuzzed one, its seeds, and perhaps some options."""
    ring, log = samples.ring().files, samples.simpletrace().files
    shopping = {"metadata": shop.METADATA, "stream": next(shop.streams(20))}
    maker = ring_pages.Ring(page_size=256)
    entries = maker.page(maker.entry(1, 1, 2), maker.entry(3, 1, 9, 1, 2), maker.entry(4, 0, 8, 7),
                         maker.entry(5, 1, 5, 0x20, 1, 2, 0x10, 3, 7))
    return {
        "tsdl": metadata_target(random_trace, harness.metadata(), test_ctf_versions.Version16.TEXT),
        "ctf2": metadata_target(random_ctf2),
        "ctf-stream": stream_target(),
        "simpletrace": (log, "log", [qemu_log.Log(version, order).with_sample().data
                                     for version in (1, 2, 3, 4, "rfc") for order in "<>"]),
        "trace-events": (log, "trace-events", [qemu_log.DECLARATIONS]),
        "trace.dat": container_target(),
        "ftrace-format": format_target(),
        "ftrace-pages": pages_target(),
        "ring": (ring, "cpu0", [ring["cpu0"], entries], "page-size=256"),
        "format-list": ({**ring, "cpu0": entries}, "printk_formats",
                        [ring_pages.FORMATS, kernel_trace.KALLSYMS], "page-size=256"),
        "log": ({}, "log", [test_log.DMESG, "[2027-01-02 12:57:12.345] a\r\nb"],
                "input-format=log"),
        "relay": relay_target(),
        "archive": archive_target(),
        "where": (shopping, ".text", list(test_filters.TESTS), "where=@"),
        "times": (shopping, ".text", ["+1.5s,+2min", "[1970-01-01T00:00:01.1+01:00,12:00]"],
                  "timerange=@", "shard=2/3"),
    }


def fuzz(name, target, seconds):
    files, fuzzed, seeds, *options = target
    work = ROOT / "build-fuzz/work" / name
    (work / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (work / f"corpus/seed-{number}").write_bytes(samples.as_bytes(seed))
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder, open(work / "log", "w") as log:
        for path, contents in {**files, fuzzed: b""}.items():
            (Path(folder) / "trace" / path).parent.mkdir(parents=True, exist_ok=True)
            (Path(folder) / "trace" / path).write_bytes(samples.as_bytes(contents))
        status = subprocess.run(
            [ROOT / "build-fuzz/tests/fuzz-target", f"-max_total_time={seconds}", "-timeout=20",
             f"-max_len={16000 if name == 'relay' else 6000}", f"-artifact_prefix={work}/",
             "-print_final_stats=1", work / "corpus"],
            cwd=folder, stderr=log,
            env={**os.environ, "G_SLICE": "always-malloc", "G_DEBUG": "fatal-criticals",
                 "LSAN_OPTIONS": f"suppressions={ROOT}/tests/leaks.txt:print_suppressions=0",
                 "FUZZ_FILE": f"trace/{fuzzed}",
                 "FUZZ_INPUT": {"relay": "relay", "log": "trace/log"}.get(name, "trace"),
                 "FUZZ_OPTIONS": "\n".join(options)}).returncode
    runs = [line.split()[-1] for line in (work / "log").read_text(errors="replace").splitlines()
            if "number_of_executed_units" in line]
    print(f"{name}: {f'FAILED; see {work}/log' if status else 'nothing found'}, "
          f"after {''.join(runs)} runs", flush=True)
    return status


def main():
    known = targets()
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(known))
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    for name in set(options.targets) - set(known):
        parser.error(f"there is no target {name}")
    with ThreadPoolExecutor(options.jobs) as pool:
        return any(list(pool.map(lambda name: fuzz(name, known[name], options.seconds),
                                 options.targets or known)))


if __name__ == "__main__":
    sys.exit(main())
