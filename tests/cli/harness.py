"""What the command-line tests share: running ctfconv, and making small CTF traces."""
import json
import os
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import textwrap
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "bench"))

import tracer  # noqa: E402

CTFCONV = os.environ.get("CTFCONV", str(ROOT / "build" / "ctfconv"))
SANITIZED = "-fsanitize" in os.environ.get("CFLAGS", "")
EMULATED = bool(os.environ.get("EMULATOR"))
BURDENED = SANITIZED or EMULATED  # which takes memory and time of its own
# A sanitizer's report must not pass for one of ctfconv's own statuses.
ENVIRONMENT = {**os.environ, "TZ": "UTC",
               **{f"{name}_OPTIONS": "exitcode=99" for name in ("ASAN", "UBSAN", "TSAN")}}
WITH_PROGRAM = {**ENVIRONMENT, "PATH": f"{Path(CTFCONV).parent}:{os.environ['PATH']}"}

TYPES = "".join(f"typealias integer {{ size = {size}; signed = {signed}; }} := {letter}{size};\n"
                for size in (8, 16, 32, 64) for letter, signed in (("u", 0), ("s", 1)))
UUID = "00112233-4455-6677-8899-aabbccddeeff"
MAGIC = struct.pack("<I", 0xC1FC1FC1)
HEAD_SIZE = 73


def needs(*programs):
    return unittest.skipUnless(all(map(shutil.which, programs)), f"needs {', '.join(programs)}")


def peer(folder, *command):
    return subprocess.run(command, cwd=folder, env=ENVIRONMENT, check=True, text=True,
                          capture_output=True).stdout


def documented(page, start):
    """The block of commands in a page of the manual that starts so."""
    text = (ROOT / "doc" / page).read_text()
    return textwrap.dedent(text[text.index(f"\n\n    {start}"):].split("\n\n")[1])


def bare_metadata(body, order="le"):
    """For a trace with no packet header."""
    return f"/* CTF 1.8 */\n{TYPES}trace {{ major = 1; minor = 8; byte_order = {order}; }};\n{body}"


def metadata(uuid=UUID, clock="absolute = true;", env='hostname = "box";', more=""):
    """For what packet() and tick() make: much as LTTng writes it."""
    return f"""/* CTF 1.8 */
{TYPES}
trace {{
    major = 1; minor = 8; byte_order = le; uuid = "{uuid}";
    packet.header := struct {{ u32 magic; u8 uuid[16]; u32 stream_instance_id; }};
}};
env {{ {env} }};
clock {{ name = main; {clock} }};
stream {{
    packet.context := struct {{
        u64 timestamp_begin; u64 timestamp_end; u64 content_size; u64 packet_size;
        u64 packet_seq_num; u64 events_discarded; u8 cpu;
    }};
    event.header := struct {{ u8 id; u64 timestamp; }};
}};
event {{ name = tick; id = 0; loglevel = 6; fields := struct {{ u32 n; }}; }};
{more}"""


def tick(time, n=None):
    return struct.pack("<BQI", 0, time, time % 2**32 if n is None else n)


def packet(events, stream=0, number=0, discarded=0, begin=None, end=None, padding=0, uuid=UUID):
    """By default it lasts from its first event to its last."""
    def time_of(event):
        return struct.unpack_from("<Q", event, 1)[0]
    body = b"".join(events)
    bits = (HEAD_SIZE + len(body)) * 8
    return MAGIC + bytes.fromhex(uuid.replace("-", "")) + struct.pack(
        "<I6QB", stream, time_of(events[0]) if begin is None else begin,
        time_of(events[-1]) if end is None else end,
        bits, bits + padding * 8, number, discarded, stream) + body + bytes(padding)


def ticks(*times, **options):
    return packet([tick(time) for time in times], **options)


class Running(subprocess.Popen):
    """ctfconv, while a test changes its input."""

    def __init__(self, arguments, **options):
        self.output = tempfile.NamedTemporaryFile()
        super().__init__([CTFCONV, *map(str, arguments)], env=ENVIRONMENT, stderr=subprocess.PIPE,
                         preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                         **{"stdout": self.output, **options})

    def lines(self):
        return Path(self.output.name).read_text().split("\n")[:-1]

    def wait_for_lines(self, count):
        tracer.wait_until(lambda: len(self.lines()) >= count)

    def busy_share(self):
        """Of a processor, in the next half second."""
        def seconds():
            status = Path(f"/proc/{self.pid}/stat").read_text().split()
            return (int(status[13]) + int(status[14])) / os.sysconf("SC_CLK_TCK")
        before = seconds()
        time.sleep(0.5)
        return (seconds() - before) / 0.5

    def finish(self, number=None):
        """Returns the status and the messages."""
        if number:
            self.send_signal(number)
        return self.wait(timeout=60), self.stderr.read().decode()


class Case(unittest.TestCase):
    """Each test has a scratch folder, which is also where ctfconv runs."""
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def trace(self, text, *streams, name="trace"):
        self.write(f"{name}/metadata", text)
        for number, stream in enumerate(streams):
            self.write(f"{name}/stream_{number}", stream)
        return name

    def run_ctfconv(self, *arguments, status=0, env={}, **options):
        """Returns standard output, and keeps standard error in self.messages."""
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run([CTFCONV, *map(str, arguments)], cwd=self.folder, timeout=300,
                              env={**ENVIRONMENT, **env}, stderr=subprocess.PIPE, **options)
        self.messages = done.stderr.decode()
        self.assertIn(done.returncode, status if isinstance(status, tuple) else [status],
                      self.messages)
        return done.stdout

    def start(self, *arguments, **options):
        run = self.enterContext(Running(arguments, cwd=self.folder, **options))
        self.addCleanup(run.output.close)
        self.addCleanup(run.kill)
        return run

    def text(self, *arguments, **options):
        return self.run_ctfconv(*arguments, **options).decode(errors="surrogateescape")

    def events(self, *arguments, **options):
        output = self.run_ctfconv("-o", "json", *arguments, **options)
        return [json.loads(line.decode()) for line in output.splitlines()]

    def times(self, *arguments, **options):
        return [event["ts"] for event in self.events(*arguments, **options)]

    def fields(self, *arguments, **options):
        return [event["fields"] for event in self.events(*arguments, **options)]

    def refuses(self, words, *arguments, status=1, **options):
        self.run_ctfconv(*arguments, status=status, **options)
        self.assertRegex(self.messages, r"\Actfconv: .*\n\Z")
        self.assertIn(words, self.messages)

    def on_terminal(self, *arguments, **options):
        """What a terminal is sent, if that is little enough to wait in its buffer."""
        ours, theirs = os.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.run_ctfconv(*arguments, stdout=theirs, **options)
        os.write(theirs, b"\0")
        received = b""
        while not received.endswith(b"\0"):
            received += os.read(ours, 4096)
        return received[:-1].replace(b"\r\n", b"\n")
