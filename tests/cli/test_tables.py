"""-o csv and -o stats, and the programs that users give their output to."""
import csv
import io
import json
import os
import shutil
import subprocess
import unittest
from collections import Counter
from random import Random

import harness
import random_ctf2
import shop
from harness import Case, bare_metadata, metadata, ticks


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline=""), strict=True))


class ShopCase(Case):
    def setUp(self):
        super().setUp()
        self.whole = self.events(self.trace(shop.METADATA, *shop.streams()))

    def named(self, name):
        return [event for event in self.whole if event["name"] == name]


class Tables(ShopCase):
    def table(self, path):
        return rows_of((self.folder / path).read_bytes().decode())

    def test_each_class_gets_a_table_with_its_fields_flattened(self):
        self.text("-o", "csv", "--allow-formulas", "-w", "out", "trace")
        self.assertEqual(sorted(os.listdir(self.folder / "out")),
                         ["shop_order.csv", "shop_pay.csv", "tick.csv"])
        self.assertEqual(self.table("out/shop_order.csv"), [
            {name: str(value) for name, value in {
                "ts": event["ts"], "stream": event["stream"], "cpu": event["packet"]["cpu"],
                "n": event["context"]["n"], "comm": f["comm"], "ret": f["ret"],
                "state": f["state"]["label"] or "", "state.value": f["state"]["value"],
                "count": f["count"], "items": str(f["items"]).replace(" ", ""),
                "at.x": f["at"]["x"],
                "at.y[0]": 7, "at.y[1]": f["at"]["y"][1], "big": f["big"]}.items()}
            for event in self.named("shop:order") for f in [event["fields"]]])
        self.assertEqual([(row["with.cash"], row["with.card"], float(row["sum"]))
                          for row in self.table("out/shop_pay.csv")],
                         [(str(f["with"].get("cash", "")), f["with"].get("card", ""), f["sum"])
                          for f in (event["fields"] for event in self.named("shop:pay"))])

    def test_one_class_goes_to_standard_output_or_a_file_and_several_need_a_folder(self):
        text = self.text("-o", "csv", "--event=tick", "--time=iso", "trace")
        self.assertRegex(text, r'\Ats,stream,cpu,n\r\n1970-01-01T00:00:01\.\d{9}Z,"stream_')
        self.text("-o", "csv", "--event=tick", "--time=iso", "-w", "one.csv", "trace")
        self.assertEqual(self.table("one.csv"), rows_of(text))
        self.refuses("need a table each", "-o", "csv", "trace")

    def test_every_row_of_any_trace_has_the_columns_of_its_header(self):
        for seed in range(40):
            text, stream, fields, _ = random_ctf2.make(Random(seed), 20)
            self.text("-o", "csv", "--force", "-w", "out", self.trace(text, stream, name="random"))
            rows = [row for path in (self.folder / "out").iterdir() for row in self.table(path)]
            self.assertEqual(len(rows), len(fields))
            self.assertFalse([row for row in rows if None in row or None in row.values()])

    def test_no_text_can_run_as_a_formula_or_choose_a_path(self):
        texts = [b"=1", b"+1", b"-1", b"@a", b"\t=1", b"\r=1", b"  =1"]
        self.trace(bare_metadata("""stream { event.header := struct { u8 id; }; };
            event { name = "../../x"; id = 0; fields := struct {
                string ts; enum : u8 { "=A1" } e; string all[17]; }; };
            event { name = "../../X"; id = 1; fields := struct { string s; }; };"""),
                   b"".join(b"\0" + text + b'\0\0="\0' + bytes(16) for text in texts) +
                   b"\1a\xff\0",
                   name="evil")
        self.text("-o", "csv", "-w", "out", "evil")
        self.assertEqual(sorted(os.listdir(self.folder / "out")), ["_._.._X-2.csv", "_._.._x.csv"])
        rows = self.table("out/_._.._x.csv")
        self.assertEqual([row["fields.ts"] for row in rows],
                         ["'" + text.decode() for text in texts])
        self.assertEqual((rows[0]["e"], json.loads(rows[0]["all"])[0]), ("'=A1", '="'))
        self.assertEqual(self.table("out/_._.._X-2.csv")[0]["s"], "a\ufffd")

    def test_force_replaces_only_tables_that_it_wrote(self):
        self.write("out/mine.csv", "a,b\n")
        self.refuses("more than an earlier output", "-o", "csv", "--force", "-w", "out", "trace")


class Summary(ShopCase):
    def summary(self, *arguments, **options):
        return json.loads(self.text("-o", "stats", "--stats-format=json", *arguments, **options))

    def test_it_counts_what_json_holds(self):
        summary, times = self.summary("trace"), [event["ts"] for event in self.whole]
        self.assertEqual([summary[key] for key in ("events", "begin", "end", "duration")],
                         [1200, times[0], times[-1], times[-1] - times[0]])
        self.assertEqual([(each["name"], each["events"]) for each in summary["names"]],
                         Counter(event["name"] for event in self.whole).most_common())
        self.assertEqual([each["events"] for each in summary["streams"]], [600, 600])
        rate = summary["rate"]
        self.assertEqual(Counter(dict(enumerate(rate["events"]))),
                         Counter((time - rate["begin"]) // rate["period"] for time in times))
        self.assertGreater(len(rate["events"]), 50)

    def test_the_text_names_the_producer_the_shares_and_the_losses(self):
        trace = self.trace(metadata(env='tracer_name = "a\\033b"; hostname = "box";'),
                           ticks(0, 1, 2) + ticks(99, number=1, discarded=7) + b"noise", name="t")
        text = self.text("-o", "stats", trace, status=3)
        for line in (r"producer  a\eb, on box", "duration  0.000000099 s", "rate      █▄    ",
                     "lost      7 events and 0 packets, in 1 place",
                     "damaged   5 bytes, in 1 place",
                     "           4 100.0%  tick"):
            self.assertIn("\n" + line, text)

    def test_a_trace_with_no_clock_or_no_events_has_one_too(self):
        for streams in ([b"\1"], []):
            trace = self.trace(bare_metadata("event { fields := struct { u8 n; }; };"), *streams,
                               name=f"t{len(streams)}")
            self.assertEqual([self.summary(trace)[key] for key in ("events", "rate")],
                             [len(streams), None])
            self.assertIn(f"events    {len(streams)}", self.text("-o", "stats", trace))


class Recipes(ShopCase):
    def follow(self, start):
        return subprocess.run(harness.documented("outputs.md", start), shell=True, check=True,
                              cwd=self.folder, env=harness.WITH_PROGRAM, text=True,
                              stdout=subprocess.PIPE).stdout

    @unittest.skipUnless(shutil.which("jq"), "jq is missing")
    def test_jq(self):
        self.assertEqual(len(self.follow("ctfconv -o json --time=iso").splitlines()),
                         sum(event["fields"].get("ret", 0) < 0 for event in self.whole))
        self.assertEqual(self.follow("ctfconv -o stats --stats-format").split()[0],
                         Counter(event["name"] for event in self.whole).most_common()[0][0])

    @unittest.skipUnless(shutil.which("duckdb"), "DuckDB is missing")
    def test_duckdb(self):
        self.assertEqual({row["name"]: int(row["failures"])
                          for row in rows_of(self.follow("ctfconv -o json -w events.jsonl"))},
                         Counter(event["name"] for event in self.whole
                                 if event["fields"].get("ret", 0) < 0))
        self.assertEqual({row["stream"]: int(row["events"])
                          for row in rows_of(self.follow("ctfconv -o csv -w tables"))},
                         {"stream_0": 600, "stream_1": 600})


if __name__ == "__main__":
    unittest.main()
