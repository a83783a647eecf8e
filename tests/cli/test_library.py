"""The installed library, through the examples, which are built with pkg-config alone."""
import os
import re
import shlex
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import shop
from harness import CTFCONV, EMULATED, ENVIRONMENT, ROOT, Case, documented, metadata, needs, ticks

EXAMPLES = ROOT / "examples"
SAMPLES = b"SAMPLES\n" + b"".join(struct.pack("<Qq", 2 * n, -n) for n in range(10000))


@needs("cc", "make", "pkg-config", "nm")
@unittest.skipIf(EMULATED, "it would build for this machine, not for the library's")
class Installed(Case):
    @classmethod
    def setUpClass(cls):
        """It installs into a folder, and then says that folder was the prefix."""
        cls.stage = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run(["make", "-s", "-C", Path(CTFCONV).parent, "install",
                        f"DESTDIR={cls.stage}"],
                       check=True, capture_output=True, env={**os.environ, "MAKEFLAGS": ""})
        description = next(cls.stage.glob("**/ctfconv.pc"))
        description.write_text(re.sub(r"(?m)^(\w+=)/", rf"\1{cls.stage}/", description.read_text()))
        cls.library = description.parents[1]
        cls.env = {"PKG_CONFIG_PATH": str(description.parent), "LD_LIBRARY_PATH": str(cls.library),
                   "PATH": f"{next(cls.stage.glob('**/bin'))}:{os.environ['PATH']}"}

    def shell(self, script, status=0):
        flags = f"{os.environ.get('CFLAGS', '')} -Wall -Wextra -Wno-missing-field-initializers"
        done = subprocess.run(
            ["sh", "-ec", f'cc() {{ command cc {flags} -Werror "$@"; }}\n{script}'], text=True,
            cwd=self.folder, env={**ENVIRONMENT, **self.env}, capture_output=True, timeout=120)
        self.messages = done.stderr
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout

    def build(self, source, name, *flags):
        (self.folder / name).parent.mkdir(exist_ok=True)
        self.shell(shlex.join(["cc", *flags, "-o", name, str(source)]) +
                   " $(pkg-config --cflags --libs ctfconv)")

    def build_plugin(self, source, name):
        self.build(source, name, "-shared", "-fPIC")

    def test_only_what_the_headers_declare_is_exported(self):
        exported = self.shell(f"nm -D --defined-only -j {self.library}/libctfconv.so").split()
        headers = "".join(path.read_text() for path in self.stage.glob("**/ctfconv/*.h"))
        self.assertIn("ctfconv_convert", exported)
        self.assertEqual([name for name in exported
                          if not name.startswith("ctfconv_") or f"{name}(" not in headers], [])

    def test_each_header_stands_alone(self):
        for header in self.stage.glob("**/ctfconv/*.h"):
            self.shell(f"echo '#include <ctfconv/{header.name}>' | "
                       "cc -xc -fsyntax-only - $(pkg-config --cflags ctfconv)")

    def test_the_reader_gives_the_merged_events_and_their_fields(self):
        self.trace(shop.METADATA, *shop.streams(9000))
        (self.folder / "examples").symlink_to(EXAMPLES)
        self.assertEqual(self.shell(documented("library.md", "cc -o reader")).splitlines(),
                         [f"{event['ts']} {event['name']} {event['fields']['ret']}"
                          for event in self.events("trace") if "ret" in event["fields"]])
        self.shell("./reader n nowhere", status=1)
        self.assertEqual(self.messages, "reader: nowhere: No such file or directory\n")
        self.trace(metadata(), ticks(1, 2)[:-1], name="cut")
        self.assertEqual(self.shell("./reader n cut", status=1), "1 tick 1\n")
        self.assertIn("the file ends inside this event", self.messages)

    def test_the_plugins_read_and_write(self):
        (self.folder / "examples").symlink_to(EXAMPLES)
        self.write("readings.bin", SAMPLES)
        self.assertEqual(self.shell(documented("library.md", "mkdir plugins")).splitlines(),
                         [f"{2 * n / 1e9:.9f} {-n}" for n in range(10000)])
        self.trace(metadata(), ticks(3))
        self.write("cut.bin", SAMPLES[:8 + 16 * 3 + 5])
        self.assertEqual(self.times("--plugin-path=:plugins", "trace", "cut.bin", env=self.env,
                                    status=3), [0, 2, 3, 4])
        self.assertRegex(self.shell("ctfconv --help --plugin-path plugins"),
                         r"With -o plot:\n +--plot-field=NAME")

    def test_the_current_folder_is_not_searched(self):
        self.build_plugin(EXAMPLES / "plugins/plot.c", "plot.so")
        self.assertIn("plot", self.shell("ctfconv --plugin-path=. --list-formats"))
        for option in ("", "--plugin-path=", "--plugin-path=:"):
            self.assertNotIn("plot", self.shell(f"ctfconv {option} --list-formats"))
        self.refuses("cannot look for plugins", "--plugin-path=nowhere", "x")

    def test_a_plugin_that_cannot_be_used_is_named_and_costs_nothing_else(self):
        source = (EXAMPLES / "plugins/plot.c").read_text()
        for name, old, new in (
                ("old", "CTFCONV_PLUGIN(", "#undef CTFCONV_INTERFACE_VERSION\n"
                 "#define CTFCONV_INTERFACE_VERSION 0\nCTFCONV_PLUGIN("),
                ("twin", '{"plot",', '{"json",'), ("bare", '"one field against time"', "NULL")):
            self.build_plugin(self.write("p.c", source.replace(old, new)), f"plugins/{name}.so")
        self.write("plugins/text.so", "no program")
        self.assertEqual(self.times("--plugin-path=plugins", self.trace(metadata(), ticks(1)),
                                    env=self.env), [1])
        self.assertRegex(self.messages, r"\A.*bare.so: .*lacks.*\n.*old.so: .*version 0.*\n"
                                        r".*text.so: .*\n.*twin.so: .*json is built in\n\Z")


if __name__ == "__main__":
    unittest.main()
