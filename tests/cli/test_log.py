"""Lines of text as events."""
import unittest

from harness import Case, metadata, needs, peer, ticks

DMESG = """\
[    0.000000] Linux version 6.1.0 (gcc 12.2.0) #1 SMP
[    0.000000] Command line: root=/dev/vda1 console="ttyS0"
[    0.412345]   indented, with a \\ and a\ttab
[   12.000001] usb 1-1: Produkt: Gerät?
[86400.999999] [drm] 100% ready
"""


class Logs(Case):
    def pairs(self, contents, *options):
        return [(event["ts"], event["fields"]["str"])
                for event in self.events("-i", "log", *options, self.write("log", contents))]

    @needs("babeltrace2")
    def test_the_text_is_that_of_babeltrace2(self):
        for contents in (DMESG, "no time\nat all\n"):
            self.write("log", contents)
            theirs = peer(self.folder, "babeltrace2", "-c", "src.text.dmesg", "-p", 'path="log"')
            self.assertEqual(self.text("-i", "log", "log"), theirs)
            self.assertEqual(len(theirs.splitlines()), len(contents.splitlines()))

    def test_a_line_without_a_time_has_that_of_the_one_before(self):
        self.assertEqual(self.pairs("head\n[1.5] a\nmore\n\n[2.25]b"),
                         [(1500000000, "head"), (1500000000, "a"), (1500000000, "more"),
                          (2250000000, "b")])
        self.assertEqual(self.pairs("[1.5] a\n", "--no-timestamps"), [(None, "[1.5] a")])

    def test_a_saved_file_reads_like_a_clean_one(self):
        clean = self.pairs(DMESG)
        for saved in ("\ufeff" + DMESG, DMESG.replace("\n", "\r\n"), DMESG[:-1], DMESG + "\n \n",
                      *(DMESG.replace("\n", ending) for ending in ("\r", "\n\r", "\r\r\n")),
                      DMESG.replace("[ ", "[\xa0"),
                      DMESG.replace("[ ", "\033[32m[ ").replace("0] ", "0] \033[0m")):
            self.assertEqual(self.pairs(saved), clean)
        self.refuses("this is UTF-16", "-i", "log", self.write("log", DMESG.encode("utf-16")))

    def test_many_lines_and_a_long_one_survive_ctf(self):
        lines = [(n * 1000, "x" * (300000 if n == 9000 else n % 50) + ".") for n in range(20000)]
        text = "".join(f"[0.{time // 1000:06}] {line}\n" for time, line in lines)
        self.assertEqual(self.pairs(text), lines)
        self.run_ctfconv("-i", "log", "-o", "ctf", "-w", "out", "-", input=text.encode())
        self.assertEqual(self.events("out"),
                         [{**event, "stream": "standard_input"}
                          for event in self.events("-i", "log", "log")])

    def test_it_merges_with_a_trace(self):
        self.trace(metadata(), ticks(10**9, 3 * 10**9))
        self.write("log", "[1970-01-01 00:00:02.000] between\n")
        self.assertEqual([event["name"] for event in self.events("-i", "log", "trace", "log")],
                         ["tick", "string", "tick"])


if __name__ == "__main__":
    unittest.main()
