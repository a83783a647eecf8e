"""--follow, and pipes that are slow."""
import json
import signal
import subprocess
import time
import unittest

from harness import Case, bare_metadata, metadata, packet, ticks, tracer
from qemu_log import DECLARATIONS, Log


def record(time):
    return Log(has_header=False).add("count", time, 1, time).data


class Following(Case):
    def append(self, name, data):
        with open(self.folder / name, "ab") as file:
            file.write(data)

    def times_of(self, run):
        return [json.loads(line)["ts"] for line in run.lines()]

    def test_a_half_written_record_of_a_log_is_waited_for(self):
        self.write("events", DECLARATIONS)
        run = self.start("--follow", "-o", "json", "--trace-events=events", self.write("log", b""))
        self.append("log", Log().data + record(1) + record(2)[:30])
        run.wait_for_lines(1)
        self.assertLess(run.busy_share(), 0.2)
        self.append("log", record(2)[30:] + record(3)[:9])
        run.wait_for_lines(2)
        self.assertEqual(run.finish(signal.SIGINT), (0, ""))
        self.assertEqual(self.times_of(run), [1, 2])

    def test_a_folder_gains_traces_files_packets_and_classes(self):
        (self.folder / "top").mkdir()
        run = self.start("--follow", "-o", "json", "top")
        text = metadata()
        self.trace(text[:900], ticks(1, 2), name="top/one")
        time.sleep(0.3)
        self.append("top/one/metadata", text[900:].encode())
        run.wait_for_lines(2)
        third = packet([b"\1" + (3).to_bytes(8, "little")], number=1)
        self.append("top/one/metadata", b"event { name = new; id = 1; };")
        for piece in (third[:20], third[20:-1], third[-1:]):
            self.append("top/one/stream_0", piece)
            time.sleep(0.15)
        run.wait_for_lines(3)
        self.write("top/one/stream_1", ticks(4, stream=1))
        run.wait_for_lines(4)
        self.trace(text, ticks(5), name="top/two")
        self.assertEqual(run.finish(signal.SIGTERM), (0, ""))
        self.assertEqual(self.times_of(run), [1, 2, 3, 4, 5])

    def test_a_stream_without_packets_is_read_event_by_event(self):
        self.trace(bare_metadata("event { fields := struct { u16 n; string s; }; };"), b"\1\0a\0\2")
        run = self.start("--follow", "-o", "json", "trace")
        for count, piece in enumerate((b"\0b\0\3\0lo", b"ng\0", b"\4\0\0\5"), 1):
            run.wait_for_lines(count)
            self.append("trace/stream_0", piece)
        self.assertEqual(run.finish(signal.SIGINT), (0, ""))
        self.assertEqual([tuple(json.loads(line)["fields"].values()) for line in run.lines()],
                         [(1, "a"), (2, "b"), (3, "long"), (4, "")])

    def test_damage_is_reported_once_something_follows_it(self):
        self.trace(metadata(), ticks(1) + b"noise" * 30)
        run = self.start("--follow", "-o", "json", "trace")
        run.wait_for_lines(1)
        self.append("trace/stream_0", ticks(2, number=1))
        status, said = run.finish(signal.SIGINT)
        self.assertEqual((status, self.times_of(run)), (3, [1, 2]))
        self.assertIn("150 bytes skipped", said)

    def test_ctrl_c_finishes_every_output(self):
        self.trace(metadata(), ticks(1, 2))
        runs = [self.start("--follow", "-o", output, "-w", output, "trace")
                for output in ("text", "ctf", "stats")]
        tracer.wait_until(lambda: len(list(self.folder.glob("[.ts]*"))) == 4 and
                          (self.folder / "text").exists() and (self.folder / "text").read_text())
        self.append("trace/stream_0", ticks(3, number=1))
        for run in runs:
            self.assertEqual(run.finish(signal.SIGINT), (0, ""))
        self.assertEqual(self.times("ctf"), [1, 2, 3])
        self.assertEqual((self.folder / "stats").read_text(), self.text("-o", "stats", "trace"))
        self.assertEqual((self.folder / "text").read_text(), self.text("trace"))

    def test_a_signal_that_comes_twice_at_once_counts_once(self):
        self.trace(metadata(), ticks(*range(50000)))
        run = self.start("--follow", "trace", stdout=subprocess.PIPE)
        run.stdout.read(1)
        for _ in range(2):
            run.send_signal(signal.SIGTERM)
            time.sleep(0.02)
        self.assertEqual((run.stdout.read().count(b"\n"), run.finish()), (50000, (0, "")))

    def test_it_ends_when_its_reader_has_gone_or_its_limit_is_reached(self):
        self.trace(metadata(), ticks(1, 2))
        self.assertEqual(self.times("--follow", "--limit=2", "trace"), [1, 2])
        run = self.start("--follow", "trace", stdout=subprocess.PIPE)
        run.stdout.readline()
        run.stdout.close()
        self.assertEqual(run.finish(), (-signal.SIGPIPE, ""))

    def test_a_log_that_shrinks_is_damage(self):
        run = self.start("--follow", "-i", "log", self.write("log", "one\ntwo\n"))
        run.wait_for_lines(2)
        self.write("log", "")
        status, said = run.finish()
        self.assertEqual(status, 3)
        self.assertIn("log: offset 0: the file shrank", said)

    def test_a_format_that_cannot_be_followed_is_refused(self):
        self.write("rings/cpu0", bytes(4096))
        self.refuses("only be read once it is complete", "--follow", "rings")


class SlowPipes(Case):
    def feed(self, *arguments):
        self.write("events", DECLARATIONS)
        run = self.start("--trace-events=events", *arguments, "-", stdin=subprocess.PIPE, bufsize=0)
        run.stdin.write(Log().data + record(10) + record(30)[:11])
        return run

    def test_output_is_flushed_when_the_pipe_is_idle(self):
        run = self.feed()
        run.wait_for_lines(1)
        self.assertLess(run.busy_share(), 0.2)
        run.stdin.write(record(30)[11:])
        run.wait_for_lines(2)
        run.stdin.close()
        self.assertEqual(run.finish(), (0, ""))

    def test_other_inputs_wait_for_it_so_that_the_order_is_right(self):
        run = self.feed("-o", "json", self.write("log", Log().data + record(20) + record(40)))
        run.wait_for_lines(1)
        time.sleep(0.2)
        run.stdin.write(record(30)[11:])
        run.stdin.close()
        self.assertEqual(run.finish(), (0, ""))
        self.assertEqual([json.loads(line)["ts"] for line in run.lines()], [10, 20, 30, 40])

    def test_ctrl_c_finishes_the_output_and_another_signal_leaves_none(self):
        for number, kept in ((signal.SIGTERM, []), (signal.SIGINT, ["out"])):
            run = self.feed("-o", "ctf", "-w", "out")
            tracer.wait_until(lambda: list(self.folder.glob(".ctfconv-*")))
            self.assertEqual(run.finish(number), (-number, ""))
            self.assertEqual([path.name for path in self.folder.glob("[.o]*")], kept)
        self.assertEqual(self.times("out"), [10])


if __name__ == "__main__":
    unittest.main()
