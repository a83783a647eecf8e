"""The ring input, and the header that writes it."""
import itertools
import random
import shutil
import subprocess
import unittest

from harness import ROOT, Case
from ring_pages import FORMATS, Ring

RING = Ring()
RESERVED = RING.entry(9, 0)


class Reader(Case):
    def ring(self, *cpus, formats=FORMATS):
        self.write("ring/printk_formats", formats)
        for number, pages in enumerate(cpus):
            self.write(f"ring/cpu{number}", pages)
        return "ring"

    def test_every_type_in_either_byte_order(self):
        for order, name in (("<", "le"), (">", "be")):
            ring = Ring(order, 128)
            pages = (ring.page(ring.stamp(0, 10**9), ring.entry(3, 1, 9, 10, 11),
                               ring.entry(1, 1, 2),
                               ring.entry(4, 0, 3) + b"abc\xff\xff\xff\xff\xff") +
                     ring.page(ring.entry(5, 1, 5, 0x20, 2**64 - 1, 255, 0x99, 3, 7)))
            events = self.events(f"--byte-order={name}", "--page-size=128", self.ring(pages))
            self.assertEqual(self.events("--page-size=128", self.ring(pages)), events)
            self.assertEqual([(event["ts"] - 10**9, event["name"], event["fields"])
                              for event in events], [
                (1, "large_blob", {"length": 9, "address": 10, "free": 11}),
                (2 + 2**28, "small_blob", {"data": "616263"}),
                (3 + 2**28, "ascii_format", {"message": "-1 0x00ff 0x99   7% %lu", "format": 32,
                                             "args": [2**64 - 1, 255, 0x99, 3, 7]})])

    def test_cpus_merge_in_time(self):
        events = self.events(self.ring(RING.ticks(range(1, 9000, 2)),
                                       RING.ticks(range(0, 9000, 2))))
        self.assertEqual([(event["ts"], event["packet"]["cpu_id"]) for event in events],
                         [(time, 1 - time % 2) for time in range(9000)])

    def test_time_is_linear_between_stamps_and_rounded_down(self):
        chance = random.Random(1)
        for _ in range(30):
            before, first, second, after = (chance.getrandbits(chance.randint(1, 50)) + 1
                                            for _ in range(4))
            gain = (first + second) * chance.randint(1, 3000) // 1000

            def pause(ticks):
                return RING.entry(1, ticks % 2**27, ticks >> 27)
            page = RING.page(RING.marker(0), pause(before), RING.stamp(0, 10**18), pause(first),
                             RING.marker(0), pause(second), RING.stamp(0, 10**18 + gain),
                             pause(after), RING.marker(0))
            self.assertEqual(self.times(self.ring(page)),
                             [10**18 + ticks * gain // (first + second)
                              for ticks in (-before, first, first + second + after)])

    def test_without_an_interval_the_rate_is_the_option_or_a_gigahertz(self):
        ring = self.ring(RING.page(RING.marker(0), RING.stamp(30, 10), RING.marker(30)))
        self.assertEqual(self.times(ring), [-20, 40])
        self.assertEqual(self.times("--tsc-hz=3000000000", ring), [0, 20])

    def test_damage_hides_ticks_so_each_side_counts_from_its_own_stamp(self):
        ring = self.ring(RING.page(RING.stamp(0, 0), RING.stamp(10, 20), RING.marker(1), RESERVED) +
                         RING.page(RING.marker(5), RING.stamp(1, 1000), RING.stamp(10, 1030)))
        self.assertEqual(self.times(ring, status=3), [22, 997])
        self.assertIn("ring/cpu0: offset 56: this entry's type is a reserved one (4040 bytes",
                      self.messages)

    def test_an_unknown_format_is_one_warning_and_loses_nothing(self):
        fields = self.fields(self.ring(RING.ticks(range(5000)), formats=""))
        self.assertEqual(fields[-1], {"message": "", "format": 16, "args": [4999]})
        self.assertRegex(self.messages, r"\A.*--elf.*\n\Z")

    def test_a_list_of_formats_can_be_typed_loosely(self):
        listed = '\ufeff# mine\r\n\r\n  0X10: "say \\"%lu\\"" \r\nnonsense\r\n'
        self.assertEqual(self.fields(self.ring(RING.ticks([5]), formats=listed))[0]["message"],
                         'say "5"')
        self.assertIn("printk_formats:4:1: ", self.messages)

    def test_smaller_pages_than_the_default_are_not_skipped_unseen(self):
        ring = self.ring(Ring(page_size=1024).ticks(range(160)))
        self.refuses("seem to have 1024 bytes", ring)
        self.assertEqual(self.times("--page-size=1024", ring), list(range(160)))

    def test_a_lone_file_must_be_named_as_a_ring(self):
        file = self.ring(RING.ticks([5])) + "/cpu0"
        self.refuses("name its format with -i", file)
        self.assertEqual(self.fields("-i", "ring", file)[0]["message"], "n=5")


PROGRAM = r"""
#include <ctfconv/ring-writer.h>
#include <stdio.h>
static uint64_t now = 12345, memory[4 * 256 / 8];
static uint64_t ticks(void) { return now; }
static uint64_t wall(uint64_t count) { return 1000000000000 + 2 * count; }
static bool put(const void *bytes, size_t size, void *file)
{
    return fwrite(bytes, size, 1, (FILE *)file) == 1;
}
int main(void)
{
    ctfconv_ring storage, *ring = &storage;
    ctfconv_ring_clock clock = {ticks, wall};
    if (!ctfconv_ring_init(ring, memory, sizeof memory, 256, CTFCONV_RING_%s, clock))
        return 1;
    %s
    fprintf(stderr, "%%d", (int)ring->refused);
    return !ctfconv_ring_dump(ring, put, stdout);
}
"""


@unittest.skipUnless(shutil.which("cc"), "there is no C compiler")
class Writer(Case):
    def compile(self, source, *flags, compiler="cc"):
        return subprocess.run([compiler, "-O2", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/include",
                               *flags, "-o", "program", source], cwd=self.folder, text=True,
                              stderr=subprocess.PIPE)

    def traced(self, statements, policy="STOP", flags=(), compiler="cc"):
        """Returns the events, and how many entries were refused."""
        done = self.compile(self.write("main.c", PROGRAM % (policy, statements)), *flags,
                            compiler=compiler)
        self.assertEqual(done.stderr, "")
        done = subprocess.run(["./program"], cwd=self.folder, capture_output=True, check=True)
        return (self.events("-i", "ring", "--page-size=256", "--elf=program",
                            self.write("dump", done.stdout)), int(done.stderr))

    def test_the_example_goes_the_whole_way_at_any_address(self):
        for flags in (["-fPIE", "-pie"], ["-fno-PIE", "-no-pie"], ["-static-pie", "-s"]):
            self.assertEqual(self.compile(ROOT / "examples/ring.c", "-pthread", *flags).stderr, "")
            subprocess.run(["./program"], cwd=self.folder, check=True)
            events = self.events("-i", "ring", "--elf", "program", ".")
            self.assertEqual([event["fields"].get("message") or event["fields"]["data"]
                              for event in events if event["packet"]["cpu_id"] == 1],
                             ["Opening sdb", "Reading sector 0-7", "Reading sector 8-15",
                              "Reading sector 16-23", "55aa"])

    def test_arguments_are_evaluated_once_and_keep_their_sign_in_c_and_c_plus_plus(self):
        for compiler in filter(shutil.which, ("cc", "c++", "clang")):
            events, _ = self.traced(r"""
                static char changing[] = "old";
                int n = -1;
                ascii_marker(ring, "none");
                ascii_marker(ring, "%d %ld %c %s %d%d%d%d\n", n--, -5L, 'c', "constant",
                             1, 2, 3, 4);
                ascii_marker(ring, "%d %s", n, changing);
                ctfconv_ring_time_stamp(ring);
                ctfconv_ring_large_blob(ring, (void *)8, 9, NULL);""", compiler=compiler)
            self.assertEqual([event["fields"]["message"] for event in events[:2]],
                             ["none", "-1 -5 c constant 1234"])
            self.assertRegex(events[2]["fields"]["message"], r"\A-2 0x[0-9a-f]+\Z")
            self.assertEqual(events[3]["fields"], {"length": 9, "address": 8, "free": 0})

    def test_a_full_ring_keeps_its_first_or_its_last_entries_with_true_times(self):
        loop = """for (uint64_t i = 0; i < 100; i++) {
                      now += i %% 3 == %d ? 1ull << 40 : i;
                      ascii_marker(ring, "%%d %%llu", (int)i, (unsigned long long)wall(now));
                  }"""
        for policy, phase in itertools.product(("STOP", "OVERWRITE"), range(3)):
            events, refused = self.traced(loop % phase, policy)
            numbers = [event["fields"]["args"][0] for event in events]
            self.assertGreater(len(numbers), 15)
            self.assertEqual((numbers, refused), (list(range(100 - refused)), refused)
                             if policy == "STOP" else (list(range(100 - len(numbers), 100)), 0))
            self.assertEqual([event["ts"] for event in events],
                             [event["fields"]["args"][1] for event in events])

    def test_a_blob_that_no_page_can_hold_is_refused_and_stops_nothing(self):
        events, refused = self.traced("""static char big[4096];
                                         ctfconv_ring_small_blob(ring, big, 201);
                                         ctfconv_ring_small_blob(ring, big, 4096);
                                         ctfconv_ring_small_blob(ring, big, 200);""")
        self.assertEqual(([event["fields"] for event in events], refused),
                         ([{"data": "00" * 200}], 2))

    def test_a_float_or_a_mismatched_argument_does_not_compile(self):
        for call in ('ascii_marker(ring, "%f", 1.5);', 'ascii_marker(ring, "%s", 1);'):
            self.assertIn("error", self.compile(self.write("a.c", PROGRAM % ("STOP", call))).stderr)

    def test_it_needs_no_library(self):
        source = self.write("bare.c", """
            #include <ctfconv/ring-writer.h>
            void _start(ctfconv_ring *ring, ctfconv_ring_clock clock, ctfconv_ring_sink sink,
                        void *memory, size_t size)
            {
                ctfconv_ring_init(ring, memory, size, 4096, CTFCONV_RING_STOP, clock);
                ascii_marker(ring, "%zu", size);
                ctfconv_ring_small_blob(ring, memory, size);
                ctfconv_ring_dump(ring, sink, 0);
            }""")
        self.assertEqual(self.compile(source, "-ffreestanding", "-nostdlib", "-static",
                                      "-fno-stack-protector").stderr, "")


if __name__ == "__main__":
    unittest.main()
