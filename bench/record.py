"""Records kitchen.c with LTTng-UST.

Usage: record.py EVENTS FOLDER
"""
import shutil
import sys
from pathlib import Path

from tracer import FUNCTION_TRACING, Tracer


def keep_trace(tracer: Tracer, folder: Path) -> None:
    tracer.lttng("destroy")
    shutil.copytree(next(tracer.home.glob("trace/**/metadata")).parent, folder,
                    copy_function=shutil.copyfile)


def record(events: int, folder: Path) -> None:
    with Tracer() as tracer:
        tracer.lttng(f"create kitchen --output={tracer.home}/trace")
        size = "1M" if events > 1000 else "4k"
        tracer.record("kitchen:*", "vtid procname", f"--subbuf-size={size}")
        tracer.run(tracer.build_kitchen(), str(events))
        keep_trace(tracer, folder)


def record_calls(tracer: Tracer, events: int, folder: Path) -> None:
    """About that many entries and exits of functions. The program lasts as long as the tracer."""
    tracer.lttng(f"create calls --output={tracer.home}/trace")
    tracer.record("lttng_ust_cyg_profile:*,lttng_ust_statedump:*", "ip vpid")
    tracer.run(tracer.build_kitchen(*FUNCTION_TRACING), str(events // 2))
    keep_trace(tracer, folder)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    record(int(sys.argv[1]), Path(sys.argv[2]))
