"""A seeded trace with fields of many kinds, for the tests of selections and of tables."""
import struct
from random import Random

import harness

NAMES = ["kworker/0", "kworker/1", "bash", "", "düse", "=1+1", 'say "hi",\nthen']
METADATA = harness.metadata(more="""
enum state : u8 { IDLE, BUSY = 1 ... 3, DEAD };
event { name = "shop:order"; id = 1; context := struct { u8 n; };
        fields := struct { string comm; s32 ret; enum state state; u8 count; u16 items[count];
                           struct { s8 x; u8 y[2]; } at; u64 big; }; };
event { name = "shop:pay"; id = 2; fields := struct {
        enum : u8 { cash, card } how; variant <how> { u8 cash; string card; } with;
        floating_point { exp_dig = 11; mant_dig = 53; align = 8; } sum; s32 ret; }; };
""")


def event(chance, time):
    kind = chance.randrange(3)
    head = struct.pack("<BQ", kind, time)
    if kind == 0:
        return harness.tick(time, chance.randrange(9))
    if kind == 1:
        items = [chance.randrange(5) for _ in range(chance.randrange(3))]
        return head + bytes([chance.randrange(9)]) + chance.choice(NAMES).encode() + struct.pack(
            f"<xiBB{len(items)}Hb2BQ", chance.randint(-2, 2), chance.randrange(6), len(items),
            *items, chance.randint(-1, 1), 7, chance.randrange(2), chance.choice([0, 2**64 - 1]))
    how = chance.choice([b"\0\5", b"\1visa\0"])
    return head + how + struct.pack("<di", chance.choice([0.5, -3, 1e20]), chance.randint(-2, 2))


def streams(count=600, per_packet=10, start=10**9, step=10**6):
    chance = Random(1)
    for stream in range(2):
        times = sorted(chance.randrange(start, start + count * step) for _ in range(count))
        yield b"".join(harness.packet([event(chance, time) for time in times[at:at + per_packet]],
                                      stream, at // per_packet)
                       for at in range(0, count, per_packet))
