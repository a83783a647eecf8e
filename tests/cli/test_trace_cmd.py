"""--style=trace-cmd, against what trace-cmd itself prints."""
import itertools
import random
import shutil
import subprocess
import unittest

import harness
from kernel_trace import Kernel, ticking, ticks

FIELDS = [("int i", "i"), ("s16 h", "h"), ("u8 b", "B"), ("u8 pad", "B"), ("u64 q", "Q"),
          ("void * p", "L"), ("const char * s", "L"), ("char name[8]", "8s"), ("u32 w[3]", "3I"),
          ("u8 mac[6]", "6s"), ("u8 v4[4]", "4s"), ("u8 v6[16]", "16s"), ("u8 socket[28]", "28s"),
          ("__data_loc char[] text", "@"), ("__data_loc u8[] data", "@")]
FORMATS = [
    '"%d %5d %-5d| %05d %u %x %#x %#o %hhd %ld", ' + ", ".join(["REC->i"] * 10),
    '"%d %hd %lld %llu %020llx %.3d %*d", REC->h, REC->h, REC->q, REC->q, '
    'REC->q, REC->b, 4, REC->b',
    '"%p %20p %ps %pS %pf %pK", ' + ", ".join(["REC->p"] * 6),
    '"%s|%10s|%-10s|%.2s|%.*s|%s", ' + "REC->name, " * 4 + "3, __get_str(text), __get_str(text)",
    '"%llu %llu %d %llx", REC->q / 3 + REC->i * 2 - 1, REC->q >> 3 | REC->b << 2, '
    '!REC->b || REC->h >= 0 && REC->i != 1, (u16)REC->q + (~REC->b) % 3 + (REC->w[1]) + omega',
    '"%s %d", REC->b & 1 ? "odd" : REC->b & 2 ? REC->name : "", REC->b < 9 ? REC->i : -1',
    '"%s|%4s", __print_flags(REC->b, "|", { 1, "A" }, { 6, "BC" }, { 1 << 3, "D" }, { -1, "no" }),'
    ' __print_flags(REC->b, "", { 1, "A" }, { 2, "B" })',
    '"%s %-8s|", __print_symbolic(REC->b, { 0, "zero" }, { TIMER_SOFTIRQ, "one" }), '
    '__print_symbolic(REC->b, { 2, "two" })',
    '"%s %s %*ph %*phC %d", __print_hex(REC->mac, 4), __print_hex_str(__get_dynamic_array(data), '
    '__get_dynamic_array_len(data)), 3, __get_dynamic_array(data), REC->b, '
    '__get_dynamic_array(data), __get_dynamic_array_len(text)',
    '"%s %s", __get_bitmask(data), __get_cpumask(data)',
    '"%pM %pm %pMF %pMR %pM", REC->mac, REC->mac, REC->mac, REC->mac, REC->v4',
    '"%pI4 %pi4 %pI4l %pI6 %pi6 %pI6c", REC->v4, REC->v4, REC->v4, REC->v6, REC->v6, REC->v6',
    '"%pU %pUB %pUl %pUL", REC->v6, REC->v6, REC->v6, REC->v6',
    r'"100%% a\tb\n" "second %d\n", REC->b',
]
# For these, trace-cmd takes the traced machine to have the byte order of its own.
NATIVE_FORMATS = ['"%s", REC->s', '"%s", __print_array(REC->w, 3, 4)',
                  '"%pISpc %pIS", REC->socket, REC->socket']


def random_values(chance, kernel):
    def number(bits):
        return chance.choice([0, 1, 2, 2**bits - 1, chance.getrandbits(bits)])
    v6 = chance.choice([b"".join(chance.choice([bytes(2), bytes(2), chance.randbytes(2)])
                                 for _ in range(8)), bytes(10) + b"\xff\xff\1\2\3\4"])
    return [number(32) - 2**31, number(16) - 2**15, number(chance.choice([4, 8])), 0, number(64),
            chance.choice([0, 0xfff, 0x1000, 0x1234, 0x2000, 0x2001]), chance.choice([0x10, 0x11]),
            chance.choice([b"", b"eight ch", b"abc"]), [number(32) for _ in range(3)],
            chance.randbytes(6), chance.randbytes(4), v6,
            kernel.pack("H", chance.choice([2, 10])) + chance.randbytes(6) + v6,
            chance.choice([b"\0", b"some text\0"]), chance.randbytes(8)]


@unittest.skipUnless(shutil.which("trace-cmd"), "trace-cmd is missing")
class AsTraceCmd(harness.Case):
    def assert_same(self, file):
        path = self.write("trace.dat", file)
        theirs = subprocess.run(["trace-cmd", "report", "-N", "-t", path], cwd=self.folder,
                                capture_output=True, check=True).stdout
        self.assertGreater(theirs.count(b"\n"), 2)
        self.assertLessEqual(theirs.count(b"FAILED"), 1)
        ours = self.run_ctfconv("--style=trace-cmd", path)
        for lines in itertools.zip_longest(ours.splitlines(), theirs.splitlines()):
            self.assertEqual(*lines)

    def test_print_formats(self):
        chance = random.Random(1)
        for order, long_size in (("<", 8), ("<", 4), (">", 8)):
            kernel = Kernel(order, long_size)
            kernel.strings = {0x10: r"constant\n"}
            for number, text in enumerate(FORMATS + NATIVE_FORMATS * (order == "<")):
                kernel.declare(f"event_{'x' * number}", FIELDS, text)
            kernel.declare("unparsed", FIELDS[:9] + FIELDS[-2:-1], '"%d", unknown(REC->i)')
            records = [kernel.record(name, *random_values(chance, kernel),
                                     pid=chance.choice([0, 7, 9, 1234567]))
                       for name in list(kernel.formats)[:-1] for _ in range(40)]
            records.append(kernel.record("unparsed", -1, -2, 3, 0, 2**63, 5, 6, b"abc", [1, 2, 3],
                                         b"text\0"))
            with self.subTest(order=order, long_size=long_size):
                self.assert_same(kernel.version_6([kernel.pages(enumerate(records))]))

    def test_instances_clocks_and_time_options(self):
        kernel = ticking()
        cpus = [ticks(kernel, [1, 10**9, 10**15]), ticks(kernel, [3000])]
        guest = kernel.pack("QIII9Q", 1, 1, 1, 3, 0, 2000, 4000, 100, 200, 200, 1, 1, 1)
        for option in ((4, b"local [counter]\0"), (1, b"0x5f5e100\0"), (7, b"123\0"), (12, guest),
                       (14, kernel.pack("IIQ", 715827883, 31, 0))):
            for container in (kernel.version_6, kernel.version_7):
                with self.subTest(option=option[0], container=container.__name__):
                    self.assert_same(container(cpus, [option], {"one": cpus, "second": cpus}))


class OnItsOwn(harness.Case):
    def message(self, print_format, *arguments):
        kernel = Kernel()
        kernel.declare("e", [("int i", "i"), ("char name[8]", "8s")], print_format)
        file = kernel.version_6([kernel.pages([(1, kernel.record("e", 65, b"a\x1b[0m"))])])
        return self.write("trace.dat", file)

    def test_a_character_is_printed_and_shifts_no_argument(self):
        path = self.message("\"%c%c %+d\", REC->i, REC->i ? 'y' : 'n', REC->i")
        self.assertRegex(self.text("--style=trace-cmd", path), r" Ay \+65\n\Z")

    def test_no_format_can_crash_the_run(self):
        for text, ending in (('"%d", REC->i / 0 + REC->i % 0', " 0"),
                             ('"%d", ' + "(" * 50000 + "1" + ")" * 50000, "FAILED TO PARSE.*"),
                             ('"%d", ' + "1+" * 50000 + "1", "FAILED TO PARSE.*"),
                             ('"%s", __print_hex(REC->name, 4 / 0)', "FAILED TO PARSE.*"),
                             ('"%s", __print_flags(REC->none, "|", { 1, "a" })', "PARSE.*"),
                             ('"%s", __print_symbolic(1, { A b[2]; c:3, "d" })', "PARSE.*"),
                             ('"%d", 1 + \xe9', "FAILED TO PARSE.*"),
                             ('"%s", __print_hex(REC->name, 99999)', " 61 1b 5b 30 6d 00 00 00")):
            self.assertRegex(self.text("--style=trace-cmd", self.message(text)), ending + r"\n\Z")

    def test_a_terminal_is_sent_no_controls(self):
        path = self.message('"%s %s", REC->name, REC->i ? REC->name : ""')
        self.assertIn(rb" a\e[0m a\e[0m", self.on_terminal("--style=trace-cmd", path))

    def test_any_input_can_be_printed_in_the_style(self):
        trace = self.trace(harness.metadata(), harness.ticks(5, stream=3))
        self.assertEqual(self.text("--style=trace-cmd", trace),
                         "           <...>-0     [003]     0.000000005: "
                         "tick:                 n=5\n")


if __name__ == "__main__":
    unittest.main()
