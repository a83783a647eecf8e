"""Selecting events by time."""
import unittest

from harness import Case, bare_metadata, metadata, ticks

SECOND = 10**9
NOON = 1_699_963_200 * SECOND  # on 2023-11-14, in UTC


class Ranges(Case):
    def seconds(self, *options, **more):
        """Of a trace with a packet every second from noon."""
        self.trace(metadata(), b"".join(ticks(NOON + i * SECOND, number=i) for i in range(9)))
        return [(time - NOON) // SECOND for time in self.times(*options, "trace", **more)]

    def test_both_ends_are_included_in_every_form(self):
        for options in (["--begin=1699963203", "--end=1699963205.0"],
                        ["-b", "12:00:02.5", "-e", "12:00:05"],
                        ["--timerange=[2023-11-14 12:00:03,2023-11-14 12:00:05.999]"],
                        ["-t", "12:00:03,12:00:05"]):
            self.assertEqual(self.seconds(*options), [3, 4, 5])

    def test_times_are_local_unless_clock_gmt(self):
        self.assertEqual(self.seconds("-e", "07:00", env={"TZ": "EST5"}), [0])
        self.assertEqual(self.seconds("-e", "12:00", "--clock-gmt", env={"TZ": "EST5"}), [0])

    def test_a_delta_counts_only_printed_events(self):
        self.seconds()
        self.assertIn("(+?.?????????)", self.text("-b", "12:00:08", "trace"))

    def test_events_outside_their_packets_times_are_still_found(self):
        self.trace(metadata(), ticks(1, 15, end=2) + ticks(18, 25, begin=20, number=1))
        self.assertEqual(self.times("-t", "0.000000010,0.000000019", "trace"), [15, 18])

    def test_bad_ranges_are_refused(self):
        self.seconds()
        self.refuses('"yesterday" is not a time', "--begin=yesterday", "trace")
        self.refuses("is not a time", "--begin=2023-02-30", "trace")
        self.refuses("begins after it ends", "-b", "12:01", "-e", "12:00", "trace")
        self.refuses("not BEGIN,END", "-t", "5", "trace")
        self.refuses("no clock", "-b", "5",
                     self.trace(bare_metadata("event { fields := struct { u8 n; }; };"), b"\1",
                                name="bare"))


class Intersection(Case):
    def test_it_keeps_the_time_when_every_stream_was_active(self):
        self.trace(metadata(), ticks(1, 4) + ticks(6, 9, number=1),
                   ticks(5, begin=3, end=7, stream=1))
        self.assertEqual(self.times("--stream-intersection", "trace"), [4, 5, 6])

    def test_a_packet_without_a_true_end_lasts_until_its_last_event(self):
        old = 'tracer_name = "lttng-ust"; tracer_major = 2; tracer_minor = 10;'
        for env, end in (("", 0), (old, 2)):
            self.trace(metadata(env=env), ticks(1, 5, end=end), ticks(1, 6, stream=1))
            self.assertEqual(self.times("--stream-intersection", "trace"), [1, 1, 5])

    def test_streams_that_never_overlap_are_refused(self):
        self.trace(metadata(), ticks(1), ticks(2, stream=1))
        self.refuses("never all active", "--stream-intersection", "trace")


if __name__ == "__main__":
    unittest.main()
