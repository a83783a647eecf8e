/* Times the ring writer, and leaves a trace of about as many events as its argument says. */
#include <ctfconv/ring-writer.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CPUS = 4, PAGE = 4096, TIMED_PAGES = 256, TIMED_MARKERS = 100000000 };

static const char *const formats[] = {"Reading sector %lu-%lu", "irq %d: %#06x done in %u ns",
                                      "queue %p is idle"};

static uint64_t ticks;

/* It stands in for a clock, whose cost is the caller's own. */
static uint64_t count_ticks(void)
{
    return ticks += 1213;
}

static uint64_t wall_time(uint64_t count)
{
    return UINT64_C(1800000000000000000) + count / 3;
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void *start(ctfconv_ring *ring, size_t pages)
{
    void *memory = calloc(pages, PAGE);
    if (!memory || !ctfconv_ring_init(ring, memory, pages * PAGE, PAGE, CTFCONV_RING_OVERWRITE,
                                      (ctfconv_ring_clock){count_ticks, wall_time}))
        abort();
    return memory;
}

static void time_markers(void)
{
    static ctfconv_ring ring;
    void *memory = start(&ring, TIMED_PAGES);
    double begun = seconds();
    for (unsigned long sector = 0; sector < TIMED_MARKERS; sector++)
        ascii_marker(&ring, "Reading sector %lu-%lu", sector, sector + 7);
    printf("ring writer: %.1f ns for a marker with two arguments, %" PRIu64 " pages overwritten\n",
           (seconds() - begun) * 1e9 / TIMED_MARKERS, ring.overwritten_pages);
    free(memory);
}

static bool write_to(const void *bytes, size_t size, void *file)
{
    return fwrite(bytes, 1, size, file) == size;
}

static bool save(ctfconv_ring *ring, int cpu)
{
    char name[16];
    snprintf(name, sizeof name, "cpu%d", cpu);
    FILE *file = fopen(name, "wb");
    return file && ctfconv_ring_dump(ring, write_to, file) && fclose(file) == 0;
}

static bool list_formats(const ctfconv_ring *ring)
{
    FILE *list = fopen("printk_formats", "w");
    for (size_t i = 0; list && i < sizeof formats / sizeof *formats; i++)
        fprintf(list, "0x%" PRIx64 " : \"%s\"\n",
                ctfconv_ring_address_(ring, (uintptr_t)formats[i]), formats[i]);
    return list && fclose(list) == 0;
}

int main(int argc, char **argv)
{
    static const uint32_t counts[] = {2, 3, 1};
    static ctfconv_ring rings[CPUS];
    unsigned long events = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    time_markers();
    for (int cpu = 0; cpu < CPUS; cpu++)
        start(&rings[cpu], events / CPUS / 100 + 2);
    for (uint64_t i = 0, random = 1; i < events; i++) {
        random = random * UINT64_C(6364136223846793005) + 1;
        uint64_t words[] = {random >> 40, random >> 52, random >> 48}, which = (random >> 33) % 8;
        ctfconv_ring *ring = &rings[random >> 62];
        if (which == 7)
            ctfconv_ring_small_blob(ring, words, 12);
        else
            ctfconv_ring_format(ring, formats[which % 3], words, counts[which % 3]);
    }
    bool is_saved = list_formats(rings);
    for (int cpu = 0; cpu < CPUS; cpu++)
        is_saved &= save(&rings[cpu], cpu);
    return !is_saved;
}
