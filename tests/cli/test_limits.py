"""Each limit, each failure of the output, and large inputs, under a cap on memory and on time."""
import gzip
import os
import resource
import signal
import struct
import subprocess
import time
import unittest

import harness
import kernel_trace
import qemu_log
import ring_pages
import samples
from harness import CTFCONV, Case, bare_metadata, metadata, ticks
from random_ctf2 import fixed, fragments, structure_of


def cap(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


def one_event(members, more=""):
    return bare_metadata(f"{more} event {{ name = e; fields := struct {{ {members} }}; }};")


@unittest.skipIf(harness.BURDENED, "a sanitizer or an emulator takes memory and time of its own")
class Capped(Case):
    def capped(self, *arguments, megabytes=128, seconds=20, **options):
        """Caps the memory that is allocated, touched or not, and the processor's time."""
        def limit():
            cap(resource.RLIMIT_DATA, megabytes << 20)()
            cap(resource.RLIMIT_CPU, seconds)()
            cap(resource.RLIMIT_NOFILE, 256)()
        return self.run_ctfconv("-j2", *arguments, preexec_fn=limit, **options)

    def meets(self, words, *arguments, status=1, **options):
        self.capped(*arguments, status=status, seconds=10, **options)
        self.assertIn(words, self.messages)

    def sparse(self, name, start, size):
        os.truncate(self.folder / self.write(name, start), size)
        return name


class Limits(Capped):
    def test_the_size_of_metadata_and_of_lists(self):
        self.sparse("trace/metadata", "/* CTF 1.8 */", 1 << 30)
        self.meets("limit of 256 MiB", "trace")
        log, huge = self.write("log", qemu_log.Log().data), self.sparse("huge", "", 1 << 30)
        self.meets("limit of 64 MiB", "--trace-events", huge, log)
        self.meets("limit of 256 MiB", "-i", "ring", "--formats", huge, log)

    def test_nesting(self):
        deep = "struct { " * 100000 + "u8 n; " + "} a; " * 100000
        self.meets("nested deeper than the limit", self.trace(one_event(deep)))
        self.meets("limit", self.trace(fragments({"type": "trace-class", "attributes": 0})
                                       .replace(": 0", ": " + "[" * 100000)))

    def test_expanded_types(self):
        doubling = "typedef u8 t0;" + "".join(
            f"typedef struct {{ t{n} a; t{n} b; }} t{n + 1};" for n in range(60))
        self.meets("more than the limit", self.trace(one_event("t60 x;", doubling)), megabytes=768)
        aliases = [{"type": "field-class-alias", "name": f"t{n + 1}",
                    "field-class": structure_of([("a", f"t{n}"), ("b", f"t{n}")])}
                   for n in range(60)]
        self.meets("limit", self.trace(fragments(
            {"type": "field-class-alias", "name": "t0",
             "field-class": fixed("unsigned-integer", 8)},
            *aliases, {"type": "data-stream-class"},
            {"type": "event-record-class", "payload-field-class": "t60"})), megabytes=768)

    def test_elements_that_take_no_bits(self):
        for members in ("u64 n; struct { } a[n];", "u64 n; u8 a[n][0];"):
            self.meets("limit of 65536", self.trace(one_event(members), b"\xff" * 7 + b"\1"),
                       status=3)

    def test_the_values_and_the_bytes_of_one_event(self):
        self.trace(one_event("u32 n; integer { size = 1; } a[n];"))
        self.sparse("trace/stream", struct.pack("<I", 2**26), 2**23 + 4)
        self.meets("limit of 2^25", "trace", status=3, megabytes=512)
        self.trace(one_event("u32 n; integer { size = 8; encoding = UTF8; } a[n];"))
        self.sparse("trace/stream", struct.pack("<I", 2**29), 2**29 + 3)
        with open(self.folder / "trace/stream", "ab") as stream:
            stream.write(b"x")
        self.meets("limit of 256 MiB", "trace", status=3)

    def test_a_length_that_a_file_only_claims_allocates_nothing(self):
        self.meets("ends inside", self.trace(one_event("u64 n; u64 a[n];"), b"\xff" * 5 + bytes(4)),
                   status=3, megabytes=32)
        log = qemu_log.Log()
        log.put("QQQII", 1, 0, 0, 2**32 - 8, 0)
        self.meets("record", self.write("log", log.data), status=3, megabytes=32)
        kernel = kernel_trace.ticking()
        file = kernel.version_7([kernel_trace.ticks(kernel, [1])], method="zlib")
        at = file.index(struct.pack("<I", 4096) + b"x")
        self.meets("isn't of the size",
                   self.write("t.dat", file[:at] + b"\xff" * 4 + file[at + 4:]),
                   status=3, megabytes=32)

    def test_the_decompressed_size(self):
        frame = subprocess.run(["zstd", "-c"], input=bytes(1 << 26), stdout=subprocess.PIPE,
                               check=True).stdout
        self.meets("limit of 1 GiB plus 200 times", self.write("bomb.zst", frame * 1000))
        text = one_event("u8 n;",
                         "stream { packet.context := struct { u8 compression_scheme; }; };")
        self.meets("limit of 256 MiB", self.trace(text, b"\2" + gzip.compress(bytes(1 << 24)) * 99),
                   status=3, megabytes=1024)

    def test_archives_within_archives(self):
        layers = nested = b"nothing"
        for _ in range(6):
            layers, nested = gzip.compress(layers), samples.zip_of({"inner": nested})
        self.meets("more times than the limit of 4", self.write("layers", layers))
        self.meets("deeper than the limit of 4", self.write("nested", nested))

    def test_the_members_of_an_archive(self):
        self.meets("1024 bytes", self.write("a.tar", samples.tar_of({"a/" * 600 + "b": ""})))
        folders = samples.tar_of({f"{n}/" + "a/" * 100 + "b": "" for n in range(3000)})
        self.meets("limit of 262144", self.write("a.tar", folders), megabytes=256)


class Scale(Capped):
    def count(self, *arguments, **options):
        self.capped("-v", "-o", "dummy", *arguments, **options)
        return int(self.messages.rsplit("converted ", 1)[1].split()[0])

    def test_two_thousand_streams(self):
        kernel, ring = kernel_trace.ticking(), ring_pages.Ring()
        times = [range(n, 400000, 2000) for n in range(2000)]
        self.trace(metadata(), *(ticks(*each, stream=n % 256)[:20] + struct.pack("<I", n) +
                                 ticks(*each)[24:] for n, each in enumerate(times)))
        self.write("t.dat", kernel.version_6([kernel_trace.ticks(kernel, each) for each in times]))
        for n, each in enumerate(times):
            self.write(f"ring/cpu{n}", ring.ticks(each))
        for path in ("trace", "t.dat", "ring"):
            with self.subTest(path):
                lines = self.capped("-q", "-o", "json", path).splitlines()
                self.assertEqual([int(line[6:line.index(b",")]) for line in lines],
                                 list(range(400000)))
                self.capped("-q", "-o", "ctf", "--force", "-w", "out", path)

    def test_twenty_thousand_event_classes(self):
        text = bare_metadata("stream { event.header := struct { u16 id; }; };" + "".join(
            f"event {{ name = e{n}; id = {n}; fields := struct {{ u8 a; string b; }}; }};\n"
            for n in range(20000)))
        self.trace(text, b"".join(struct.pack("<HBx", n, 1) for n in range(20000)))
        self.assertTrue(self.capped("trace").endswith(b'e19999: { a = 1, b = "" }\n'))
        self.capped("-o", "ctf", "-w", "out", "trace")
        self.assertEqual(self.count("out"), 20000)

    def test_a_gigabyte_in_one_packet_or_in_none(self):
        members = "u64 a; integer { size = 8; encoding = UTF8; } b[120];"
        self.trace(one_event(members))
        self.sparse("trace/stream", b"", 1 << 30)
        self.assertEqual(self.count("trace", megabytes=48), 1 << 23)
        self.trace(one_event(members, "stream { packet.context := struct { u64 packet_size; }; };"))
        self.sparse("trace/stream", struct.pack("<Q", (1 << 33) + 64), (1 << 30) + 8)
        self.assertEqual(self.count("trace", megabytes=48), 1 << 23)


class Failures(Capped):
    def setUp(self):
        super().setUp()
        self.trace(one_event("u64 a;"))
        self.sparse("trace/stream", b"", 1 << 34)
        self.write("old", "precious")

    def assert_untouched(self, *names):
        self.assertEqual(sorted(os.listdir(self.folder)), sorted(["old", "trace", *names]))
        self.assertEqual((self.folder / "old").read_text(), "precious")

    def test_a_full_disk_is_status_1_at_once_even_for_the_last_few_bytes(self):
        small = self.trace(metadata(), ticks(1), name="small")
        for trace in ("trace", small):
            with open("/dev/full", "wb") as full:
                self.meets("No space left", trace, stdout=full)
            self.run_ctfconv("-w", "old", trace, status=1, preexec_fn=cap(resource.RLIMIT_FSIZE, 9))
            self.assertIn("old: cannot write: File too large", self.messages)
            self.assert_untouched(small)

    def test_a_temporary_folder_that_is_full_or_missing_is_status_1(self):
        archive = self.write("a.zip", samples.zip_of({"metadata": metadata()}))
        self.refuses("TMPDIR", archive, preexec_fn=cap(resource.RLIMIT_FSIZE, 9))
        self.refuses("TMPDIR", archive, env={"TMPDIR": "missing"})

    def test_head_ends_an_endless_run_at_once_and_quietly(self):
        done = subprocess.run(f"ulimit -t 2; '{CTFCONV}' trace | head -1", shell=True, timeout=20,
                              cwd=self.folder, capture_output=True)
        self.assertEqual((done.stdout, done.stderr), (b"e: { a = 0 }\n", b""))

    def test_a_signal_leaves_what_was_there(self):
        self.run_ctfconv("-o", "ctf", "-w", "out", self.trace(metadata(), ticks(1), name="small"))
        for number, output in ((signal.SIGINT, ["-w", "old"]), (signal.SIGTERM, ["-w", "new"]),
                               (signal.SIGHUP, ["-o", "ctf", "--force", "-w", "out"])):
            run = subprocess.Popen([CTFCONV, *output, "trace"], cwd=self.folder,
                                   preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
            while not list(self.folder.glob("**/.ctfconv-*")):
                time.sleep(0.01)
            run.send_signal(number)
            self.assertEqual(run.wait(timeout=20), -number)
            self.assert_untouched("out", "small")
            self.assertEqual(self.times("out"), [1])


if __name__ == "__main__":
    unittest.main()
