"""LTTng live, from the real daemons and from a relay that can't be trusted."""
import json
import re
import signal
import struct
import time
import unittest
from random import Random

from harness import Case, metadata, needs, packet, ticks, tracer
from mock_relay import Relay

PERIOD = 0.3
LATE_CLASS = "event { name = late; id = 1; fields := struct { string word; }; };"


def essence(events):
    return sorted(json.dumps(event) for event in events)


@needs("lttng-relayd", "lttng-sessiond")
class RealRelay(Case):
    def start_session(self, channel="--subbuf-size=16k"):
        self.tracer = self.enterContext(tracer.Tracer())
        self.kitchen = self.tracer.build_kitchen()
        self.url = self.tracer.create_live("dinner", PERIOD)
        self.tracer.record("kitchen:*", "vtid", channel)

    def watch(self, *arguments):
        viewer = self.start(*arguments, self.url)
        tracer.wait_until(lambda: "1 client(s)" in self.text(self.url.split("/host/")[0]))
        return viewer

    def stored(self):
        return self.events(self.tracer.home / "relayed")

    def test_the_live_events_are_those_of_the_stored_trace(self):
        """The buffers can hold all, since a live session drops events even when told to block."""
        self.start_session("--subbuf-size=16k --num-subbuf=128")
        viewer = self.watch("-o", "json")
        self.tracer.run(self.kitchen, "30000")
        viewer.wait_for_lines(30000)
        time.sleep(3 * PERIOD)
        self.tracer.run(self.kitchen, "7")
        self.tracer.lttng("destroy")
        self.assertEqual(viewer.finish(), (0, ""))
        self.assertEqual([json.loads(line) for line in viewer.lines()], self.stored())
        self.assertEqual(len(viewer.lines()), 30007)

    def test_it_shows_events_while_other_streams_are_idle_and_sleeps_meanwhile(self):
        self.start_session()
        viewer = self.watch()
        for count in (1, 2, 3):
            self.tracer.run(self.kitchen, "1")
            viewer.wait_for_lines(count)
        self.assertLess(viewer.busy_share(), 0.2)
        self.assertEqual(viewer.finish(signal.SIGINT), (0, ""))

    def test_a_trace_for_each_process_is_written_as_ctf(self):
        self.start_session("--buffers-pid --subbuf-size=16k")
        viewer = self.watch("-o", "ctf", "-w", "out")
        programs = [self.tracer.start(self.kitchen, "100", "stay", stdin=-1) for _ in range(3)]
        time.sleep(1 + 4 * PERIOD)
        for program in programs:
            program.communicate()
        self.tracer.lttng("destroy")
        self.assertEqual(viewer.finish(), (0, ""))
        self.assertEqual(len(list(self.folder.glob("out/*/metadata"))), 3)
        self.assertEqual(essence(self.events("out")), essence(self.stored()))
        self.assertEqual(len(self.stored()), 300)

    def test_a_killed_relay_is_reported_with_what_was_converted(self):
        self.start_session()
        viewer = self.watch("-o", "json")
        self.tracer.run(self.kitchen, "500")
        viewer.wait_for_lines(500)
        self.tracer.relay.kill()
        status, said = viewer.finish()
        self.assertEqual(status, 3)
        self.assertRegex(said, r"\Actfconv: net://127.0.0.1:\d+: the connection was lost: .*\n"
                               r"ctfconv: in all: 500 events converted.*\n\Z")
        self.assertEqual([json.loads(line) for line in viewer.lines()], self.stored())

    def test_it_lists_the_sessions_and_names_one_that_is_missing(self):
        self.start_session()
        self.assertRegex(self.text(self.url.split("/host/")[0]),
                         rf"\A{re.escape(self.url)} \(timer = 300000, \d+ stream\(s\), 0 client")
        self.refuses("the relay has none such", self.url + "s")
        self.watch()
        self.refuses("another viewer is attached", self.url)


class MockRelay(Case):
    def test_a_stream_that_is_behind_holds_the_others_back(self):
        relay = Relay(metadata(), [ticks(10, 40), ticks(70, number=1)],
                      [None, None, 15, None, ticks(20, 50, stream=1), None, 60, None])
        self.assertEqual(self.times(relay.url), [10, 20, 40, 50, 70])

    def test_classes_and_streams_can_come_later(self):
        late = packet([struct.pack("<BQ", 1, 30) + b"hi\0"], stream=1)
        for output in ("json", "ctf", "stats", "perfetto", "csv"):
            relay = Relay(metadata(), [ticks(10), None, LATE_CLASS, [late], None, None])
            self.run_ctfconv("-o", output, "-w", output, "--exclude-event=no", relay.url)
        self.assertEqual(self.fields("ctf"), [{"n": 10}, {"word": "hi"}])
        self.assertTrue((self.folder / "ctf/metadata").exists())
        self.assertIn("late", (self.folder / "stats").read_text())
        self.assertIn(b"word", (self.folder / "perfetto").read_bytes())
        self.assertIn(',"hi"', (self.folder / "csv/late.csv").read_text())

    def test_selections_and_offsets_apply(self):
        def relay():
            return Relay(metadata(), [None, ticks(10, 20), None, ticks(30, 40, number=1)]).url
        self.assertEqual(self.times("--begin=+15ns", relay()), [30, 40])
        self.assertEqual(self.times("--where=n>10", "--limit=2", relay()), [20, 30])
        url = relay()
        self.assertEqual(self.times(f"--input-offset={url}=+5ns", url), [15, 25, 35, 45])
        self.refuses("--shard needs a trace that is complete", "--shard=1/2", relay())

    def test_events_beyond_their_packets_end_do_not_wait_for_themselves(self):
        relay = Relay(metadata(), [ticks(*range(10, 50000), end=10), None, ticks(50000, number=1)])
        self.assertEqual(self.times(relay.url), list(range(10, 50001)))

    def test_a_loss_names_the_stream_by_its_url(self):
        relay = Relay(metadata(), [ticks(1), ticks(2, number=1, discarded=4)])
        self.assertEqual(self.times(relay.url), [1, 2])
        self.assertRegex(self.messages, f'discarded 4 events.* "{relay.url}/ust/uid/0/stream_1"')

    def test_no_answer_can_crash_or_hang_it(self):
        random = Random(8)

        def tamper(number, answer):
            if number != victim:
                return answer
            at = random.randrange(min(len(answer), 70))
            return answer[:at] + random.choice([b"", b"\xff" * 8 + answer[at + 8:],
                                                bytes([answer[at] ^ 0x40]) + answer[at + 1:]])
        for victim in list(range(16)) * 3:
            relay = Relay(metadata(), [ticks(1, 2), ticks(3, number=1)], [ticks(4, stream=1)],
                          tamper=tamper)
            self.run_ctfconv("-o", "json", relay.url, status=(0, 1, 3))
            self.assertRegex(self.messages, r"\A(ctfconv: .*\n)*\Z")

    def test_a_name_from_the_relay_cannot_drive_the_terminal(self):
        relay = Relay("", tamper=lambda _, answer: answer.replace(b"s\0\0\0", b"\x1b[2J"))
        self.assertNotIn("\x1b", self.text(relay.address))

    def test_bad_addresses_are_explained(self):
        self.refuses("cannot connect", f"net://127.0.0.1:{tracer.free_ports(1)[0]}")
        self.refuses("this is not net://HOST", "net://127.0.0.1/dinner")
        self.refuses("no format reads such a URL", "gopher://127.0.0.1/")


if __name__ == "__main__":
    unittest.main()
