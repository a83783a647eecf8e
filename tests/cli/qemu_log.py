"""Makes QEMU simpletrace logs."""
import struct

DECLARATIONS = '''# block
open(void *bs, const char *name, int flags) "bs %p name \\"%s\\" flags %#x"
disable unused(int a) "%d"
count(int8_t small, uint64_t large) "%d %" PRIu64
stop(void) ""
'''
NAMES = ["open", "unused", "count", "stop"]
DROPPED = 2**64 - 2


class Log:
    """Events are named by their position in NAMES, and numbered as the version does it."""

    def __init__(self, version=4, order="<", has_header=True):
        self.version, self.order, self.data = version, order, b""
        if has_header and version == "rfc":
            self.put("4Q", 0xAA0011FF, 77, 2, 0)
        elif has_header:
            self.put("3Q", 2**64 - 1, 0xF2B177CB0AA429B4, {1: 0, "draft": 2}.get(version, version))
            self.data += bytes(40 if version == 1 else 0)
        for number, name in enumerate(NAMES if has_header and version == 4 else []):
            self.map(number, name)

    def pack(self, code, *values):
        return struct.pack(self.order + code, *values)

    def put(self, code, *values):
        self.data += self.pack(code, *values)

    def map(self, number, name):
        self.put(f"QQI{len(name)}s", 0, number, len(name), name.encode())
        return self

    def argument(self, value):
        if isinstance(value, str) and self.version == 1:
            value = 0x5000
        data = value.encode() if isinstance(value, str) else self.pack("Q", value % 2**64)
        if self.version == "rfc":
            return self.pack("Q", len(data)) + data
        return self.pack("I", len(data)) + data if isinstance(value, str) else data

    def add(self, event, time, *values):
        if isinstance(event, str):
            event = [name for name in NAMES
                     if name != "unused" or self.version in (3, 4)].index(event)
        arguments = b"".join(map(self.argument, values))
        if self.version == 1:
            self.put("QQ48s", event, time, arguments)
            return self
        if self.version == "rfc":
            self.put("4Q", 0xA1B2C3D4, event, time, len(values))
        elif self.version == "draft":
            self.put("IIQQ", 24 + len(arguments), 0, event, time)
        else:
            self.data += self.pack("Q", 1) if self.version == 4 else b""
            self.put("QQII", event, time, 24 + len(arguments), 77)
        self.data += arguments
        return self

    def with_sample(self):
        self.add("open", 1000, 0xABC, "a.img", -2)
        return self.add("count", 2500, -5, 9).add("stop", 2400)
