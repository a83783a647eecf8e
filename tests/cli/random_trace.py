"""Makes a random CTF 1.8 trace, and the values that are in it.

A type is its TSDL, what follows a member's name, its alignment, and a function that writes a
random value and returns it as JSON shows it.
"""
import struct
from collections import namedtuple

from harness import bare_metadata

Type = namedtuple("Type", "tsdl suffix alignment write")


class Bits:
    def __init__(self):
        self.data, self.position = bytearray(), 0

    def align(self, alignment):
        self.position = -(-self.position // alignment) * alignment
        self.data += bytes(-(-self.position // 8) - len(self.data))

    def put(self, value, size, order):
        self.data += bytes(-(-(self.position + size) // 8) - len(self.data))
        for i in range(size):
            byte, bit = divmod(self.position + i, 8)
            if order == "be":
                self.data[byte] |= (value >> (size - 1 - i) & 1) << (7 - bit)
            else:
                self.data[byte] |= (value >> i & 1) << bit
        self.position += size

    def put_bytes(self, data):
        self.align(8)
        self.data += data
        self.position += 8 * len(data)


class Maker:
    def __init__(self, random):
        self.random, self.bits = random, Bits()
        self.order = random.choice(["le", "be"])
        self.names = 0

    def name(self):
        self.names += 1
        return f"f{self.names}"

    def integer(self, size=None, signed=None):
        """Its `write` takes a value too."""
        random = self.random
        size = size or random.choice([8, 16, 32, 64, random.randint(1, 64), random.randint(1, 9)])
        signed = random.random() < 0.5 if signed is None else signed
        alignment = random.choice([1, 1, 2, 8, 8, 16, 32, 64])
        whole = size % 8 == 0 and alignment >= 8
        order = random.choice(["le", "be"]) if whole else self.order

        def write(value=None):
            if value is None:
                value = random.getrandbits(size) >> random.choice([0, random.randrange(size)])
                value -= 2**size if signed and value >> (size - 1) else 0
            self.bits.align(alignment)
            self.bits.put(value, size, order)
            return value
        return Type(f"integer {{ size = {size}; align = {alignment}; signed = {int(signed)}; "
                    f"byte_order = {order}; base = {random.choice([2, 8, 10, 10, 16])}; }}",
                    "", alignment, write)

    def floating(self):
        code, exponent, mantissa = self.random.choice([("f", 8, 24), ("d", 11, 53)])
        alignment = self.random.choice([1, 8, 32])

        def write():
            packed = struct.pack("<" + code, self.random.uniform(-9, 9) ** 9)
            self.bits.align(alignment)
            self.bits.put(int.from_bytes(packed, "little"), exponent + mantissa, self.order)
            return struct.unpack("<" + code, packed)[0]
        return Type(f"floating_point {{ exp_dig = {exponent}; mant_dig = {mantissa}; "
                    f"align = {alignment}; }}", "", alignment, write)

    def some_text(self, most):
        return "".join(self.random.choices('abc "\\\n?', k=self.random.randint(0, most)))

    def string(self):
        room = self.random.choice([None, 1, 5, 20])

        def write():
            text = self.some_text(room or 40)
            self.bits.put_bytes(text.encode().ljust(room or len(text) + 1, b"\0"))
            return text
        if room:
            return Type("integer { size = 8; encoding = UTF8; }", f"[{room}]", 8, write)
        return Type("string", "", 8, write)

    def enumeration(self, labels):
        """Label i has the values 2i and 2i + 1. Its `write` takes a label's index too."""
        container = self.integer(self.random.randint(5, 40))

        def write(index=None):
            index = self.random.randint(0, len(labels)) if index is None else index
            value = container.write(2 * index + self.random.randint(0, 1))
            return {"label": (labels + [None])[index], "value": value}
        body = ", ".join(f"{label} = {2 * i} ... {2 * i + 1}" for i, label in enumerate(labels))
        return Type(f"enum : {container.tsdl} {{ {body} }}", "", container.alignment, write)

    def array(self, depth, length, count):
        element = self.any(depth + 1)

        def write():
            self.bits.align(element.alignment)
            return [element.write() for _ in range(count())]
        return Type(element.tsdl, f"[{length}]{element.suffix}", element.alignment, write)

    def source(self, members, type, choose):
        """Adds a member whose value a later one needs. Returns its name, and its last choice."""
        name, chosen = self.name(), [0]

        def write():
            chosen[0] = choose()
            return type.write(chosen[0])
        members.append((name, type._replace(write=write)))
        return name, lambda: chosen[0]

    def variant(self, depth, members):
        options = [(self.name(), self.any(depth + 1)) for _ in range(self.random.randint(1, 3))]
        tag, chosen = self.source(members, self.enumeration([name for name, _ in options]),
                                  lambda: self.random.randrange(len(options)))
        return Type(f"variant <{tag}> {{ {declare(options)} }}", "", 1,
                    lambda: {options[chosen()][0]: options[chosen()][1].write()})

    def structure(self, depth):
        members = []
        for _ in range(self.random.randint(0, 5)):
            kind = self.random.random() if depth < 3 else 1
            if kind < 0.15:
                type = self.array(depth, *self.source(
                    members, self.integer(self.random.randint(3, 64), signed=False),
                    lambda: self.random.randint(0, 4)))
            else:
                type = self.variant(depth, members) if kind < 0.3 else self.any(depth + 1)
            members.append((self.name(), type))
        least = self.random.choice([1, 1, 1, 8, 32])
        alignment = max([least] + [type.alignment for _, type in members])

        def write():
            self.bits.align(alignment)
            return {name: type.write() for name, type in members}
        return Type(f"struct {{ {declare(members)} }} align({least})", "", alignment, write)

    def any(self, depth):
        count = self.random.randint(0, 3)
        makers = [self.integer] * 4 + [self.floating, self.string,
                                       lambda: self.enumeration(["A", "B"])]
        if depth < 4:
            makers += [lambda: self.structure(depth),
                       lambda: self.array(depth, count, lambda: count)]
        return self.random.choice(makers)()


def declare(members):
    return " ".join(f"{type.tsdl} {name}{type.suffix};" for name, type in members)


def make(random, event_count):
    """Returns the metadata, one stream, and its events."""
    maker = Maker(random)
    identifier, common = maker.integer(random.randint(3, 16), signed=False), maker.structure(1)
    payloads = [maker.structure(0) for _ in range(4)]
    text = bare_metadata(
        "stream { packet.context := struct { u64 content_size; }; event.header := struct { "
        f"{identifier.tsdl} id; u64 timestamp; }}; event.context := {common.tsdl}; }};\n"
        + "".join(f"event {{ name = e{i}; id = {i}; fields := {payload.tsdl}; }};\n"
                  for i, payload in enumerate(payloads)), maker.order)

    bits, events = maker.bits, []
    bits.put(0, 64, maker.order)
    for time in range(1000, 1000 + event_count):
        bits.align(max(8, identifier.alignment))
        index = identifier.write(random.randrange(len(payloads)))
        bits.align(8)
        bits.put(time, 64, maker.order)
        events.append({"ts": time, "name": f"e{index}", "stream": "stream_0", "packet": {},
                       "context": common.write(), "fields": payloads[index].write()})
    bits.data[:8] = bits.position.to_bytes(8, "big" if maker.order == "be" else "little")
    return text, bytes(bits.data), events
