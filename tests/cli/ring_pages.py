"""Makes ring entries and pages by hand."""
import struct

FORMATS = '0x10 : "n=%lu\\n"\n0x20 : "%d %#06x %s %*u%% %lu"\n'


class Ring:
    def __init__(self, order="<", page_size=4096):
        self.order, self.page_size = order, page_size

    def entry(self, kind, delta, data=0, *words):
        first = delta << 5 | kind if self.order == ">" else kind << 27 | delta
        return struct.pack(f"{self.order}II{len(words)}Q", first, data, *words)

    def stamp(self, delta, time):
        return self.entry(2, delta, time % 10**9, time // 10**9)

    def marker(self, delta, n=0):
        return self.entry(5, delta, 1, 0x10, n)

    def page(self, *entries):
        return (b"".join(entries) + bytes(8)).ljust(self.page_size, b"\xa5")[:self.page_size]

    def ticks(self, times, per_page=None):
        """Pages that each start with a stamp, where a tick is a nanosecond."""
        times, per_page = list(times), per_page or (self.page_size - 24) // 24
        return b"".join(
            self.page(self.stamp(times[at] - times[max(at - 1, 0)], times[at]),
                      *(self.marker(times[i] - times[max(i - 1, at)], times[i])
                        for i in range(at, min(at + per_page, len(times)))))
            for at in range(0, len(times), per_page))
