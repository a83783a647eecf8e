"""A relay daemon that says what a test wants, on loopback."""
import socket
import struct
import threading

OK, RETRY, HUNG_UP, QUIET = 1, 2, 3, 5


class Relay:
    """It has one session, `s` of `h`. Stream 0 is its metadata, and each other one has a script.

    An entry of a script is a packet of the harness; a time up to which the stream is quiet; None
    for nothing yet; a text, which is added to the metadata; or a list, which is a new stream's
    script. `tamper` is given each answer's number and bytes, and returns what to send.
    """

    def __init__(self, metadata, *scripts, tamper=lambda number, answer: answer):
        self.metadata, self.scripts = metadata.encode(), [None, *map(list, scripts)]
        self.announced, self.packets, self.answers, self.tamper = 0, {}, [], tamper
        self.server = socket.create_server(("127.0.0.1", 0))
        self.address = f"net://127.0.0.1:{self.server.getsockname()[1]}"
        self.url = f"{self.address}/host/h/s"
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self):
        commands = [None, self.connect, self.list, self.streams, self.index, self.packet,
                    self.describe, self.more_streams, lambda _: struct.pack(">I", OK)]
        with self.server, self.server.accept()[0] as client, client.makefile("rb") as requests:
            try:
                while header := requests.read(16):
                    size, command, _ = struct.unpack(">QII", header)
                    honest = commands[command](requests.read(size))
                    self.answers.append(self.tamper(len(self.answers), honest))
                    client.sendall(self.answers[-1])
                    if self.answers[-1] != honest:
                        client.shutdown(socket.SHUT_WR)
            except (OSError, LookupError, struct.error):
                pass

    def connect(self, _):
        return struct.pack(">QIII", 1, 2, 13, 1)

    def list(self, _):
        return struct.pack(">IQIII64s255s", 1, 7, 1000, 0, len(self.scripts), b"h", b"s")

    def streams(self, _):
        new = range(self.announced, len(self.scripts))
        self.announced = len(self.scripts)
        return struct.pack(">II", OK, len(new)) + b"".join(
            struct.pack(">QQI4096s255s", n, 1, n == 0, b"h/s/ust/uid/0", b"stream_%d" % n)
            for n in new)

    def more_streams(self, request):
        if self.announced < len(self.scripts):
            return self.streams(request)
        return struct.pack(">II", 2 if any(self.scripts) else 4, 0)

    def index(self, request):
        stream, = struct.unpack(">Q", request)
        script = self.scripts[stream]
        entry = script.pop(0) if script else ()
        status, size, end = RETRY if entry != () else HUNG_UP, 0, 0
        if isinstance(entry, bytes):
            status, size, end = OK, len(entry) * 8, struct.unpack_from("<Q", entry, 32)[0]
            self.packets[stream] = entry
        elif isinstance(entry, int):
            status, end = QUIET, entry
        elif isinstance(entry, str):
            self.metadata += entry.encode()
        elif isinstance(entry, list):
            self.scripts.append(entry)
        return struct.pack(">7QII", 0, size, size, 0, end, 0, 0, status, bool(self.metadata))

    def packet(self, request):
        stream, offset, size = struct.unpack(">QQI", request)
        data = self.packets[stream][offset:offset + size]
        return struct.pack(">III", OK, len(data), 0) + data

    def describe(self, _):
        text, self.metadata = self.metadata, b""
        return struct.pack(">QI", len(text), OK if text else 2) + text
