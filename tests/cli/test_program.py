"""The program itself: its statuses, where its output goes, and its memory."""
import os
import signal
import subprocess
import time
import unittest

from harness import BURDENED, CTFCONV, ROOT, Case, bare_metadata, metadata, ticks


class Usage(Case):
    def test_the_example_converts(self):
        lines = self.text("-i", "ctf", "-o", "text", ROOT / "examples/hello").splitlines()
        self.assertEqual(len(lines), 20)
        self.assertIn("kitchen:order_taken", lines[0])

    def test_misuse_is_status_2(self):
        self.refuses("--bogus: unknown option", "--bogus", "x", status=2)
        self.refuses("-o: missing argument", "x", "-o", status=2)
        self.refuses("no input", status=2)

    def test_a_bad_value_or_input_is_status_1(self):
        self.refuses('"xml" is not one of: ', "-o", "xml", "x")
        self.refuses('--jobs: "0" is not', "-j0", "x")
        self.refuses("x\\e: No such file", "x\033")
        self.refuses("no trace in a known format is here", ".")
        self.refuses("not a trace in a known format", self.write("notes", "hello"))

    def test_it_describes_itself(self):
        self.assertRegex(self.text("--list-formats"), r"(?m)^ctf +input.*\n(.*\n)*json +output")
        self.assertRegex(self.text("--help"), r"With -o json:\n +--time=FORM")
        self.assertRegex(self.text("-V"), r"^ctfconv \d")

    def test_dummy_prints_nothing_and_verbose_counts(self):
        self.assertEqual(self.text("-v", "-o", "dummy", self.trace(metadata(), ticks(1, 2))), "")
        self.assertIn("converted 2 events", self.messages)


class Output(Case):
    def setUp(self):
        super().setUp()
        self.trace(metadata(), ticks(*range(50_000)))

    def test_w_replaces_a_file_and_keeps_its_mode(self):
        os.chmod(self.folder / self.write("out", "old"), 0o640)
        self.assertEqual(self.text("-w", "out", "trace"), "")
        self.assertTrue((self.folder / "out").read_text() == self.text("trace"))
        self.assertEqual((self.folder / "out").stat().st_mode & 0o777, 0o640)

    def test_w_leaves_the_old_file_after_a_failure(self):
        self.refuses("not one of", "-w", self.write("out", "old"), "--color=pink", "trace")
        self.assertEqual((self.folder / "out").read_text(), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), ["out", "trace"])

    def test_w_never_replaces_an_input(self):
        self.refuses("part of the input", "-w", "trace/../trace/stream_0", "trace")

    def test_a_full_disk_is_status_1(self):
        self.refuses("/dev/full: cannot write: No space left", "-w", "/dev/full", "trace")

    def test_a_closed_pipe_ends_the_run_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.run_ctfconv("trace", stdout=writer, status=-signal.SIGPIPE)
        self.assertEqual(self.messages, "")


class Progress(Case):
    def on_screen(self, *arguments, pause=0):
        """What a terminal on standard error gets, if standard output isn't read for a while."""
        self.trace(bare_metadata("event { fields := struct { u64 a; }; };"), b"\1" * (8 << 20))
        ours, theirs = os.openpty()
        run = subprocess.Popen([CTFCONV, *arguments, "trace"], cwd=self.folder,
                               stdout=subprocess.PIPE, stderr=theirs)
        time.sleep(pause)
        run.communicate()
        os.write(theirs, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += os.read(ours, 4096)
        os.close(ours)
        os.close(theirs)
        return shown[:-1].decode()

    def test_a_long_run_shows_a_bar_and_erases_it(self):
        self.assertRegex(self.on_screen(pause=0.8),
                         r"\A\r\[=* *\] +\d+%  [\d.]+k events  "
                         r"[\d.]+.?B/s  \d+:\d\d left.*\r +\r\Z")

    def test_the_option_overrides_and_a_short_run_shows_none(self):
        self.assertEqual(self.on_screen("--progress=never", pause=0.8), "")
        self.assertEqual(self.on_screen("--limit=1"), "")
        self.assertIn("events", self.on_screen("--limit=1", "--progress=always"))


@unittest.skipIf(BURDENED, "a sanitizer or an emulator takes memory of its own")
class Memory(Case):
    def peak(self, megabytes):
        """In KiB, for one packetless stream of this size."""
        self.trace(bare_metadata("event { name = e; fields := struct { u64 a; string b; }; };"),
                   b"12345678abcdefg\0" * (megabytes << 16))
        done = subprocess.run(["time", "-f", "%M", CTFCONV, "-j2", "trace"], cwd=self.folder,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
        return int(done.stderr)

    def test_it_does_not_grow_with_the_trace(self):
        self.assertLess(self.peak(120), 40 << 10)


if __name__ == "__main__":
    unittest.main()
