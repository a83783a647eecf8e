"""Writing CTF."""
import os
import resource
import shutil
import struct
import subprocess
import unittest
from random import Random

import random_trace
from harness import Case, bare_metadata, metadata, packet, ticks
from qemu_log import DECLARATIONS, DROPPED, Log

OTHER_UUID = "ffeeddcc-4455-6677-8899-aabbccddeeff"


class Writing(Case):
    def convert(self, *arguments):
        self.assertEqual(self.text("-o", "ctf", "--force", "-w", "out", *arguments), "")
        return "out"

    def files(self, folder="out"):
        top = self.folder / folder
        return {str(path.relative_to(top)): path.read_bytes()
                for path in sorted(top.rglob("*")) if path.is_file()}

    def qemu_log(self, times):
        self.write("trace-events", DECLARATIONS)
        header = Log().data
        return self.write("log", header + b"".join(
            Log(has_header=False).add("count", time, 1, number).data
            for number, time in enumerate(times)))


class NothingIsLost(Writing):
    def test_random_schemas_keep_their_values_and_their_text(self):
        for seed in range(100):
            with self.subTest(seed=seed):
                text, stream, events = random_trace.make(Random(seed), 20 if seed % 25 else 9000)
                self.assertTrue(self.events(self.convert(self.trace(text, stream))) == events)
                self.assertTrue(self.text("out") == self.text("trace"))

    def test_environment_clock_and_log_level_survive_any_characters(self):
        env = r'hostname = "a\"; };\n\\ /* é \0011"; vpid = -7;'
        self.trace(metadata(env=env, clock="freq = 3; offset_s = -9; offset = 2;"), ticks(1, 2**33))
        for options in (["-f", "all", "-n", "all", "--clock-seconds"], ["--clock-cycles"]):
            self.assertEqual(self.text(*options, self.convert("trace")),
                             self.text(*options, "trace"))

    def test_names_that_are_keywords_or_clash_are_escaped(self):
        self.write("trace-events", "count(int event, int align, int _event, int x, int x)")
        self.write("log", Log().add("count", 1, 1, 2, 3, 4, 5).data)
        self.assertEqual(self.fields(self.convert("log")),
                         [{"event": 1, "align": 2, "_event": 3, "x": 4, "x_": 5}])
        self.assertIn(b"} x_2;", self.files()["metadata"])

    def test_a_length_or_tag_that_cannot_be_kept_is_added(self):
        self.trace(bare_metadata("""
            stream { event.header := struct { u8 n; enum : u8 { a, b } t; }; };
            event { name = e; fields := struct {
                u8 list[2][stream.event.header.n];
                variant <stream.event.header.t> { u8 a; string b; } v; }; };"""), b"\1\1\5\6x\0")
        self.assertEqual(self.fields(self.convert("trace")), [{
            "_list_length": 1, "list": [[5], [6]],
            "_v_selector": {"label": "b", "value": 1}, "v": {"b": "x"}}])

    def test_a_nul_inside_a_string_does_not_end_it(self):
        self.write("trace-events", DECLARATIONS)
        self.write("log", Log().add("open", 1, 1, "a\0b", 2).data)
        self.assertIn('name = "a\udcc0\udc80b", flags = 0x2', self.text(self.convert("log")))

    def test_losses_keep_their_counts_and_times(self):
        self.trace(metadata(),
                   ticks(1, end=2) + ticks(5, 6, number=3, discarded=5, end=7) + ticks(8, number=4,
                                                                                       discarded=5),
                   packet([], 1, begin=1, end=2) + packet([], 1, 1, 9, begin=3, end=4))

        def losses(trace):
            self.text(trace)
            return sorted(line.split(" in trace")[0] for line in self.messages.splitlines())
        self.assertEqual(len(losses("trace")), 3 + 1)
        self.assertEqual(losses(self.convert("trace")), losses("trace"))

    def test_a_drop_before_any_event_is_counted(self):
        self.write("trace-events", DECLARATIONS)
        self.write("log", Log().add(DROPPED, 50, 7).add("stop", 20).data)
        self.assertEqual(self.times(self.convert("log")), [20])
        self.assertIn("discarded 7 events", self.messages)


class Order(Writing):
    def check(self, times):
        """Returns how many streams it took."""
        events = self.events(self.convert(self.qemu_log(times)))
        self.assertEqual(self.messages, "")
        self.assertTrue([event["ts"] for event in events] == sorted(times))
        self.assertTrue(all(times[event["fields"]["large"]] == event["ts"] for event in events))
        return len({event["stream"] for event in events})

    def test_slightly_late_events_find_their_place(self):
        random = Random(1)
        self.assertEqual(self.check([1000 + i + random.randrange(900) for i in range(80_000)]), 1)

    def test_very_late_events_go_to_a_further_stream(self):
        self.assertEqual(self.check([*range(10, 60_000), 3, 60_000, 2]), 2)

    def test_a_log_that_runs_backwards_keeps_every_event(self):
        self.assertGreater(self.check([*range(250_000, 0, -1)]), 8)

    @unittest.skipUnless(shutil.which("babeltrace2"), "babeltrace2 is not installed")
    def test_babeltrace2_prints_what_ctfconv_does(self):
        self.convert(self.qemu_log([*range(10, 60_000), 3, 60_000, 2]))
        theirs = subprocess.run(["babeltrace2", "--clock-gmt", self.folder / "out"],
                                stdout=subprocess.PIPE, check=True).stdout
        self.assertTrue(theirs == self.run_ctfconv("out"))


class Files(Writing):
    def test_packets_are_bounded_compact_and_indexed(self):
        self.convert(self.qemu_log(range(100_000)))
        stream, index = self.files()["log"], self.files()["index/log.idx"]
        self.assertLess(len(stream), 100_000 * 19.1)
        self.assertEqual(struct.unpack_from(">4I", index), (0xC1F1DCC1, 1, 1, 72))
        offset = 0
        for number, entry in enumerate(struct.iter_unpack(">9Q", index[16:])):
            begin, end, content, size = struct.unpack_from("<4Q", stream, offset + 20)
            self.assertEqual(entry, (offset, size, content, begin, end, 0, 0, 0, number))
            self.assertLess(size, 8 << 20)
            offset += size // 8
        self.assertEqual(offset, len(stream))

    def test_the_same_input_gives_the_same_bytes_and_another_gives_another_uuid(self):
        self.convert("-j1", self.qemu_log(range(50_000)))
        first = self.files()
        self.assertTrue(self.files(self.convert("-j5", "log")) == first)
        other = self.files(self.convert(self.qemu_log(range(1, 50_001))))
        self.assertNotEqual(other["metadata"], first["metadata"])

    def test_several_traces_get_a_folder_each_with_a_safe_name(self):
        self.trace(metadata(env='hostname = "../..";'), ticks(1), name="top/a")
        self.trace(metadata(OTHER_UUID, env=""), ticks(2, uuid=OTHER_UUID), name="top/metadata")
        self.assertEqual(self.times(self.convert("top")), [1, 2])
        self.assertEqual(sorted(os.listdir(self.folder / "out")), ["_._.._a", "metadata-2"])

    def test_a_stream_named_like_the_metadata_does_not_replace_it(self):
        os.rename(self.folder / self.qemu_log([1]), self.folder / "index")
        self.assertEqual(list(self.files(self.convert("index"))),
                         ["index/index-2.idx", "index-2", "metadata"])


class Folder(Writing):
    def setUp(self):
        super().setUp()
        self.trace(metadata(), ticks(*range(50_000)))

    def test_it_must_be_named(self):
        self.refuses("name it with -w", "-o", "ctf", "trace")

    def test_it_may_be_empty_or_have_parents_that_are_missing(self):
        (self.folder / "empty").mkdir()
        for path in ("empty", "a/b/c/"):
            self.text("-o", "ctf", "-w", path, "trace")
            self.assertEqual(list(self.files(path)), ["index/stream_0.idx", "metadata", "stream_0"])

    def test_force_replaces_a_trace_and_nothing_else(self):
        self.trace(metadata(), ticks(1), ticks(2), name="out")
        self.refuses("--force replaces", "-o", "ctf", "-w", "out", "trace")
        self.assertNotIn("stream_1", self.files(self.convert("trace")))
        self.write("notes/mine", "precious")
        self.refuses("holds more than", "-o", "ctf", "--force", "-w", "notes", "trace")
        for path in ("trace", "."):
            self.refuses("part of the input", "-o", "ctf", "--force", "-w", path, "trace")

    def test_a_failed_write_leaves_what_was_there(self):
        self.trace(metadata(), ticks(1), name="out")
        before = self.files()
        for path in ("out", "new"):
            self.refuses(f"{path}/stream_0: cannot write: File too large",
                         "-o", "ctf", "--force", "-w", path, "trace", preexec_fn=lambda:
                         resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)))
        self.assertEqual(self.files(), before)
        self.assertEqual(sorted(os.listdir(self.folder)), ["out", "trace"])


if __name__ == "__main__":
    unittest.main()
