"""Makes ftrace recordings: format files, pages, and the three containers."""
import struct
import subprocess
import zlib

COMMON = [("unsigned short common_type", "H"), ("unsigned char common_flags", "B"),
          ("unsigned char common_preempt_count", "B"), ("int common_pid", "i")]
KALLSYMS = "00001000 T alpha\n00001100 t beta\t[module]\n00001200 A absolute\n00002000 T omega\n"
TASKS = "7 worker\n9 a name with blanks\n"


class Kernel:
    """A field is its declaration and a struct code; L is a long, and @ a dynamic array's word."""

    def __init__(self, order="<", long_size=8, page_size=4096):
        self.order, self.long_size, self.page_size = order, long_size, page_size
        self.formats, self.codes, self.strings = {}, {}, {}

    def pack(self, codes, *values):
        long = "Q" if self.long_size == 8 else "I"
        return struct.pack(self.order + codes.replace("L", long).replace("l", long.lower())
                           .replace("@", "I"), *values)

    def size(self, code):
        return struct.calcsize("<" + code.replace("@", "I").upper().replace("S", "s")
                               .replace("L", "Q" if self.long_size == 8 else "I"))

    def declare(self, name, fields, print_format, system="demo"):
        number, offset, text = len(self.formats) + 1, 0, ""
        for group in (COMMON, fields):
            for declaration, code in group:
                signed = int(code[-1] in "bhilq")
                text += (f"\tfield:{declaration};\toffset:{offset};\tsize:{self.size(code)};"
                         f"\tsigned:{signed};\n")
                offset += self.size(code)
            text += "\n"
        self.formats[name] = (system, f"name: {name}\nID: {number}\nformat:\n{text}"
                                      f"print fmt: {print_format}\n")
        self.codes[name] = (number, fields)

    def record(self, name, *values, pid=7, tail=b""):
        number, fields = self.codes[name]
        body = self.pack("HBBi", number, 1, 2, pid)
        size = len(body) + sum(self.size(code) for _, code in fields)
        for (declaration, code), value in zip(fields, values):
            if code == "@":
                start = len(body) + 4 if "__rel_loc" in declaration else 0
                value, tail = len(value) << 16 | size + len(tail) - start, tail + value
            body += self.pack(code, *(value if isinstance(value, list) else [value]))
        return body + tail + bytes(-len(body + tail) % 4)

    def word(self, kind, delta):
        return self.pack("I", kind << 27 | delta if self.order == ">" else delta << 5 | kind)

    def entry(self, delta, record):
        extend = self.word(30, delta % 2**27) + self.pack("I", delta >> 27) if delta >> 27 else b""
        delta = 0 if extend else delta
        if len(record) <= 112:
            return extend + self.word(len(record) // 4, delta) + record
        return extend + self.word(0, delta) + self.pack("I", len(record) + 4) + record

    def page(self, time, entries, lost=None):
        """`lost` is 0 for a loss of unknown size."""
        flags = 0 if lost is None else (2**(8 * self.long_size) - 2**31) | bool(lost) << 30
        page = self.pack("QL", time, len(entries) | flags) + entries + self.pack("L", lost or 0)
        return page.ljust(self.page_size, b"\0")[:self.page_size]

    def pages(self, events):
        """Takes pairs of a time and a record."""
        done, entries, start, last = b"", b"", None, None
        for time, record in events:
            if entries and len(entries) + len(record) + 32 > self.page_size:
                done, entries = done + self.page(start, entries), b""
            start, last = (start, last) if entries else (time, time)
            entries += self.entry(time - last, record)
            last = time
        return done + (self.page(start, entries) if entries else b"")

    def header_page(self):
        start = 8 + self.long_size
        return ("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
                f"\tfield: local_t commit;\toffset:8;\tsize:{self.long_size};\tsigned:1;\n"
                "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
                f"\tfield: char data;\toffset:{start};\tsize:{self.page_size - start};"
                "\tsigned:1;\n")

    def printk_formats(self):
        return "".join(f'{address:#x} : "{text}"\n' for address, text in self.strings.items())

    def sized(self, code, data):
        data = data.encode() if isinstance(data, str) else data
        return self.pack(code, len(data)) + data

    def parts(self):
        def formats(system):
            texts = [text for owner, text in self.formats.values() if owner == system]
            return self.pack("I", len(texts)) + b"".join(self.sized("Q", text) for text in texts)
        return [b"header_page\0" + self.sized("Q", self.header_page()) +
                b"header_event\0" + self.sized("Q", "\ttype_len : 5 bits\n"),
                formats("ftrace"), self.pack("I", 1) + b"demo\0" + formats("demo"),
                self.sized("I", KALLSYMS), self.sized("I", self.printk_formats()),
                self.sized("Q", TASKS)]

    def opening(self, version):
        return (b"\x17\x08\x44tracing" + version + b"\0" +
                self.pack("BBI", self.order == ">", self.long_size, self.page_size))

    def options(self, options):
        return b"".join(self.pack("H", number) + self.sized("I", body) for number, body in options)

    def version_6(self, cpus, options=(), instances={}):
        def head(offsets):
            listed = [(3, self.pack("Q", offset) + name.encode() + b"\0")
                      for name, offset in zip(instances, offsets)]
            return (self.opening(b"6") + b"".join(self.parts()) + self.pack("I", len(cpus)) +
                    b"options  \0" + self.options([*options, *listed]) + bytes(2))
        start = len(head([0] * len(instances)))
        body, offsets = b"", []
        for buffer in (cpus, *instances.values()):
            offsets.append(start + len(body))
            body += b"flyrecord\0"
            end = start + len(body) + 16 * len(buffer) + 8
            at = end + -end % self.page_size
            for data in buffer:
                body += self.pack("QQ", at, len(data))
                at += len(data)
            body += bytes(8 + -end % self.page_size) + b"".join(buffer)
        return head(offsets[1:]) + body

    def version_7(self, cpus, options=(), instances={}, method="none"):
        def block(data):
            packed = zlib.compress(data) if method == "zlib" else subprocess.run(
                ["zstd", "-c"], input=data, stdout=subprocess.PIPE, check=True).stdout
            return self.pack("II", len(packed), len(data)) + packed

        def section(number, body, flags=0):
            return self.pack("HHIQ", number, flags, 0, len(body)) + body
        packs = method != "none"
        file = self.opening(b"7") + method.encode() + b"\0\0" + bytes(8)
        pointer, listed = len(file) - 8, [*options, (8, self.pack("I", len(cpus)))]
        for number, part in enumerate(self.parts(), 16):
            listed.append((number, self.pack("Q", len(file))))
            file += section(number, block(part) if packs else part, packs)
        for name, buffer in {"": cpus, **instances}.items():
            option = (self.pack("Q", len(file)) + name.encode() + b"\0local\0" +
                      self.pack("II", self.page_size, len(buffer)))
            file += section(3, b"", packs)
            for cpu, data in enumerate(buffer):
                file += bytes(-len(file) % self.page_size)
                step = 3 * self.page_size
                blocks = [block(data[at:at + step]) for at in range(0, len(data) * packs, step)]
                stored = b"".join(blocks) if packs else data
                option += self.pack("IQQ", cpu, len(file), len(stored))
                file += self.pack("I", len(blocks)) * packs + stored
            listed.append((3, option))
        return (file[:pointer] + self.pack("Q", len(file)) + file[pointer + 8:] +
                section(0, self.options([*listed, (0, bytes(8))])))

    def folder(self, cpus):
        """The files of a copy of tracefs, by name."""
        return {"events/header_page": self.header_page(), "saved_cmdlines": TASKS,
                "printk_formats": self.printk_formats(), "kallsyms": KALLSYMS,
                "trace_clock": "[local] global\n",
                **{f"events/{system}/{name}/format": text
                   for name, (system, text) in self.formats.items()},
                **{f"per_cpu/cpu{cpu}/trace_pipe_raw": data for cpu, data in enumerate(cpus)}}


def ticking(**options):
    """A kernel with the event `tick`, which has one number."""
    kernel = Kernel(**options)
    kernel.declare("tick", [("unsigned int n", "I")], '"n=%u", REC->n')
    return kernel


def ticks(kernel, times):
    return kernel.pages((time, kernel.record("tick", time % 2**32)) for time in times)
