"""Cuts and corrupts a trace of each format at seeded places, and checks what is reported."""
import os
import subprocess
import unittest
from random import Random

import harness
import samples
from harness import Case, bare_metadata, metadata, ticks
from samples import NUMBERS, number_of

PLACES = 40 if harness.BURDENED else 150  # of each kind of harm, in each format


class SampleCase(Case):
    def lay_out(self, sample):
        for name, contents in sample.files.items():
            self.write(f"trace/{name}", contents)
        return sample

    def each_sample(self):
        for name, sample in samples.every_format().items():
            subprocess.run(["rm", "-rf", self.folder / "trace"], check=True)
            yield name, self.lay_out(sample)

    def events_with(self, sample, contents, status=(0, 1, 3)):
        self.write(f"trace/{sample.victim}", contents)
        return self.events(*sample.arguments, status=status)


class Seeded(SampleCase):
    def test_a_cut_gives_a_prefix_of_each_stream(self):
        for name, sample in self.each_sample():
            whole = sample.files[sample.victim]
            truth, extents = self.events_with(sample, whole, 0), list(sample.extents())
            for size in Random(1).sample(range(len(whole)), PLACES):
                with self.subTest(name, size=size):
                    events = self.events_with(sample, whole[:size])
                    for stream in {event["stream"] for event in events}:
                        found = [event for event in events if event["stream"] == stream]
                        self.assertEqual(found, [event for event in truth
                                                 if event["stream"] == stream][:len(found)])
                    whole_units = sum((numbers for numbers, (_, end) in zip(NUMBERS, extents)
                                       if end <= size), [])
                    # Version 7 lists its CPUs last.
                    if name != "trace.dat 7":
                        self.assertLessEqual(set(whole_units), set(map(number_of, events)))

    def test_damage_within_a_packet_or_page_costs_no_other(self):
        for name, sample in self.each_sample():
            chance, extents = Random(2), list(sample.extents())
            for _ in range(PLACES if extents else 0):
                unit = chance.randrange(len(extents))
                start, end = extents[unit]
                at = chance.choice([chance.randrange(start, end), start + chance.randrange(80)])
                data = bytearray(sample.files[sample.victim])
                size = min(chance.choice([1, 4, 300]), end - at)
                data[at:at + size] = chance.choice([
                    chance.randbytes(size), bytes(size), b"\xff" * size,
                    bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1:at + size]])
                with self.subTest(name, at=at, written=data[at:at + size].hex()):
                    found = set(map(number_of, self.events_with(sample, data, (0, 3))))
                    wanted = sum(NUMBERS[:unit] + NUMBERS[unit + 1:], sample.spared)
                    self.assertEqual(set(wanted) - found, set())

    def test_damage_anywhere_ends_with_a_status_and_a_message(self):
        for name, sample in self.each_sample():
            chance = Random(3)
            for _ in range(PLACES):
                victim = chance.choice(list(sample.files))
                data = bytearray(samples.as_bytes(sample.files[victim]))
                at = chance.randrange(len(data) + 1)
                data[at:at + chance.choice([0, 1, 1, 8])] = chance.randbytes(chance.choice([1, 8]))
                self.write(f"trace/{victim}", bytes(data))
                style = chance.choice(["babeltrace", "qemu-log", "trace-cmd"])
                with self.subTest(name, victim=victim, at=at):
                    self.run_ctfconv(f"--style={style}", *sample.arguments, status=(0, 1, 3))
                    self.assertRegex(self.messages, r"\A(ctfconv: .*\n)*\Z")
                self.write(f"trace/{victim}", sample.files[victim])


class Untidy(SampleCase):
    def numbers(self, sample, contents, status=0):
        return [number for number in map(number_of, self.events_with(sample, contents, status))
                if number not in sample.spared]

    def test_a_circular_buffer_is_read_from_its_oldest_part(self):
        for name, sample in self.each_sample():
            for turn in range(1, samples.UNITS) if name in ("ctf", "ring", "tracefs") else ():
                with self.subTest(name, turn=turn):
                    rotated = b"".join(sample.units[turn:] + sample.units[:turn])
                    self.assertEqual(self.numbers(sample, rotated), sum(NUMBERS, []))
                    self.assertEqual(self.messages, "")

    def test_a_long_circular_buffer_of_uneven_packets_is_found_too(self):
        packets = [ticks(*range(10 * n, 10 * n + 1 + n % 7), number=n) for n in range(900)]
        times = self.times(self.trace(metadata(), b"".join(packets[500:] + packets[:500])))
        self.assertEqual((times[0], times), (0, sorted(times)))

    def test_what_is_no_rotation_is_read_in_the_order_of_the_file(self):
        for times, numbers in (([5, 6, 1, 2], [0, 1, 2, 3]), ([5, 1, 6, 2], [0] * 4),
                               ([5, 6, 1, 7], [0] * 4)):
            stream = b"".join(ticks(time, number=number) for time, number in zip(times, numbers))
            self.assertEqual(self.times(self.trace(metadata(), stream)), times)

    def test_sequence_numbers_show_a_rotation_but_their_wrapping_does_not(self):
        text = bare_metadata("stream { packet.context := struct { u8 packet_size; "
                             "u8 packet_seq_num; }; }; event { fields := struct { u8 n; }; };")
        for numbers, order in (([7, 8, 5, 6], [5, 6, 7, 8]), ([254, 255, 0, 1], [254, 255, 0, 1])):
            stream = b"".join(bytes([24, number, number]) for number in numbers)
            self.assertEqual([fields["n"] for fields in self.fields(self.trace(text, stream))],
                             order)

    def test_unused_space_at_the_end_is_no_damage_in_any_format(self):
        for name, sample in self.each_sample():
            for filler in (b"\0", b"\xff"):
                with self.subTest(name, filler=filler):
                    padded = sample.files[sample.victim] + filler * 5000
                    self.assertEqual(self.numbers(sample, padded), sum(NUMBERS, []))

    def test_a_text_file_beside_streams_is_a_warning_and_a_binary_one_is_damage(self):
        headless = bare_metadata("event { id = 1; fields := struct { u8 n; }; }; "
                                 "stream { event.header := struct { u8 id; }; };")
        for text, stream in ((metadata(), ticks(5)), (headless, b"\1\5")):
            for notes in ("Notes, née README\r\n".encode(), "Notes".encode("utf-16")):
                self.write("trace/README", notes)
                self.assertEqual(self.fields(self.trace(text, stream)), [{"n": 5}])
                self.assertRegex(self.messages, r"\Actfconv: trace/README: this is text.*\n\Z")
            self.write("trace/README", b"\x89PNG\0\2")
            self.assertEqual(self.fields("trace", status=3), [{"n": 5}])

    def test_a_stream_that_happens_to_be_text_is_read(self):
        trace = self.trace(bare_metadata("event { fields := struct { u8 n; }; };"), b"\1", b"A")
        self.assertEqual(self.fields(trace), [{"n": 1}, {"n": 65}])

    def test_bytes_missing_within_a_packet_make_up_no_event_and_cost_no_other_packet(self):
        sample = self.lay_out(samples.ctf())
        whole, (start, _) = sample.files["main"], list(sample.extents())[2]
        for size in (5, 30, 100, 300):
            at = start + harness.HEAD_SIZE + 3 * 13 + 10
            found = self.numbers(sample, whole[:at] + whole[at + size:], status=3)
            self.assertEqual(found, sum(NUMBERS[:2] + [NUMBERS[2][:3]] +
                                        NUMBERS[3 + (size > 200):], []))

    def test_a_first_packet_of_the_wrong_class_costs_only_itself(self):
        text = bare_metadata("".join(
            f"stream {{ id = {n}; packet.context := struct {{ u8 packet_size; }}; }};"
            f"event {{ stream_id = {n}; fields := struct {{ u8 n; }}; }};"
            for n in (0, 1))).replace(
                "le;", "le; packet.header := struct { u32 magic; u8 stream_id; };")
        stream = b"".join(harness.MAGIC + bytes([n == 0, 56, n]) for n in range(3))
        self.assertEqual(self.fields(self.trace(text, stream), status=3), [{"n": 1}, {"n": 2}])

    def test_a_file_that_shrinks_while_it_is_read_is_damage(self):
        for name, sample in self.each_sample():
            if not sample.units:
                continue
            with self.subTest(name):
                last = sample.units[-1]
                victim = self.folder / "trace" / sample.victim
                if name.startswith("trace.dat"):
                    maker = samples.kernel_trace.ticking(page_size=256)
                    victim.write_bytes((maker.version_6 if "6" in name else maker.version_7)(
                        [last * 40000]))
                else:
                    victim.write_bytes(sample.files[sample.victim] + last * 40000)
                run = subprocess.Popen([harness.CTFCONV, "-j1", *sample.arguments], cwd=self.folder,
                                       env=harness.ENVIRONMENT, stdout=subprocess.PIPE,
                                       stderr=subprocess.PIPE)
                run.stdout.read(1)
                os.truncate(victim, 5000)
                messages = run.communicate()[1].decode()
                self.assertEqual(run.returncode, 3, messages)
                self.assertIn("shrank", messages)


class Reporting(Case):
    DAMAGED = ticks(1, 2) + b"noise" + ticks(3, number=1) + b"noise" + ticks(4, number=2)
    LOSSY = ticks(1) + ticks(2, number=1, discarded=7) + ticks(3, number=4, discarded=7)

    def test_a_closing_line_sums_up(self):
        self.text(self.trace(metadata(), self.DAMAGED, self.LOSSY.replace(b"\xff\0", b"\xff\1")),
                  status=3)
        self.assertEqual(self.messages.splitlines()[-1],
                         "ctfconv: in all: 7 events converted; 2 damaged places, and 10 bytes "
                         "skipped; the tracer lost 2 packets in 1 place; the tracer lost 7 events "
                         "in 1 place")

    def test_strict_stops_at_the_first_damage_and_leaves_no_output_file(self):
        self.assertEqual(self.times("--strict", self.trace(metadata(), self.DAMAGED), status=1),
                         [1, 2])
        self.assertRegex(self.messages, r"\A.*offset 99: .*\n.*--strict.*\n\Z")
        self.text("--strict", "-w", "out", "trace", status=1)
        self.assertEqual(os.listdir(self.folder), ["trace"])
        self.assertEqual(self.times("--strict", self.trace(metadata(), self.LOSSY)), [1, 2, 3])

    def test_fail_on_loss_counts_the_tracers_losses_as_damage(self):
        trace = self.trace(metadata(), self.LOSSY)
        self.assertEqual(self.times("-q", "--fail-on-loss", trace, status=3), [1, 2, 3])
        self.assertIn("discarded 7 events", self.messages)
        self.assertEqual(self.times("--fail-on-loss", "--strict", trace, status=1), [1])


if __name__ == "__main__":
    unittest.main()
