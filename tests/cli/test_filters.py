"""--event, --where, --limit, --shard and --input-offset, against a plain filter of the JSON."""
import json
import shutil
import subprocess
import unittest
from fnmatch import fnmatchcase

import harness
import kernel_trace
import qemu_log
import ring_pages
import samples
import shop
from harness import Case, metadata, ticks

TESTS = {
    'comm ~ "kworker*" && (cpu == 1 || ret < 0)':
        lambda f, e: fnmatchcase(f["comm"], "kworker*") and (e["packet"]["cpu"] or f["ret"] < 0),
    "ret != 0": lambda f, e: f["ret"] != 0,
    "ret >= -1 && ret<=0x1": lambda f, e: -1 <= f["ret"] <= 1,
    "comm !~ '?[aü]s?'": lambda f, e: f["comm"] not in ("bash", "düse"),
    r'comm == "say \"hi\",\nthen"': lambda f, e: f["comm"] == shop.NAMES[-1],
    "comm": lambda f, e: f["comm"],
    'comm > "c"': lambda f, e: f["comm"] > "c",
    'state == "BUSY"': lambda f, e: f["state"]["label"] == "BUSY",
    "state != DEAD": lambda f, e: f["state"]["label"] != "DEAD",
    'state ~ "*D*"': lambda f, e: f["state"]["label"] in ("IDLE", "DEAD"),
    "state > 3": lambda f, e: f["state"]["value"] > 3,
    "items[1] == 2": lambda f, e: f["items"][1] == 2,
    "at.x < 0 && at.y[1]": lambda f, e: f["at"]["x"] < 0 and f["at"]["y"][1],
    "big > -1 && big > ret && big == 18446744073709551615": lambda f, e: f["big"],
    "count == ret": lambda f, e: f["count"] == f["ret"],
    'with.card == "visa"': lambda f, e: f["with"]["card"],
    "with.cash && sum < 0.75": lambda f, e: f["with"]["cash"] and f["sum"] < 0.75,
    "sum >= 1e19": lambda f, e: f["sum"] >= 1e19,
    "n & 4": lambda f, e: {**e["context"], **f}["n"] & 4,
    "context.n == 3": lambda f, e: e["context"]["n"] == 3,
    '$name ~ "*:pay" || `n` = 1':
        lambda f, e: e["name"] == "shop:pay" or {**e["context"], **f}["n"] == 1,
}


def holds(test, event):
    try:
        return bool(test(event["fields"], event))
    except LookupError:
        return False


class Filters(Case):
    def setUp(self):
        super().setUp()
        self.whole = self.events(self.trace(shop.METADATA, *shop.streams()))

    def assert_selects(self, test, *options):
        wanted = [event for event in self.whole if test(event)]
        self.assertTrue(0 < len(wanted) < len(self.whole))
        self.assertEqual(self.events(*options, "trace"), wanted)

    def test_where_and_its_negation(self):
        for text, test in TESTS.items():
            with self.subTest(text):
                self.assert_selects(lambda event: holds(test, event), "--where", text)
                self.assert_selects(lambda event: not holds(test, event), f"--where=!({text})")

    def test_names(self):
        self.assert_selects(lambda event: event["name"] == "shop:pay",
                            "--event=shop:*", "--exclude-event=*order")
        for options in (["--event=tick", "--event=shop:pay"], ["--event=tick, shop:p?y"]):
            self.assert_selects(lambda event: event["name"] != "shop:order", *options)

    def test_times_in_every_form(self):
        start = self.whole[0]["ts"]
        for begin, end, first, last in (
                ("+200ms", "+0.25s", start + 200_000_000, start + 250_000_000),
                ("+1500us", "+0.005m", start + 1_500_000, start + 300_000_000),
                ("1970-01-01T00:00:01.1Z", "1970-01-01T05:30:01,2+05:30",
                 1_100_000_000, 12 * 10**8),
                ("19700101T000001.5Z", "1969-12-31 16:00:01.55-08", 15 * 10**8, 155 * 10**7)):
            self.assert_selects(lambda event: first <= event["ts"] <= last, "-b", begin, "-e", end)

    def test_a_limit_counts_what_is_selected_and_holds_for_ctf_too(self):
        wanted = [event for event in self.whole if event["name"] == "tick"][:150]
        self.assertEqual(self.events("--event=tick", "--limit=150", "trace"), wanted)
        self.text("--event=tick", "--limit=150", "-o", "ctf", "-w", "out", "trace")
        self.assertEqual(self.events("out"), wanted)
        self.assertEqual(self.text("--limit=0", "trace") + self.messages, "")

    def test_a_mistake_is_named_with_the_nearest_right_word(self):
        for option, words in (
                ("--where=com == 1", 'no event has a field "com"; did you mean "comm"?'),
                ("--where=at.z", 'did you mean "at.x"?'),
                ('--where=state == "BUZY"', 'state has no label "BUZY"; did you mean "BUSY"?'),
                ("--where=comm == bash", "text needs quotes"),
                ("--where=comm < 3", "the types of comm and 3"),
                ("--where=(ret == 1", '")" should follow'),
                ("--where=ret == 1 and n", "column 10"),
                ("--where=" + "(" * 9000, "more than 100 within"),
                ("--where=" + "n||" * 9000, "limit of 4000"),
                ("--event=pay", 'did you mean "shop:pay"?'),
                ("--exclude-event=tock", 'did you mean "tick"?'),
                ("--shard=3/2", "I from 1 to N"), ("--begin=+5 weeks", "is not a time")):
            self.refuses(words, option, "trace")

    def test_a_selection_that_matches_nothing_says_so(self):
        for option in ("--where=ret == 99", "--event=zz*", "--begin=+1h"):
            self.assertEqual(self.text(option, "trace"), "")
            self.assertIn("the selection matches no event", self.messages)


class EveryInput(Case):
    def test_names_are_known_before_their_events_turn_up(self):
        for sample, name, field in ((samples.kernel(6), "tick", "n"),
                                    (samples.simpletrace(), "count", "large")):
            for path, contents in sample.files.items():
                self.write(f"trace/{path}", contents)
            self.assertEqual(self.times(f"--event={name}", f"--where={field} == 1201",
                                        *sample.arguments), [1201])
            self.refuses(f'did you mean "{field}"', f"--where={field}{field[-1]}",
                         *sample.arguments)

    def inputs(self):
        kernel, log = kernel_trace.ticking(), qemu_log.Log()
        times = [n * n for n in range(1, 30000)]
        cpus = [kernel_trace.ticks(kernel, times[::2]), kernel_trace.ticks(kernel, times[9000:])]
        for time in times[:3000]:
            log.add("count", time, 1, 2)
        self.write("trace-events", qemu_log.DECLARATIONS)
        self.write("ring/cpu0", ring_pages.Ring().ticks(times[:3000]))
        return [self.trace(shop.METADATA, *shop.streams(20000)), "ring",
                self.write("log", log.data),
                self.write("6.dat", kernel.version_6(cpus)),
                self.write("7.dat", kernel.version_7(cpus, method="zlib"))]

    def test_shards_hold_each_event_once(self):
        for path in self.inputs():
            for options, count in (([], 7), (["-b", "+1ms", "--clock-offset=5"], 3)):
                with self.subTest(path, options=options):
                    shards = [self.text("-o", "json", f"--shard={i + 1}/{count}", *options, path)
                              for i in range(count)]
                    self.assertTrue(all(shards))
                    self.assertTrue("".join(shards) == self.text("-o", "json", *options, path))

    def test_a_shard_of_a_pipe(self):
        log = qemu_log.Log().with_sample().data
        self.assertEqual(self.times("--shard=1/2", "-", input=log), [1000])

    def test_a_shard_reads_only_its_own_part(self):
        for path in self.inputs()[::3]:
            victim = self.folder / path
            victim = victim / "stream_0" if victim.is_dir() else victim
            data = bytearray(victim.read_bytes())
            data[len(data) // 8:len(data) // 8 + 100] = b"\x7f" * 100
            victim.write_bytes(data)
            self.text(path, status=3)
            self.assertTrue(self.text("--shard=4/4", path))

    def test_a_range_is_found_in_each_run_of_a_clock_that_was_reset(self):
        run = [ticks(*range(100 * n, 100 * n + 10)) for n in range(4000)]
        self.trace(metadata(), b"".join(run + run))
        self.assertEqual(self.times("-b", "0.0003", "-e", "0.000300001", "trace"),
                         [300000, 300001] * 2)

    @unittest.skipUnless(shutil.which("parallel"), "GNU parallel is missing")
    def test_the_recipe_for_gnu_parallel(self):
        whole = self.events(self.trace(shop.METADATA, *shop.streams()))
        recipe = harness.documented("selecting.md", "parallel ").replace("host1,host2", "2/:")
        subprocess.run(recipe, shell=True, check=True, cwd=self.folder,
                       env={**harness.WITH_PROGRAM, "HOME": str(self.folder)})
        lines = (self.folder / "all.jsonl").read_text().splitlines()
        self.assertEqual(list(map(json.loads, lines)), whole)

    def test_inputs_of_different_formats_merge_once_their_clocks_are_lined_up(self):
        kernel = kernel_trace.ticking()
        inputs = [self.trace(metadata(), ticks(10**9 + 5)),
                  self.write("a=b.dat", kernel.version_6([kernel_trace.ticks(kernel, [1, 9])])),
                  self.write("log", qemu_log.Log().add("stop", 2 * 10**9).data)]
        self.refuses("--input-offset", *inputs[:2])
        self.refuses("--input-offset", "-q", *inputs[1:])
        self.refuses("--input-offset", "-q", "--input-offset=log=0", *inputs)
        self.refuses('"other" is not an input', "--input-offset=other=0", inputs[0])
        offsets = ["--input-offset=a=b.dat=1970-01-01T00:00:01Z", "--input-offset=log=-999999993ns"]
        wanted = [10**9 + n for n in (1, 5, 7, 9)]
        self.assertEqual(self.times(*offsets, *inputs), wanted)
        self.text("-o", "ctf", "-w", "out", *offsets, *inputs)
        self.assertEqual(self.times("out"), wanted)


if __name__ == "__main__":
    unittest.main()
