"""Times how long a viewer takes to drain what a relay daemon has kept for it."""
import shutil
import signal
import subprocess
import time
from pathlib import Path

from tracer import Tracer, wait_until


def drain(viewer: list[str], ctfconv: str, events: int, output: Path) -> float:
    """babeltrace2 starts from the present, so the viewer attaches first and is then stopped."""
    with Tracer() as tracer, output.open("wb") as file:
        kitchen = tracer.build_kitchen()
        url = tracer.create_live("backlog", 0.1)
        tracer.record("kitchen:*", "vtid procname", "--subbuf-size=1M --num-subbuf=32")
        tracer.run(kitchen, "0")
        with subprocess.Popen([*viewer, url], stdout=file) as process:
            wait_until(lambda: b"1 client" in subprocess.check_output(
                [ctfconv, url.split("/host/")[0]]))
            time.sleep(0.5)
            process.send_signal(signal.SIGSTOP)
            try:
                tracer.run(kitchen, str(events))
                tracer.lttng("destroy")
            finally:
                process.send_signal(signal.SIGCONT)
            start = time.perf_counter()
        seconds = time.perf_counter() - start
    return seconds


def measure_backlog(ctfconv: str, events: int, scratch: Path) -> None:
    viewers = [[ctfconv, "-j2"]]
    if shutil.which("babeltrace2"):
        viewers.insert(0, ["babeltrace2", "--input-format=lttng-live"])
    print(f"live backlog: {events:,} events", flush=True)
    times = []
    for viewer in viewers:
        times.append(drain(viewer, ctfconv, events, scratch / "drained"))
        with (scratch / "drained").open("rb") as lines:
            count = sum(1 for _ in lines)
        if count != events:
            raise SystemExit(f"{viewer[0]} printed {count} events of the backlog")
        ratio = f"{times[0] / times[1]:.1f}x as fast as babeltrace2" if times[1:] else ""
        print(f"  {Path(viewer[0]).name:28}{times[-1]:8.3f} s  {ratio}", flush=True)
