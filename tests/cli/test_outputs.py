"""The text and JSON outputs."""
import struct
import unittest

from harness import Case, bare_metadata, metadata, ticks

TIME = 1_700_000_000_000_000_005
VALUES = bare_metadata("""
    enum state : s8 { OFF, ON = 1 ... 5, "ALSO \\"ON\\"" = 5 };
    event { name = all; fields := struct {
        integer { size = 5; signed = 1; base = 16; } hex;
        integer { size = 3; base = 2; } bits;
        integer { size = 8; base = 8; } octal;
        floating_point { exp_dig = 11; mant_dig = 53; } real;
        string text;
        enum state states[3];
        enum : u8 { a, b } tag;
        variant <tag> { u8 a; struct { } b; } choice;
    }; };""")
VALUES_STREAM = b"\x5f\x08" + struct.pack("<d", 1234567.125) + b"a'\n\xff\0" + bytes([0, 5, 9, 1])


class Text(Case):
    def line(self, *options, **more):
        self.trace(metadata(env='hostname = "box"; procname = "p"; vpid = 7; domain = "ust";'),
                   ticks(TIME, TIME + 1_500_000_000))
        return self.text(*options, "trace", **more).splitlines()[1]

    def test_each_kind_of_value_prints_as_in_babeltrace2(self):
        self.assertEqual(
            self.text(self.trace(VALUES, VALUES_STREAM)),
            'all: { hex = 0xFF, bits = 0b010, octal = 010, real = 1.23457e+06, '
            'text = "a\\\'\\n\udcff", states = [ [0] = ( "OFF" : container = 0 ), '
            '[1] = ( { "ON", "ALSO \\"ON\\"" } : container = 5 ), '
            '[2] = ( <unknown> : container = 9 ) ], tag = ( "b" : container = 1 ), '
            'choice = { { } } }\n')

    def test_the_clock_options_change_the_time(self):
        cases = {
            (): "[22:13:21.500000005] (+1.500000000) box:p:(7) tick: { cpu = 0 }, { n = ",
            ("--no-delta",): "[22:13:21.500000005] box",
            ("--clock-date",): "[2023-11-14 22:13:21.500000005] (+1.5",
            ("--clock-seconds",): "[1700000001.500000005] (+1.5",
            ("--clock-cycles",): "[01700000001500000005] (+001500000000) box",
        }
        for options, start in cases.items():
            self.assertEqual(self.line(*options)[:len(start)], start)

    def test_times_are_local_unless_clock_gmt(self):
        self.assertEqual(self.line(env={"TZ": "EST5"})[:6], "[17:13")
        self.assertEqual(self.line("--clock-gmt", env={"TZ": "EST5"})[:6], "[22:13")

    def test_names_and_fields_replace_the_defaults(self):
        self.assertRegex(self.line("-n", "none", "-f", "trace:domain,loglevel"),
                         r"\) ust:TRACE_INFO \(6\) tick: { 0 }, { \d+ }$")
        self.assertRegex(
            self.line("--names=header,scope", "--names=payload", "--fields=trace:vpid"),
            r"^timestamp = \S+, delta = \S+, trace:vpid = \(7\), name = tick, "
            r"stream.packet.context = { 0 }, event.fields = { n = \d+ }$")
        self.refuses('"bogus" is not one of: payload', "--names=bogus", "trace")

    def test_colour_is_for_terminals_unless_asked_for(self):
        coloured = "{ \033[36mcpu\033[0m = \033[1m0\033[0m }"
        self.assertIn(coloured, self.line("--color=always"))
        self.assertNotIn("\033", self.line(env={"TERM": "xterm"}))
        self.assertIn(coloured.encode(),
                      self.on_terminal("trace", env={"TERM": "xterm", "NO_COLOR": ""}))
        self.assertNotIn(b"\033", self.on_terminal("trace", env={"TERM": "xterm", "NO_COLOR": "1"}))

    def test_a_trace_cannot_send_commands_to_a_terminal(self):
        self.trace(bare_metadata('env { hostname = "\\033[2J"; }; // \033[2J\n'
                                 'event { name = "a\\rb"; fields := struct { string s; }; };'),
                   b"\xc2\x9b2J\0")
        self.assertEqual(self.on_terminal("--color=never", "trace"),
                         b'\\e[2J a\\rb: { s = "\\xc2\\x9b2J" }\n')
        self.assertNotIn(b"\033", self.on_terminal("-o", "ctf-metadata", "trace"))


class Json(Case):
    def test_a_line_has_every_key_in_order(self):
        self.assertEqual(self.text("-o", "json", self.trace(metadata(), ticks(7))),
                         '{"ts":7,"name":"tick","stream":"stream_0","packet":{"cpu":0},'
                         '"context":{},"fields":{"n":7}}\n')

    def test_each_kind_of_value_has_its_shape(self):
        [event] = self.events(self.trace(VALUES, VALUES_STREAM))
        self.assertIsNone(event["ts"])
        self.assertEqual(event["fields"], {
            "hex": -1, "bits": 2, "octal": 8, "real": 1234567.125, "text": "a'\n\ufffd",
            "states": [{"label": "OFF", "value": 0}, {"label": 'ON|ALSO "ON"', "value": 5},
                       {"label": None, "value": 9}],
            "tag": {"label": "b", "value": 1}, "choice": {"b": {}}})

    def test_time_can_be_iso_or_relative(self):
        self.trace(metadata(), ticks(TIME, TIME + 3))
        self.assertEqual(self.times("--time=iso", "trace", env={"TZ": "EST5"})[0],
                         "2023-11-14T22:13:20.000000005Z")
        self.assertEqual(self.times("--time=relative", "trace"), [0, 3])

    def test_two_contexts_with_one_name_keep_both_values(self):
        self.trace(bare_metadata("stream { event.context := struct { u8 pid; }; };"
                                 'event { name = "\\"\\xff"; context := struct { u8 pid; }; };'),
                   b"\1\2")
        [event] = self.events("trace")
        self.assertEqual((event["name"], event["context"]), ('"\ufffd', {"pid": 1, "pid_": 2}))

    def test_it_keeps_the_clock_readings_that_text_leaves_out(self):
        self.trace(bare_metadata("clock { name = c; }; event { name = e; fields := struct {"
                                 "integer { size = 8; map = clock.c.value; } at; u8 n; }; };"),
                   b"\1\2")
        self.assertEqual(self.fields("trace"), [{"at": 1, "n": 2}])
        self.assertIn("e: { n = 2 }", self.text("trace"))


if __name__ == "__main__":
    unittest.main()
