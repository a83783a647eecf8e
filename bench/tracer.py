"""LTTng's daemons, with a home of their own and on loopback alone. The tests use them too."""
import os
import pwd
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Callable, Union

ROOT = Path(__file__).resolve().parent.parent
FUNCTION_TRACING = ["-finstrument-functions", "-Wl,--no-as-needed", "-llttng-ust-cyg-profile"]


def wait_until(holds: Callable[[], object], seconds: float = 30) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s in vain")
        time.sleep(0.02)


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        ports = [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
                 for _ in range(count)]
    return ports


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Tracer(ExitStack):
    """A session daemon. Leaving the context stops all that was started, and removes the home."""

    def __init__(self) -> None:
        super().__init__()
        self.home = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.options: dict[str, Any] = {"cwd": self.home, "stdout": subprocess.DEVNULL, "env": {
            "PATH": os.environ["PATH"], "LTTNG_HOME": str(self.home),
            "LTTNG_UST_ALLOW_BLOCKING": "1", "LTTNG_UST_REGISTER_TIMEOUT": "-1"}}
        # Root's daemon is the system's own, whatever its home, so root records as `nobody`.
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self.home, nobody.pw_uid, nobody.pw_gid)
            self.options.update(user=nobody.pw_uid, group=nobody.pw_gid, extra_groups=[])
        self.start("lttng-sessiond", "--no-kernel", "--quiet")
        wait_until(lambda: self.lttng("list", check=False) == 0)

    def start(self, *command: Union[str, Path], **options: Any) -> "subprocess.Popen[bytes]":
        process = self.enter_context(subprocess.Popen(command, **{**self.options, **options}))
        self.callback(process.terminate)
        return process

    def run(self, *command: Union[str, Path]) -> None:
        subprocess.run(command, check=True, **self.options)

    def lttng(self, words: str, check: bool = True) -> int:
        # No member of the `tracing` group may be led to the system's daemon.
        command = ["lttng", "--no-sessiond", "--group=root", *words.split()]
        quiet = None if check else subprocess.DEVNULL
        return subprocess.run(command, check=check, stderr=quiet, **self.options).returncode

    def build_kitchen(self, *flags: str) -> Path:
        subprocess.run(["cc", "-O2", "-g", "-pthread", f"-I{ROOT}", ROOT / "bench/kitchen.c",
                        "-o", self.home / "kitchen", "-llttng-ust", "-ldl", *flags], check=True)
        return self.home / "kitchen"

    def record(self, events: str, contexts: str, channel: str = "--subbuf-size=1M") -> None:
        """Starts the session that was created last. Unless it is live, it loses nothing."""
        self.lttng(f"enable-channel --userspace --blocking-timeout=inf {channel} main")
        self.lttng(f"enable-event --userspace --channel=main {events}")
        self.lttng("add-context --userspace --channel=main" +
                   "".join(f" --type={name}" for name in contexts.split()))
        self.lttng("start")

    def create_live(self, name: str, period: float) -> str:
        """Starts a relay, which stores the trace in `relayed`. Returns the session's URL."""
        control, data, live = free_ports(3)
        ports = f"-C tcp://127.0.0.1:{control} -D tcp://127.0.0.1:{data}"
        self.relay = self.start("lttng-relayd", *ports.split(), "-L", f"tcp://127.0.0.1:{live}",
                                "-o", self.home / "relayed", stderr=subprocess.DEVNULL)
        wait_until(lambda: is_listening(control) and is_listening(data) and is_listening(live))
        self.lttng(f"create {name} --live={int(period * 1e6)} {ports}")
        return f"net://127.0.0.1:{live}/host/{socket.gethostname()}/{name}"
