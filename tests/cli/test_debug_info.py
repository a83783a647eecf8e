"""--debug-info, on a program that is compiled and traced here."""
import shutil
import subprocess
import unittest

from harness import Case, metadata, needs, peer, ticks, tracer

EVENTS = "kitchen:*,lttng_ust_*"


@needs("lttng-sessiond", "babeltrace2", "objcopy")
class RealProgram(Case):
    def record(self, *flags, prepare=lambda program: None):
        self.tracer = self.enterContext(tracer.Tracer())
        self.program = self.tracer.build_kitchen(*tracer.FUNCTION_TRACING, *flags)
        prepare(self.program)
        self.tracer.lttng(f"create calls --output={self.tracer.home}/trace")
        self.tracer.record(EVENTS, "ip vpid", "--subbuf-size=64k")
        self.tracer.run(self.program, "40")
        self.tracer.lttng("destroy")
        return self.tracer.home / "trace"

    def agreed(self, trace, *options):
        """babeltrace2 2.0 orders equal times otherwise, and can print a stale string for `wish`."""
        def lines(text):
            return sorted(line.split(", wish = ")[0] for line in text.splitlines())
        arguments = ["--debug-info", "--no-delta", *options, trace]
        ours = self.text(*arguments)
        self.assertEqual(lines(ours), lines(peer(self.folder, "babeltrace2", *arguments)))
        return ours

    def test_the_text_is_that_of_babeltrace2(self):
        for flags in (["-O0"], ["-O2"], ["-no-pie", "-gdwarf-4"]):
            trace = self.record(*flags)
            self.assertRegex(self.agreed(trace), r'bin = "kitchen[+@]0x\w+", func = "\w+\+0x\w+", '
                                                 r'src = "kitchen.c:\d+"')
        self.assertIn(f'"{self.program}@0x', self.agreed(trace, "--debug-info-full-path"))

    def test_without_dwarf_the_symbols_name_the_functions(self):
        self.assertRegex(self.agreed(self.record("-g0")), r'func = "main\+0", src = ""')

    def split(self, program, *options):
        subprocess.run(["objcopy", "--only-keep-debug", program, f"{program}.debug"], check=True)
        subprocess.run(["objcopy", "--strip-all", *options, program], check=True)

    def test_a_debug_link_is_followed_if_its_checksum_is_right(self):
        trace = self.record(
            prepare=lambda program: self.split(program, f"--add-gnu-debuglink={program}.debug"))
        self.assertIn("kitchen.c:", self.agreed(trace))
        with open(f"{self.program}.debug", "ab") as file:
            file.write(b"changed")
        self.assertNotIn("kitchen.c:", self.agreed(trace))

    def test_a_build_id_finds_a_file_and_rejects_another_program(self):
        trace = self.record("-Wl,--build-id=0x" + "ab" * 20, prepare=self.split)
        self.assertNotIn("kitchen.c:", self.agreed(trace))
        self.write(f"debug/.build-id/ab/{'ab' * 19}.debug",
                   self.program.with_suffix(".debug").read_bytes())
        self.assertIn("kitchen.c:", self.agreed(trace, f"--debug-info-dir={self.folder}/debug"))
        self.tracer.build_kitchen()
        self.assertNotIn("kitchen.c:", self.agreed(trace))

    def test_a_prefix_finds_a_copy_of_the_target(self):
        trace = self.record()
        (self.folder / f"target{self.tracer.home}").mkdir(parents=True)
        shutil.move(self.program, self.folder / f"target{self.program}")
        self.assertIn("kitchen.c:",
                      self.agreed(trace, f"--debug-info-target-prefix={self.folder}/target"))

    def test_selected_events_and_ctf_have_the_names_too(self):
        trace = self.record("-O0")
        whole = self.events("--debug-info", trace)
        middle = whole[-30]["ts"]
        chosen = self.events("--debug-info", '--where=debug_info.func ~ "emit_one*"',
                             f"--begin={middle // 10**9}.{middle % 10**9:09}", trace)
        self.assertEqual(chosen, [event for event in whole if event["ts"] >= middle and
                                  event["context"]["debug_info"]["func"].startswith("emit_one")])
        self.assertTrue(chosen)
        self.run_ctfconv("--debug-info", "-o", "ctf", "-w", "out", trace)
        self.assertEqual(self.events("out"), whole)


class OtherTraces(Case):
    def test_it_says_which_contexts_are_missing(self):
        self.assertEqual(self.times("--debug-info", self.trace(metadata(), ticks(1))), [1])
        self.assertIn("-t ip -t vpid", self.messages)


if __name__ == "__main__":
    unittest.main()
