"""-o perfetto, read back by a decoder here and, where it is installed, by Perfetto's engine."""
import os
import shlex
import struct
import subprocess
import unittest
from collections import defaultdict
from random import Random

import kernel_trace
import random_ctf2
import shop
from harness import Case, metadata, packet

# A command that takes a trace and queries, and prints each row with | between its values.
ENGINE = shlex.split(os.environ.get("CTFCONV_PERFETTO_SQL", ""))
NAMES = ["a_entry", "a_exit", "b.begin", "b.end", "syscall_entry_x", "syscall_exit_x", "lone_start",
         "p:ask", "p:answer"]
TEXT = metadata(more="".join(
    f'event {{ name = "{name}"; id = {number}; context := struct {{ u8 vpid; u8 vtid; }}; '
    f"fields := struct {{ u8 {'ret' if 'syscall_exit' in name else 'n'}; }}; }};"
    for number, name in enumerate(NAMES, 1)))


def decode(data):
    """A message's fields, each as a list."""
    fields, at = defaultdict(list), 0

    def varint():
        nonlocal at
        start = at
        while data[at] & 128:
            at += 1
        at += 1
        return sum((byte & 127) << 7 * n for n, byte in enumerate(data[start:at]))
    while at < len(data):
        tag = varint()
        value = 8 if tag & 7 == 1 else varint()
        if tag & 7:
            assert at + value <= len(data)
            value, at = data[at:at + value], at + value
        fields[tag >> 3].append(value)
    return fields


def value_of(argument, names):
    if argument[11]:
        return arguments_of(argument[11], names)
    found = ([value - (value >> 63 << 64) for value in argument[4]] + argument[3] + argument[7] +
             [text.decode() for text in argument[6]] + list(map(bool, argument[2])) +
             [struct.unpack("<d", value)[0] for value in argument[5]])
    return found[0] if found else [value_of(decode(each), names) for each in argument[12]]


def arguments_of(arguments, names):
    return {names[3][each[1][0]]: value_of(each, names) for each in map(decode, arguments)}


def slices_of(data):
    """Each is its track, name, time, duration (None for an instant) and arguments."""
    names, tracks, stacks, slices = defaultdict(dict), {}, defaultdict(list), []
    packets = [decode(each) for each in decode(data)[1]]
    for each in packets:
        for kind, entries in decode(b"".join(each[12])).items():
            names[kind].update((entry[1][0], entry[2][0].decode())
                               for entry in map(decode, entries))
        for track in map(decode, each[60]):
            thread = decode(b"".join(track[4]))
            tracks[track[1][0]] = tuple(thread[1] + thread[2]) or b"".join(track[2]).decode()
    for each in sorted((each for each in packets if each[11]), key=lambda each: each[8]):
        event, time = decode(each[11][0]), each[8][0]
        stack, arguments = stacks[event[11][0]], arguments_of(event[4], names)
        if event[9] == [2]:
            ended = stack.pop()
            ended[3:] = time - ended[2], {**ended[4], **arguments}
        else:
            slices.append([tracks[event[11][0]], names[2][event[10][0]], time, None, arguments])
            stack += slices[-1:] * (event[9] == [1])
    return slices


class PerfettoCase(Case):
    def happening(self, *events):
        """Takes the names of events, at the times 1, 2 and so on; a pair has a thread too."""
        events = [each if isinstance(each, tuple) else (each, 7) for each in events]
        return self.trace(TEXT, packet([
            struct.pack("<BQBBB", NAMES.index(name) + 1, time, 5, tid, time % 256)
            for time, (name, tid) in enumerate(events, 1)]))

    def kernel(self):
        kernel = kernel_trace.ticking()
        kernel.declare("sched_switch", [
            ("char prev_comm[8]", "8s"), ("int prev_pid", "i"), ("int prev_prio", "i"),
            ("long prev_state", "l"), ("char next_comm[8]", "8s"), ("int next_pid", "i"),
            ("int next_prio", "i")], '""')
        return self.write("trace.dat", kernel.version_6([b"", kernel.pages([
            (10, kernel.record("sched_switch", b"idle", 0, 120, 0, b"worker", 7, 110, pid=0)),
            (20, kernel.record("tick", 1)),
            (30, kernel.record("sched_switch", b"worker", 7, 110, 256, b"idle", 0, 120))])]))


class Slices(PerfettoCase):
    def slices(self, *arguments):
        return slices_of(self.run_ctfconv("-o", "perfetto", *arguments))

    def shapes(self, *arguments):
        return [tuple(each[1:4]) for each in self.slices(*arguments)]

    def test_pairs_nest_on_their_thread_and_keep_the_fields_of_both_ends(self):
        trace = self.happening("syscall_entry_x", "b.begin", ("a_entry", 8), "b.end",
                               "syscall_exit_x", ("a_exit", 8))
        self.assertEqual(self.slices(trace), [
            [(5, 7), "syscall_x", 1, 4, {"n": 1, "ret": 5}],
            [(5, 7), "b", 2, 2, {"n": 2, "end_n": 4}],
            [(5, 8), "a", 3, 3, {"n": 3, "end_n": 6}]])

    def test_what_has_no_partner_is_an_instant(self):
        trace = self.happening("a_exit", "lone_start", "b.begin", "b.end")
        self.assertEqual(self.shapes("--exclude-event=b.end", trace),
                         [("a_exit", 1, None), ("lone_start", 2, None), ("b.begin", 3, None)])

    def test_a_slice_whose_end_was_lost_ends_with_its_parent_or_the_next_system_call(self):
        trace = self.happening("syscall_entry_x", "syscall_entry_x", "a_entry", "syscall_exit_x")
        self.assertEqual(self.shapes(trace),
                         [("syscall_x", 1, 1), ("syscall_x", 2, 2), ("a", 3, 1)])

    def test_slices_beyond_perfettos_depth_become_instants(self):
        shapes = self.shapes(self.happening(*["a_entry"] * 260, *["a_exit"] * 260))
        self.assertEqual((shapes[0], shapes[249], shapes[250]),
                         (("a", 1, 519), ("a", 250, 21), ("a_entry", 251, None)))

    def test_the_users_own_pairs_may_cross_others(self):
        trace = self.happening("a_entry", "p:ask", "a_exit", "p:answer")
        self.assertEqual(self.shapes("--slice=p:ask:p:answer", trace),
                         [("a", 1, 2), ("p:ask", 2, 2)])
        self.refuses('did you mean "p:answer"', "-o", "perfetto", "--slice=p:ask:p:anser", trace)

    def test_fields_are_the_arguments_and_the_bytes_never_depend_on_the_threads(self):
        trace = self.trace(shop.METADATA, *shop.streams(3000))
        wanted = [[f"CPU {event['packet']['cpu']}", event["name"], event["ts"], None,
                   {**event["context"], **event["fields"]}] for event in self.events(trace)]
        for *_, fields in wanted:
            if "state" in fields:
                fields["state"]["label"] = fields["state"]["label"] or ""
        self.assertEqual(self.slices(trace), wanted)
        self.assertEqual(len({self.run_ctfconv("-o", "perfetto", f"-j{n}", trace)
                              for n in (1, 2, 5)}), 1)

    def test_a_switch_is_no_slice_and_a_terminal_gets_no_binary(self):
        self.assertEqual(self.slices(self.kernel()),
                         [[(7, 7), "tick", 20, None, {"flags": 1, "preempt_count": 2, "n": 1}]])
        self.assertEqual(self.on_terminal("-o", "perfetto", "trace.dat", status=1), b"")


@unittest.skipUnless(ENGINE, "CTFCONV_PERFETTO_SQL names no way to run Perfetto's engine")
class Engine(PerfettoCase):
    def ask(self, trace, *queries):
        self.text("-o", "perfetto", "-w", "out", trace)
        errors = "select name from stats where value > 0 and severity != 'info'"
        return subprocess.run([*ENGINE, self.folder / "out", errors, *queries], check=True,
                              text=True, capture_output=True).stdout.splitlines()

    def test_slices_and_their_threads(self):
        self.assertEqual(self.ask(
            self.happening("a_entry", "lone_start", "a_exit"),
            "select s.name, dur, depth, tid, pid from slice s "
            "join thread_track t on track_id = t.id "
            "join thread using (utid) join process using (upid)"),
            ["a|2|0|7|5", "lone_start|0|1|7|5"])

    def test_scheduling(self):
        self.assertEqual(self.ask(self.kernel(), "select ts, dur, cpu, name, end_state, priority "
                                  "from sched join thread using (utid) where tid = 7"),
                         ["10|20|1|worker|R+|110"])

    def test_fields_of_every_kind_raise_no_error(self):
        for seed in range(12):
            text, stream, *_ = random_ctf2.make(Random(seed), 20)
            self.trace(text, stream, name=f"all/{seed}")
        self.assertEqual(self.ask("all", "select count(*) from slice"), ["240"])


if __name__ == "__main__":
    unittest.main()
