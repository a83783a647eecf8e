"""Finding traces, joining their files, clocks, losses and damage."""
import os
import resource
import struct
import unittest

from harness import HEAD_SIZE, UUID, Case, bare_metadata, metadata, packet, tick, ticks

OTHER_UUID = "ffeeddcc-4455-6677-8899-aabbccddeeff"


def in_packets(text, order, size=100):
    def one(part):
        bits = (37 + len(part)) * 8
        return struct.pack(f"{order}I16s3I5B", 0x75D11D57, bytes(16), 0, bits, bits + 24,
                           0, 0, 0, 1, 8) + part + bytes(3)
    return b"".join(one(text[at:at + size].encode()) for at in range(0, len(text), size))


class Metadata(Case):
    def test_it_is_read_as_people_save_it(self):
        clean = metadata()
        forms = [in_packets(clean, "<"), in_packets(clean, ">"), "\ufeff" + clean, clean + "\0",
                 clean.replace("\n", "\r\n"), clean.replace("/* CTF 1.8 */", "// mine"),
                 clean.replace("name = ", "name\u00a0= ").replace("tick", "größe")]
        for form in forms:
            self.assertEqual(self.times(self.trace(form, ticks(5))), [5])
            self.assertEqual(self.messages, "")

    def test_its_file_stands_for_the_folder(self):
        self.assertEqual(self.times(self.trace(metadata(), ticks(5)) + "/metadata"), [5])

    def test_a_fault_gets_file_line_column_and_cause(self):
        self.refuses("trace/metadata:2:10: the type `u9` is not defined",
                     self.trace("/* CTF 1.8 */\n\ttypedef u9 x;"))

    def test_an_unknown_attribute_is_named_once(self):
        self.text(self.trace(bare_metadata("typedef integer { size = 8; signd = 1; } a;"
                                           "typedef integer { size = 8; signd = 1; } b;")))
        self.assertEqual(self.messages.count("unknown attribute `signd`"), 1)

    def test_ctf_metadata_prints_it_out_of_its_packets_even_if_invalid(self):
        text = metadata() + "nonsense"
        self.assertEqual(self.text("-o", "ctf-metadata", self.trace(in_packets(text, "<"))),
                         text + "\n")


class Joining(Case):
    def test_traces_below_a_folder_merge_by_time(self):
        self.trace(metadata(), ticks(1, 4), ticks(2, 6, stream=1), name="top/a")
        self.trace(metadata(OTHER_UUID), ticks(3, 5, uuid=OTHER_UUID), name="top/deep/b")
        os.symlink("..", self.folder / "top/deep/loop")
        self.assertEqual(self.times("top"), [1, 2, 3, 4, 5, 6])

    def test_rotated_chunks_are_one_stream_and_the_fullest_metadata_serves(self):
        self.trace(metadata(more="event { name = late; id = 1; };"),
                   packet([struct.pack("<BQ", 1, 9)], number=1), name="top/b")
        self.trace(metadata(), ticks(1), name="top/a")
        self.assertEqual([event["name"] for event in self.events("top")], ["tick", "late"])

    def test_a_packet_that_two_snapshots_share_is_read_once(self):
        self.trace(metadata(), ticks(1) + ticks(2, number=1), name="a")
        self.trace(metadata(), ticks(2, number=1) + ticks(3, number=2), name="b")
        self.assertEqual(self.times("b", "a", "a"), [1, 2, 3])

    def test_bad_metadata_costs_only_its_own_trace(self):
        self.trace("nonsense", ticks(1), name="top/a")
        self.trace(metadata(), ticks(2), name="top/b")
        self.assertEqual(self.times("top", status=3), [2])

    def test_there_can_be_more_streams_than_descriptors(self):
        self.trace(metadata(), *(ticks(i, 1000 + i, stream=i) for i in range(200)))
        times = self.times("trace", preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_NOFILE, (32, 32)))
        self.assertEqual(times, [*range(200), *range(1000, 1200)])

    def test_the_output_is_the_same_for_any_number_of_threads(self):
        self.trace(metadata(), *(
            b"".join(ticks(*range(start, start + 9000, step), stream=step, number=start // 9000)
                     for start in range(0, 90_000, 9000)) for step in (1, 2, 7)))
        alone = self.text("-j1", "trace")
        self.assertEqual(alone.count("\n"), 90_000 + 45_000 + 12_860)
        for threads in (2, 3, 64):
            self.assertTrue(self.text(f"-j{threads}", "trace") == alone)


class Clocks(Case):
    def test_a_short_timestamp_wraps_across_packets(self):
        text = bare_metadata("stream { packet.context := struct { u8 packet_size; };"
                             "event.header := struct { u8 timestamp; }; }; event { name = e; };")
        times = range(0, 30_000_000, 100)
        stream = b"".join(bytes([24, a % 256, b % 256]) for a, b in zip(times[::2], times[1::2]))
        self.assertTrue(self.times(self.trace(text, stream)) == list(times))

    def test_frequency_and_offsets_give_the_time(self):
        self.trace(metadata(clock="freq = 1000; offset_s = 5; offset = -1500;"), ticks(2))
        self.assertEqual(self.times("trace"), [3_502_000_000])
        self.assertEqual(self.times("--clock-offset=1", "--clock-offset-ns=-2000000", "trace"),
                         [4_500_000_000])

    def test_clocks_that_cannot_be_compared_need_an_option(self):
        self.trace(metadata(), ticks(2), name="a")
        self.trace(metadata(OTHER_UUID, clock=""), ticks(1, uuid=OTHER_UUID), name="b")
        self.refuses("--clock-force-correlate", "a", "b")
        self.assertEqual(self.times("--clock-force-correlate", "a", "b"), [1, 2])

    def test_a_clock_that_steps_back_keeps_its_order_with_one_warning(self):
        self.assertEqual(self.times(self.trace(metadata(), ticks(5, 3, 7, 6))), [5, 3, 7, 6])
        self.assertEqual(self.messages.count("steps back"), 1)
        self.assertIn("(-0.000000002)", self.text("trace"))


class Losses(Case):
    def test_they_are_warnings_in_the_words_of_babeltrace2(self):
        self.trace(metadata(), ticks(1, discarded=4) + ticks(5, 6, number=3, discarded=5))
        self.assertEqual(self.times("trace"), [1, 5, 6])
        where = (f'in trace "box" (UID: {UUID}) within stream '
                 f'"{self.folder.resolve()}/trace/stream_0" (stream class ID: 0, stream ID: 0).')
        self.assertEqual(self.messages.splitlines()[:-1], [
            f"ctfconv: WARNING: Tracer discarded {what} between [00:00:00.000000001] and "
            f"[00:00:00.00000000{end}] {where}"
            for what, end in (("1 event", 6), ("2 packets", 5))])

    def test_repeats_are_counted_unless_verbose_and_hidden_when_quiet(self):
        self.trace(metadata(), b"".join(ticks(i, number=i, discarded=2 * i) for i in range(31)))
        self.text("trace")
        self.assertEqual(self.messages.count("WARNING"), 10)
        self.assertIn("lost 60 events in 30 places; -v lists them", self.messages)
        self.text("-v", "trace")
        self.assertEqual(self.messages.count("WARNING"), 30)
        self.text("-q", "trace")
        self.assertEqual(self.messages, "")


class Damage(Case):
    def check(self, stream, times, message):
        self.assertEqual(self.times(self.trace(metadata(), stream), status=3), times)
        self.assertEqual(self.messages, f"ctfconv: trace/stream_0: {message}\n")

    def test_a_cut_file_gives_its_whole_events(self):
        self.check(ticks(1, 2)[:-1], [1],
                   f"offset {HEAD_SIZE + 13}: the file ends inside this event (12 bytes skipped)")

    def test_a_bad_event_costs_the_rest_of_its_packet(self):
        self.check(packet([tick(1), b"\x09" + tick(2)[1:], tick(3)]) + ticks(4, number=1), [1, 4],
                   f"offset {HEAD_SIZE + 13}: the metadata has no event with this id: 9 "
                   "(26 bytes skipped)")

    def test_noise_between_packets_is_passed_over(self):
        self.check(ticks(1) + b"login: " + ticks(2, number=1), [1, 2],
                   f"offset {HEAD_SIZE + 13}: no packet starts here: the magic number is wrong "
                   "(7 bytes skipped)")

    def test_a_packet_of_another_trace_is_left_out(self):
        self.check(ticks(1) + ticks(2, uuid=OTHER_UUID), [1],
                   f"offset {HEAD_SIZE + 13}: this packet has the UUID of another trace "
                   f"({HEAD_SIZE + 13} bytes skipped)")

    def test_unused_space_at_the_end_is_no_damage(self):
        for filler in (b"\0", b"\xff"):
            self.assertEqual(self.times(self.trace(metadata(), ticks(1) + filler * 64)), [1])


if __name__ == "__main__":
    unittest.main()
