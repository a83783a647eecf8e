"""Reading QEMU's logs, and printing QEMU's texts."""
import os
import re
import subprocess
import sys
import unittest

from harness import CTFCONV, ENVIRONMENT, ROOT, Case
from qemu_log import DECLARATIONS, DROPPED, Log

SAMPLE = [{"bs": 0xABC, "name": "a.img", "flags": -2}, {"small": -5, "large": 9}, {}]
HOST_ORDER = "<" if sys.byteorder == "little" else ">"


class LogCase(Case):
    def log(self, log, declarations=DECLARATIONS):
        """The arguments that read it."""
        return ["--trace-events", self.write("events", declarations),
                self.write("log", getattr(log, "data", log))]


class Versions(LogCase):
    def test_every_version_is_read_in_both_byte_orders(self):
        for version in (1, 2, 3, 4, "rfc"):
            for order in "<>":
                with self.subTest(version=version, order=order):
                    events = self.events(*self.log(Log(version, order).with_sample()))
                    first = {**SAMPLE[0], "name": 0x5000} if version == 1 else SAMPLE[0]
                    self.assertEqual([event["fields"] for event in events], [first, *SAMPLE[1:]])
                    self.assertEqual([event["ts"] for event in events], [1000, 2500, 2400])
                    self.assertEqual(events[0]["context"], {} if version in (1, 2) else {"pid": 77})
                    self.assertEqual(self.messages, "")

    def test_the_draft_must_be_named(self):
        arguments = self.log(Log("draft", HOST_ORDER).with_sample())
        self.assertEqual(self.fields("--simpletrace-version=draft", *arguments), SAMPLE)

    def test_without_a_header_version_and_order_are_worked_out(self):
        for version, order in ((3, "<"), (3, ">"), (4, "<"), (4, ">")):
            arguments = self.log(Log(version, order, has_header=False).with_sample())
            self.assertEqual(self.fields("--no-header", *arguments), SAMPLE)
        self.refuses("--no-header", "-i", "simpletrace", *arguments)

    def test_a_pipe_gives_what_a_file_does(self):
        log = Log().add("open", 5, 1, "x" * 200_000, 2)
        for time in range(9000):
            log.add("count", time, 1, time)
        arguments = self.log(log)
        events = self.fields(*arguments[:2], "-", input=log.data)
        self.assertEqual(len(events), 9001)
        self.assertTrue(events == self.fields(*arguments))

    def test_version_1_numbers_disabled_lines_when_they_are_the_majority(self):
        arguments = self.log(Log(1).add(1, 5), "disable a(void)\ndisable b(void)\nc(void)")
        self.assertEqual(self.events(*arguments)[0]["name"], "b")

    def test_a_32_bit_host_keeps_its_negative_numbers(self):
        arguments = self.log(Log(1).add("count", 5, 0xFFFFFFFB, 1))
        self.assertEqual(self.fields(*arguments), [{"small": -5, "large": 1}])
        self.assertIn("small=0xfffffffb ", self.text("--style=simpletrace", *arguments))

    def test_a_value_too_large_for_its_type_loses_no_bit(self):
        self.assertEqual(self.fields(*self.log(Log().add("count", 5, 2**40, 1)))[0]["small"], 2**40)

    def test_dropped_records_are_the_tracers_losses(self):
        arguments = self.log(Log().add("stop", 1000).add(DROPPED, 3000, 12).add("stop", 2000))
        self.assertEqual(self.times(*arguments), [1000, 2000])
        self.assertIn("Tracer discarded 12 events", self.messages)
        self.assertIn("\nDropped_Event 2.000 pid=77 num_events_dropped=0xc\nstop -1.000",
                      self.text("--style=simpletrace", *arguments))


class Declarations(LogCase):
    def test_they_are_read_as_people_save_them(self):
        for text in ("\ufeff" + DECLARATIONS.replace("\n", "\r\n"), DECLARATIONS.replace(" ", "\t"),
                     DECLARATIONS.replace("\n", "\r"),
                     DECLARATIONS.replace("char *", "char* ").replace("(", " ( ").strip()):
            self.assertEqual(self.fields(*self.log(Log().with_sample(), text)), SAMPLE)

    def test_several_files_are_joined(self):
        first, second = DECLARATIONS.split("count")
        self.assertEqual(self.fields(*self.log(Log(3).with_sample(), first), "--trace-events",
                                     self.write("more", "count" + second)), SAMPLE)

    def test_a_tcg_line_is_two_events_and_vcpu_adds_an_argument(self):
        text = 'vcpu tcg load(TCGv at, uint8_t size) "size=%d", "at=%" PRIx64 " size=%d"'
        arguments = self.log(Log(3).add(0, 1, 0, 4).add(1, 2, 16, 255, 4), text)
        self.assertEqual(self.text("--style=qemu-log", *arguments),
                         "load_trans cpu=(nil) size=4\nload_exec cpu=0x10 at=ff size=4\n")

    def test_a_bad_line_is_named(self):
        self.refuses("events:2:3: an argument must be", *self.log(Log(), "a(void)\nb(int)"))

    def test_they_are_found_beside_the_log(self):
        self.write("run/trace-events-all", DECLARATIONS)
        self.assertEqual(self.fields(self.write("run/log", Log(2).with_sample().data)), SAMPLE)
        self.assertIn("using the declarations in run/trace-events-all", self.messages)

    def test_only_version_4_trusts_the_installed_ones(self):
        self.write("share/qemu/trace-events-all", DECLARATIONS)
        env = {"XDG_DATA_DIRS": str(self.folder / "share")}
        self.assertEqual(self.fields(self.write("log", Log().with_sample().data), env=env), SAMPLE)
        events = self.events(self.write("log", Log(3).with_sample().data), env=env)
        self.assertEqual(events[1]["name"], "event_2")

    def test_without_any_the_arguments_are_kept_with_one_warning(self):
        env = {"XDG_DATA_DIRS": str(self.folder)}
        events = self.events(self.write("log", Log().with_sample().data), env=env)
        self.assertEqual((events[1]["name"], events[1]["fields"]),
                         ("count", {"arguments": "fb" + "ff" * 7 + "09" + "00" * 7}))
        self.assertRegex(self.messages, r"\A.*no trace-events file.*\n\Z")
        self.assertEqual(self.fields(self.write("log", Log("rfc").with_sample().data))[0],
                         {"arg0": 0xABC, "arg1": b"a.img".hex(), "arg2": 2**64 - 2})

    def test_a_mismatch_is_named_once_and_gives_no_wrong_value(self):
        arguments = self.log(Log().with_sample().with_sample(),
                             DECLARATIONS.replace("int8_t small, ", "").replace("stop", "halt"))
        self.assertEqual([list(fields) for fields in self.fields(*arguments, status=3)],
                         [["bs", "name", "flags"], ["arguments"], ["arguments"]] * 2)
        self.assertRegex(self.messages, r"\A.*count has 16 bytes .* 1 that events:4 declares.*\n"
                                        r".*stop is not in the trace-events file.*\n.*in all.*\n\Z")


class Damage(LogCase):
    def test_a_log_that_was_cut_off_gives_its_whole_events(self):
        data = Log().with_sample().data
        self.assertEqual(self.fields(*self.log(data[:-1]), status=3), SAMPLE[:2])
        self.assertEqual(self.messages, f"ctfconv: log: offset {len(data) - 32}: "
                                        "the log ends inside this record (31 bytes skipped)\n")

    def test_reading_resumes_after_noise(self):
        for version in (2, 4, "rfc"):
            log = Log(version).with_sample()
            log.data += b"noise" * 9
            self.assertEqual(self.fields(*self.log(log.with_sample()), status=3), SAMPLE * 2)
            self.assertIn("(45 bytes skipped)", self.messages)

    def test_unused_space_is_no_damage(self):
        for version in (1, 4):
            data = Log(version).with_sample().data + bytes(128)
            self.assertEqual(self.times(*self.log(data)), [1000, 2500, 2400])


class Styles(LogCase):
    def test_each_prints_what_its_tool_does(self):
        arguments = self.log(Log().with_sample())
        self.assertEqual(self.text("--style=simpletrace", *arguments),
                         "open 0.000 pid=77 bs=0xabc name=a.img flags=0xfffffffffffffffe\n"
                         "count 1.500 pid=77 small=0xfffffffffffffffb large=0x9\n"
                         "stop -0.100 pid=77\n")
        self.assertEqual(self.text("--style=qemu-log", *arguments),
                         'open bs 0xabc name "a.img" flags 0xfffffffe\ncount -5 9\nstop \n')
        self.assertIn('open: { pid = 77 }, { bs = 0xABC, name = "a.img", flags = 0xFFFFFFFE }\n',
                      self.text(*arguments))

    def test_a_format_is_only_data(self):
        arguments = self.log(Log().add("count", 1, 1, 2),
                             'count(int a, int b) "%n[%999999999999d]%s %m %"')
        self.assertEqual(self.text("--style=qemu-log", *arguments), f"count [{2:1024}]%s %m %\n")

    def test_raw_strings_cannot_command_a_terminal(self):
        arguments = self.log(Log().add("open", 1, 0, "\033[2J\n", 0))
        for style in ("simpletrace", "qemu-log"):
            self.assertIn("\033[2J\n", self.text(f"--style={style}", *arguments))
            self.assertIn(b"\\e[2J\\n", self.on_terminal(f"--style={style}", *arguments))


class Manual(Case):
    def run_recipe(self, log):
        """With a stand-in for QEMU, which leaves its log where it is told to."""
        recipe = re.search(r"```sh\n(.*?)```", (ROOT / "doc/qemu.md").read_text(), re.DOTALL)[1]
        self.write("build/trace/trace-events-all", DECLARATIONS)
        self.write("made", log)
        os.chmod(self.folder / self.write(
            "build/qemu-system-x86_64",
            '#!/bin/sh\nfor word; do case $word in *file=*) cp made "${word#*file=}"; esac; done'),
            0o755)
        path = f"{os.path.dirname(CTFCONV)}:{os.environ['PATH']}"
        return subprocess.run(["sh", "-ec", recipe], cwd=self.folder, capture_output=True,
                              env={**ENVIRONMENT, "PATH": path}).returncode

    def test_the_ci_recipe_keeps_a_trace_even_if_qemu_was_killed(self):
        data = Log().with_sample().data
        for log, count in ((data, 3), (data[:-1], 2)):
            self.assertEqual(self.run_recipe(log), 0)
            self.assertEqual(len(self.times("artifacts/trace")), count)
        self.assertNotEqual(self.run_recipe(b"no log"), 0)


if __name__ == "__main__":
    unittest.main()
