"""Makes a random CTF 2 trace, with the types that 1.8 lacks, and the values that are in it.

A type is its field class, and a function that writes a random value. That returns the value as
JSON shows it twice: as it is, and as the manual says it becomes in CTF 1.8.
"""
import json
from collections import namedtuple

from random_trace import Bits

Type = namedtuple("Type", "described write")


def fragments(*objects):
    return "".join(f"\x1e{json.dumps(each)}\n"
                   for each in ({"type": "preamble", "version": 2}, *objects))


def structure_of(members):
    return {"type": "structure",
            "member-classes": [{"name": name, "field-class": each} for name, each in members]}


def fixed(kind, length, **more):
    return {"type": f"fixed-length-{kind}", "length": length, "byte-order": "little-endian", **more}


def twice(value):
    return value, value


class Maker:
    def __init__(self, random):
        self.random, self.bits, self.names = random, Bits(), 0

    def name(self):
        self.names += 1
        return self.random.choice(["f", "_f", "a b-", 'é"*/\n', "9"]) + str(self.names)

    def bit_array(self, kind, size, show, **more):
        def write(value=None):
            value = self.random.getrandbits(size) if value is None else value
            self.bits.put(value, size, "le")
            return show(value)
        return Type(fixed(kind, size, **more), write)

    def integer(self):
        return self.bit_array("unsigned-integer", self.random.randint(3, 64), twice)

    def boolean(self):
        return self.bit_array("boolean", self.random.randint(1, 3), lambda value: (
            value != 0, {"label": "true" if value else "false", "value": int(value != 0)}))

    def bit_map(self):
        def show(value):
            labels = "|".join(label for bit, label in enumerate("AB") if value >> bit & 1)
            return {"label": labels or None, "value": value}, value
        return self.bit_array("bit-map", 5, show, flags={"A": [[0, 0]], "B": [[1, 1]]})

    def variable(self, signed=False):
        def write(value=None):
            if value is None:
                value = (self.random.getrandbits(64) - signed * 2**63) >> self.random.randrange(64)
            count = max(1, -(-((~value if value < 0 else value).bit_length() + signed) // 7))
            self.bits.put_bytes(bytes(value >> 7 * i & 127 | (i < count - 1) << 7
                                      for i in range(count)))
            return twice(value)
        return Type({"type": f"variable-length-{'' if signed else 'un'}signed-integer"}, write)

    def string(self):
        encoding = self.random.choice(["utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be"])

        def write():
            text = "".join(self.random.choices("a\n\"éĀ𝄞", k=self.random.randint(0, 20)))
            self.bits.put_bytes((text + "\0").encode(encoding))
            return twice(text)
        return Type({"type": "null-terminated-string", "encoding": encoding}, write)

    def source(self, members, type, most):
        """Adds a member whose value a later one needs. Returns its location, and its last value."""
        name, chosen = self.name(), [0]

        def write():
            chosen[0] = self.random.randint(0, most)
            return type.write(chosen[0])
        members.append((name, type._replace(write=write)))
        return {"path": [name]}, lambda: chosen[0]

    def counter(self, members):
        return self.source(members, self.random.choice([self.integer, self.variable])(), 3)

    def blob(self, members, depth):
        location, count = self.counter(members)

        def write():
            data = self.random.randbytes(count())
            self.bits.put_bytes(data)
            return data.hex(), list(data)
        return Type({"type": "dynamic-length-blob", "length-field-location": location}, write)

    def array(self, members, depth):
        (location, count), element = self.counter(members), self.any(depth)

        def write():
            self.bits.align(alignment(element.described))
            values = [element.write() for _ in range(count())]
            return [new for new, _ in values], [old for _, old in values]
        return Type({"type": "dynamic-length-array", "length-field-location": location,
                     "element-field-class": element.described}, write)

    def optional(self, members, depth):
        (location, chosen), element = self.source(members, self.boolean(), 1), self.any(depth)

        def write():
            if not chosen():
                return None, {"none": {}}
            new, old = element.write()
            return new, {"some": old}
        return Type({"type": "optional", "selector-field-location": location,
                     "field-class": element.described}, write)

    def variant(self, members, depth):
        location, chosen = self.counter(members)
        options = [(self.name(), self.any(depth)) for _ in range(2)]

        def write():
            name, type = options[chosen() // 2]
            return tuple({name: value} for value in type.write())
        return Type({"type": "variant", "selector-field-location": location, "options": [
            {"name": name, "field-class": type.described,
             "selector-field-ranges": [[2 * i, 2 * i + 1]]}
            for i, (name, type) in enumerate(options)]}, write)

    def structure(self, depth):
        members = []
        for _ in range(self.random.randint(0, 4)):
            make = self.random.choice([self.blob, self.array, self.optional, self.variant, None])
            type = make(members, depth + 1) if make else self.any(depth + 1)
            members.append((self.name(), type))
        described = structure_of((name, type.described) for name, type in members)

        def write():
            self.bits.align(alignment(described))
            values = [(name, type.write()) for name, type in members]
            return tuple({name: value[i] for name, value in values} for i in (0, 1))
        return Type(described, write)

    def any(self, depth):
        return self.random.choice(
            [self.integer, self.boolean, self.bit_map, self.variable, lambda: self.variable(True),
             self.string] + [lambda: self.structure(depth)] * (2 if depth < 3 else 0))()


def alignment(described):
    if described["type"] == "structure":
        return max([1] + [alignment(each["field-class"]) for each in described["member-classes"]])
    if described["type"].endswith("array"):
        return alignment(described["element-field-class"])
    return 1 if described["type"].startswith(("fixed", "optional", "variant")) else 8


def make(random, event_count):
    """Returns the metadata, one stream, its events' fields, and those as they are in CTF 1.8."""
    maker = Maker(random)
    payloads = [maker.structure(0) for _ in range(4)]

    def with_role(role, length):
        return structure_of([("n", fixed("unsigned-integer", length, roles=[role], alignment=8))])
    text = fragments(
        {"type": "data-stream-class",
         "packet-context-field-class": with_role("packet-content-length", 64),
         "event-record-header-field-class": with_role("event-record-class-id", 8)},
        *({"type": "event-record-class", "id": i, "name": f"e{i}",
           "payload-field-class": payload.described} for i, payload in enumerate(payloads)))

    bits, values = maker.bits, []
    bits.put(0, 64, "le")
    for index in random.choices(range(len(payloads)), k=event_count):
        bits.put_bytes(bytes([index]))
        values.append(payloads[index].write())
    bits.data[:8] = bits.position.to_bytes(8, "little")
    return text, bytes(bits.data), [new for new, _ in values], [old for _, old in values]
