"""The manual's commands run, and the help, the man page and the completions agree."""
import re
import shutil
import subprocess
import unittest

import kernel_trace
import samples
import shop
from harness import CTFCONV, ROOT, WITH_PROGRAM, Case, metadata, needs, ticks
from mock_relay import Relay
from qemu_log import DECLARATIONS, Log
from test_log import DMESG

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("doc/*.md"))]
MANUAL = "".join(page.read_text() for page in PAGES)
MANUAL_PAGE = (ROOT / "doc/ctfconv.1").read_text().replace("\\-", "-").replace("\\(aq", "'")
CLASSES = """
event { name = sched_switch; id = 3; fields := struct { string prev_comm; u8 cpu_id; }; };
event { name = "shop:lock_acquire"; id = 4; };
event { name = "shop:lock_release"; id = 5; };
"""


def options_in(text):
    return set(re.findall(r"(?<!-)--[a-z][a-z-]+", text))


class Commands(Case):
    def commands(self):
        """Those that need a program to be compiled first are in test_ring and test_library."""
        pages = MANUAL.replace("\\\n", "")
        found = [*re.findall(r"(?m)^    ((?:\w[^|\n]*\| )?ctfconv .*)", pages),
                 *re.findall(r"(?m)^  (ctfconv .*?)  ", self.text("--help")),
                 *re.findall(r"(?m)^ctfconv -\S.*", MANUAL_PAGE)]
        return [each for each in found if not re.search(r"\.\.\.|--elf|--plugin-path", each)]

    def lay_out(self):
        shutil.rmtree(self.folder)
        for name in ("trace", "kernel", "ust", "lttng-traces/dinner"):
            self.trace(shop.METADATA + CLASSES, *shop.streams(20), name=name)
        log = Log().with_sample().data
        kernel = kernel_trace.ticking()
        cpus = [kernel_trace.ticks(kernel, [1, 2])]
        files = {"trace-1234": log, "qemu.log": log, "trace-events-all": DECLARATIONS,
                 "trace.dat": kernel.version_6(cpus), "dmesg.txt": DMESG,
                 "trace.tar.gz": samples.tar_of({"metadata": metadata(), "a": ticks(1)}, "gz"),
                 **{f"tracing-copy/{name}": data for name, data in kernel.folder(cpus).items()}}
        for name, contents in files.items():
            self.write(name, contents)
        subprocess.run(["zstd", "-q", self.folder / "trace-1234"], check=True)

    def for_here(self, command):
        if "net://" in command:
            relay = Relay(metadata(), [ticks(1)])
            command = re.sub(r"net://localhost/\S+", relay.url, command)
            command = command.replace("net://localhost", relay.address)
        return command.replace("--follow", "--follow --limit=1").replace("| grep", "| cat #")

    @needs("bash", "jq", "zstd")
    def test_every_documented_command_succeeds(self):
        commands = self.commands()
        self.assertGreater(len(commands), 35)
        for command in commands:
            self.lay_out()
            done = subprocess.run(
                ["bash", "-o", "pipefail", "-c",
                 f"dmesg() {{ cat dmesg.txt; }}; {self.for_here(command)}"], cwd=self.folder,
                env={**WITH_PROGRAM, "HOME": str(self.folder)}, capture_output=True, timeout=120)
            with self.subTest(command):
                self.assertEqual(done.returncode, 0, done.stderr)

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")


class Options(Case):
    def setUp(self):
        super().setUp()
        self.help = self.text("--help")
        self.known = set(re.findall(r"(?m)^  (?:-\w,|   ) (--[a-z-]+)", self.help))

    def bash_offers(self, *words):
        script = ('. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
                  '_ctfconv "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"')
        return subprocess.check_output(
            ["bash", "-c", script, ROOT / "completions/ctfconv", CTFCONV, *words],
            text=True).split()

    def test_the_help_starts_with_examples_and_has_groups(self):
        self.assertRegex(self.help, r"\AUsage: .*\n.*\n\nExamples:\n(.+\n)+\nInput and output:\n")

    def test_the_man_page_has_the_same_options_and_letters(self):
        self.assertEqual(options_in(MANUAL_PAGE), self.known)
        self.assertEqual(set(re.findall(r"\\fB(-\w)\\fR, \\fB(--[a-z-]+)", MANUAL_PAGE)),
                         set(re.findall(r"(?m)^  (-\w), (--[a-z-]+)", self.help)))

    def test_the_manual_describes_every_option(self):
        self.assertEqual(self.known - options_in(MANUAL), set())

    @needs("bash")
    def test_bash_completes_the_same_options_and_their_values(self):
        self.assertEqual(set(self.bash_offers("--")), self.known)
        self.assertEqual(self.bash_offers("-o", "c"), ["ctf", "csv", "ctf-metadata"])
        self.assertEqual(self.bash_offers("-i", "l"), ["log", "lttng-live"])
        self.assertEqual(self.bash_offers("--style", "=", "q"), ["qemu-log"])

    @needs("zsh")
    def test_zsh_completes_the_same_options_and_the_formats(self):
        script = ('_arguments() { print -l -- "${@%%\\[*}"; }; compadd() { print -- "${@:2}"; }; '
                  'words=($1); . $0; _ctfconv_formats input')
        offered = subprocess.check_output(
            ["zsh", "-f", "-o", "extended_glob", "-c", script, ROOT / "completions/_ctfconv",
             CTFCONV], text=True)
        self.assertEqual(options_in(offered), self.known)
        self.assertEqual(offered.splitlines()[-1], "ctf simpletrace ring ftrace log lttng-live")


if __name__ == "__main__":
    unittest.main()
