"""Makes CTF traces that each stress one thing: a kind of field, a byte order, a count of streams.

Usage: shapes.py EVENTS FOLDER
"""
import shutil
import struct
import sys
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Callable

VARIETY = 16  # different packets, so that a processor can't learn them by heart
HEAD = """/* CTF 1.8 */
%s
typealias floating_point { exp_dig = 11; mant_dig = 53; align = 8; } := f64;
typealias floating_point { exp_dig = 8; mant_dig = 24; align = 8; } := f32;
trace { major = 1; minor = 8; byte_order = %s; packet.header := struct { u32 magic; }; };
clock { name = c; freq = 1000000000; offset_s = 1800000000; };
typealias integer { size = 32; map = clock.c.value; } := t32;
typealias integer { size = 64; map = clock.c.value; } := t64;
stream {
    packet.context := struct {
        t64 timestamp_begin; t64 timestamp_end; u32 content_size; u32 packet_size;
    };
    event.header := struct { u8 id; t32 timestamp; };
};
"""
INTEGERS = "".join(f"typealias integer {{ size = {size}; signed = {signed}; }} := {letter}{size};"
                   for size in (8, 16, 32, 64) for letter, signed in (("u", 0), ("s", 1)))


def integers(random: Random, order: str) -> bytes:
    return struct.pack(order + "BhIqQi", *(random.getrandbits(random.randint(1, bits))
                                           for bits in (8, 15, 32, 63, 64, 31)))


def strings(random: Random, order: str) -> bytes:
    words = ["usr", "lib", "share", "doc", "x86_64-linux-gnu", "a b", "café", "README.md"]
    return b"".join("/".join(random.choices(words, k=random.randint(1, most))).encode() + b"\0"
                    for most in (1, 4, 12))


def floats(random: Random, order: str) -> bytes:
    return struct.pack(order + "ddff", *(random.gauss(0, 10 ** random.randint(-6, 9))
                                         for _ in range(4)))


def arrays(random: Random, order: str) -> bytes:
    count = random.randrange(16)
    return random.randbytes(8) + struct.pack(f"{order}B{count}i", count,
                                             *random.choices(range(-999, 99999), k=count))


@dataclass
class Shape:
    name: str
    values: Callable[[Random, str], bytes]
    fields: str = "u8 a; s16 b; u32 c; s64 d; u64 e; s32 f;"
    streams: int = 4
    order: str = "<"


SHAPES = [
    Shape("integers", integers),
    Shape("strings", strings, "string a; string b; string c;"),
    Shape("floats", floats, "f64 a; f64 b; f32 c; f32 d;"),
    Shape("arrays", arrays, "u8 a[8]; u8 n; s32 b[n];"),
    Shape("big-endian", integers, order=">"),
    Shape("one-stream", integers, streams=1),
    Shape("2000-streams", integers, streams=2000),
]


def make(shape: Shape, events: int, folder: Path) -> None:
    """A packet lasts as long as its events' 32 bits of time, so its body can be used again."""
    random = Random(shape.name)
    count = max(1, min(2000, events // shape.streams))
    bodies = [b"".join(struct.pack(shape.order + "BI", random.randrange(3), time) +
                       shape.values(random, shape.order)
                       for time in sorted(random.sample(range(2 ** 32), count)))
              for _ in range(VARIETY)]
    folder.mkdir(parents=True)
    (folder / "metadata").write_text(
        HEAD % (INTEGERS, "le" if shape.order == "<" else "be") +
        "".join(f"event {{ name = e{n}; id = {n}; fields := struct {{ {shape.fields} }}; }};\n"
                for n in range(3)))
    for stream in range(shape.streams):
        with (folder / f"stream_{stream}").open("wb") as file:
            for number in range(max(1, events // shape.streams // count)):
                body = bodies[(number + stream) % VARIETY]
                bits = (28 + len(body)) * 8
                file.write(struct.pack(shape.order + "IQQII", 0xC1FC1FC1, number << 32,
                                       (number + 1 << 32) - 1, bits, bits) + body)


def make_all(events: int, folder: Path) -> list[Path]:
    """With an archive of the first, and a text log."""
    for shape in SHAPES:
        make(shape, events, folder / shape.name)
    archive = shutil.make_archive(str(folder / SHAPES[0].name), "tar", folder, SHAPES[0].name)
    random = Random(0)
    lines = [strings(random, "").replace(b"\0", b" ") for _ in range(50_000)]
    with (folder / "dmesg.txt").open("wb") as file:
        file.writelines(b"[%12.6f] %s\n" % (n / 1e4, lines[n % len(lines)]) for n in range(events))
    return [*(folder / shape.name for shape in SHAPES), Path(archive), folder / "dmesg.txt"]


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    make_all(int(sys.argv[1]), Path(sys.argv[2]))
