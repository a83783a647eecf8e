"""Records kitchen.c with LTTng-UST, through a session daemon of its own.

Usage: record.py EVENTS FOLDER
"""
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def private_process_options(home: Path) -> dict[str, Any]:
    """Root's daemon is the system's own, whatever its home, so root records as `nobody`."""
    options: dict[str, Any] = {"cwd": home, "stdout": subprocess.DEVNULL, "env": {
        "PATH": os.environ["PATH"], "LTTNG_HOME": str(home), "LTTNG_UST_ALLOW_BLOCKING": "1"}}
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        os.chown(home, nobody.pw_uid, nobody.pw_gid)
        options.update(user=nobody.pw_uid, group=nobody.pw_gid, extra_groups=[])
    return options


def trace_kitchen(home: Path, events: int, options: dict[str, Any]) -> None:
    def lttng(words: str, check: bool = True) -> int:
        # No member of the `tracing` group may be led to the system's daemon.
        command = ["lttng", "--no-sessiond", "--group=root", *words.split()]
        quiet = None if check else subprocess.DEVNULL
        return subprocess.run(command, check=check, stderr=quiet, **options).returncode

    deadline = time.monotonic() + 10
    while lttng("list", check=False) != 0 and time.monotonic() < deadline:
        time.sleep(0.05)
    lttng(f"create kitchen --output={home}/trace")
    size = "1M" if events > 1000 else "4k"
    lttng(f"enable-channel --userspace --blocking-timeout=inf --subbuf-size={size} main")
    lttng("enable-event --userspace --channel=main kitchen:*")
    lttng("add-context --userspace --channel=main --type=vtid --type=procname")
    lttng("start")
    subprocess.run([home / "kitchen", str(events)], check=True, **options)
    lttng("destroy")


def record(events: int, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        subprocess.run(["cc", "-O2", "-pthread", f"-I{ROOT}", ROOT / "bench/kitchen.c",
                        "-o", home / "kitchen", "-llttng-ust", "-ldl"], check=True)
        options = private_process_options(home)
        with subprocess.Popen(["lttng-sessiond", "--no-kernel", "--quiet"], **options) as daemon:
            try:
                trace_kitchen(home, events, options)
            finally:
                daemon.terminate()
        shutil.copytree(next(home.glob("trace/**/metadata")).parent, folder,
                        copy_function=shutil.copyfile)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    record(int(sys.argv[1]), Path(sys.argv[2]))
