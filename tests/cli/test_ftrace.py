"""The ftrace input: containers, pages, fields and times."""
import itertools
import unittest

from harness import Case
from kernel_trace import Kernel, ticking, ticks

SHAPES = [dict(order=order, long_size=size) for order in "<>" for size in (4, 8)]


class KernelCase(Case):
    def recording(self, kernel, *records):
        return self.write("trace.dat", kernel.version_6([kernel.pages(enumerate(records, 1))]))


class Containers(KernelCase):
    def test_every_container_of_every_machine_gives_the_same_events(self):
        times = [list(range(1, 9000, 3)), [], [2, 2**27 + 5, 2**40]]
        for shape, page_size in itertools.product(SHAPES, (4096, 16384)):
            kernel = ticking(page_size=page_size, **shape)
            cpus = [ticks(kernel, each) for each in times]
            for name, contents in kernel.folder(cpus).items():
                self.write(f"folder/{name}", contents)
            for path in ("folder", self.write("6.dat", kernel.version_6(cpus)),
                         *(self.write(f"{method}.dat", kernel.version_7(cpus, method=method))
                           for method in ("none", "zlib", "zstd"))):
                with self.subTest(path, page_size=page_size, **shape):
                    events = self.events(path)
                    self.assertEqual([event["ts"] for event in events], sorted(sum(times, [])))
                    self.assertEqual(events[1], {
                        "ts": 2, "name": "tick", "stream": "cpu2", "packet": {"cpu_id": 2},
                        "context": {"pid": 7, "comm": "worker", "flags": 1, "preempt_count": 2},
                        "fields": {"n": 2}})

    def test_equal_times_go_to_the_top_buffer_then_to_instances_in_their_order(self):
        kernel = ticking()
        cpus = [ticks(kernel, [5])] * 2
        for container in (kernel.version_6, kernel.version_7):
            path = self.write("trace.dat", container(cpus, instances={"zoo": cpus, "a": cpus}))
            self.assertEqual([event["packet"] for event in self.events(path)],
                             [{"cpu_id": cpu, "instance": name}
                              for name in ("", "zoo", "a") for cpu in (0, 1)])

    def test_a_folder_that_came_through_a_terminal_reads_the_same(self):
        kernel = ticking()
        for name, contents in kernel.folder([ticks(kernel, [5])]).items():
            self.write(f"clean/{name}", contents)
            self.write(f"crlf/{name}",
                       contents.replace("\n", "\r\n") if isinstance(contents, str) else contents)
        self.assertEqual(self.text("--style=trace-cmd", "crlf"),
                         self.text("--style=trace-cmd", "clean"))

    def test_what_is_no_recording_of_events_is_refused_by_name(self):
        file = ticking().version_6([b""])
        for old, new, words in ((b"flyrecord", b"latency  ", "a latency tracer's text"),
                                (b"tracing6", b"tracing8", 'its version is "8"'),
                                (b"type_len :", b"     len :", "Linux 2.6.30 or older")):
            self.refuses(words, self.write("trace.dat", file.replace(old, new)))

    def test_a_time_range_is_found_in_plain_and_in_compressed_pages(self):
        kernel = ticking()
        cpus = [ticks(kernel, range(0, 60_000_000, 1000))]
        for file in (kernel.version_6(cpus), kernel.version_7(cpus, method="zlib")):
            self.assertEqual(self.times("-b", "0.031", "-e", "0.032", self.write("t.dat", file)),
                             list(range(31_000_000, 32_000_001, 1000)))


class Times(KernelCase):
    def times_with(self, *options):
        kernel = ticking()
        file = kernel.version_6([ticks(kernel, [1000, 3000, 2**33])], options)
        return self.times(self.write("trace.dat", file))

    def test_the_date_and_the_offset_add_up(self):
        self.assertEqual(self.times_with((1, b"0x10\0"), (7, b"-5\0"))[0], 1000 + 16000 - 5)

    def test_the_tsc_is_scaled(self):
        self.assertEqual(self.times_with((14, Kernel().pack("IIQ", 3, 1, 0))),
                         [1500, 4500, 3 * 2**32])

    def test_a_guest_is_put_on_the_clock_of_its_host(self):
        def option(interpolates):
            return 12, Kernel().pack("QIII9Q", 1, interpolates, 1, 3,
                                     0, 2000, 4000, 100, 200, 200, 1, 1, 1)
        self.assertEqual(self.times_with(option(0))[:2], [1100, 3200])
        self.assertEqual(self.times_with(option(1))[:2], [1150, 3200])

    def test_discarded_entries_and_stamps_move_the_time(self):
        kernel = ticking()
        tick = kernel.entry(1, kernel.record("tick", 0))
        entries = (tick + kernel.word(29, 10) + kernel.pack("I", 8) + bytes(4) + tick +
                   kernel.word(31, 7) + kernel.pack("I", 1) + tick + kernel.word(29, 0) + b"junk")
        path = self.write("trace.dat", kernel.version_6([kernel.page(100, entries)]))
        self.assertEqual(self.times(path), [101, 112, 2**27 + 8])

    def test_losses_are_warnings_that_survive_in_ctf(self):
        kernel = ticking()
        tick = kernel.entry(0, kernel.record("tick", 0))
        path = self.write("trace.dat", kernel.version_6(
            [kernel.page(1, tick) + kernel.page(2, tick * 2, lost=17) + kernel.page(3, tick, 0)]))
        lines = self.text("--style=trace-cmd", path).splitlines()
        self.assertEqual([lines[2], lines[5]], ["CPU:0 [17 EVENTS DROPPED]",
                                                "CPU:0 [EVENTS DROPPED]"])
        self.assertIn("may have discarded events", self.messages)
        self.run_ctfconv("-o", "ctf", "-w", "out", path)
        self.assertEqual(self.times("out"), [1, 2, 2, 3])
        self.assertIn("discarded 17 events", self.messages)


class Fields(KernelCase):
    def test_fields_keep_their_types_through_ctf(self):
        for shape in SHAPES:
            kernel = Kernel(**shape)
            kernel.declare("all", [
                ("s8 small", "b"), ("long wide", "l"), ("char name[4]", "4s"),
                ("char mac[6]", "6s"), ("s16 pair[1+1]", "2h"), ("__data_loc char[] path", "@"),
                ("__rel_loc u32 words[]", "@"), ("u16 rest[]", "0H")],
                '"%s %pM %s", REC->name, REC->mac, __get_str(path)')
            path = self.recording(kernel, kernel.record(
                "all", -2, -3, b"full", b"a\0b\0c\0", [-1, 2], b"/etc\0", kernel.pack("II", 1, 2)))
            fields = self.fields(path)[0]
            self.assertEqual({**fields, "rest": None}, {
                "small": -2, "wide": -3, "name": "full", "mac": [97, 0, 98, 0, 99, 0],
                "pair": [-1, 2], "path": "/etc", "words": [1, 2], "rest": None})
            self.run_ctfconv("-o", "ctf", "--force", "-w", "out", path)
            self.assertLessEqual(fields.items(), self.fields("out")[0].items())

    def test_a_stack_has_as_many_addresses_as_it_says(self):
        kernel = Kernel()
        kernel.declare("kernel_stack", [("int size", "i"), ("unsigned long caller[8]", "8L")],
                       '"%ps", (void *)REC->caller[0]', "ftrace")
        path = self.recording(kernel, kernel.record("kernel_stack", 2, [4, 5] + [0] * 6),
                              kernel.record("kernel_stack", 9, [1] * 8, tail=kernel.pack("L", 2)))
        self.assertEqual([fields["caller"] for fields in self.fields(path)],
                         [[4, 5], [1] * 8 + [2]])

    def test_trace_printk_is_rendered_as_the_kernel_would(self):
        for shape in SHAPES:
            kernel = Kernel(**shape)
            kernel.strings = {0x10: r"%c%hd %s %-3ld|%llx %pS %*d %d\n", 0x20: r"a\tb\n"}
            head = [("unsigned long ip", "L")]
            kernel.declare("bprint", [*head, ("const char * fmt", "L"), ("u32 buf[]", "0I")],
                           '"%ps: %s", (void *)REC->ip, REC->fmt', "ftrace")
            kernel.declare("bputs", [*head, ("const char * str", "L")],
                           '"%ps: %s", (void *)REC->ip, REC->str', "ftrace")
            arguments = kernel.pack("cxh4slQLii", b"x", -2, b"hi", -1, 2**40, 0x1104, 3, 5)
            path = self.recording(kernel, kernel.record("bprint", 0, 0x10, tail=arguments),
                                  kernel.record("bputs", 0, 0x20), kernel.record("bprint", 0, 9))
            self.assertEqual([fields["message"] for fields in self.fields(path)],
                             ["x-2 hi -1 |10000000000 beta+0x4   5 %d", "a\tb", ""])


class Damage(KernelCase):
    def setUp(self):
        super().setUp()
        self.kernel = ticking()
        self.tick = self.kernel.entry(1, self.kernel.record("tick", 0))

    def survivors(self, page, words):
        sound = self.kernel.page(50, self.tick)
        times = self.times(self.write("trace.dat", self.kernel.version_6([page + sound])), status=3)
        self.assertRegex(self.messages, rf"\Actfconv: trace.dat: offset \d+: .*{words}.*\n\Z")
        return times

    def test_an_entry_with_no_format_costs_only_itself(self):
        unknown = self.kernel.entry(1, self.kernel.pack("HHI", 99, 0, 0))
        page = self.kernel.page(0, (self.tick + unknown) * 2 + self.tick)
        self.assertEqual(self.survivors(page, r"id 99 .*\(24 bytes"), [1, 3, 5, 51])

    def test_a_bad_entry_costs_the_rest_of_its_page(self):
        short = self.kernel.entry(1, self.kernel.record("tick", 0)[:8])
        self.assertEqual(self.survivors(self.kernel.page(0, self.tick + short + self.tick),
                                        "doesn't fit its format"), [1, 51])

    def test_a_bad_or_blank_page_costs_only_itself(self):
        self.assertEqual(self.survivors(b"\x7f" * 4096, "no page starts here"), [51])
        self.assertEqual(self.survivors(bytes(4096), "blank"), [51])

    def test_a_cut_keeps_the_whole_entries_of_its_page(self):
        file = self.kernel.version_6([self.kernel.page(0, self.tick * 3)])
        self.assertEqual(self.times(self.write("t.dat", file[:-4096 + 16 + 40]), status=3), [1, 2])


if __name__ == "__main__":
    unittest.main()
