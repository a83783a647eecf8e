/*
 * Traces two threads, each into a ring of its own, and saves the rings in the current folder.
 *
 *     cc -Iinclude -pthread -o ring examples/ring.c && ./ring && ctfconv -i ring --elf ring .
 */
#include <ctfconv/ring-writer.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>

enum { PAGE = 4096, PAGES = 16 };

typedef struct {
    const char *disk, *file;
    ctfconv_ring ring;
    uint64_t memory[PAGES][PAGE / sizeof(uint64_t)];
} worker;

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static uint64_t ticks(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

static uint64_t wall_time(uint64_t then)
{
    return read_clock(CLOCK_REALTIME) - (ticks() - then);
}

static bool write_to(const void *bytes, size_t size, void *file)
{
    return fwrite(bytes, 1, size, file) == size;
}

/* Returns NULL if it fails. */
static void *work(void *data)
{
    worker *self = data;
    if (!ctfconv_ring_init(&self->ring, self->memory, sizeof self->memory, PAGE,
                           CTFCONV_RING_OVERWRITE, (ctfconv_ring_clock){ticks, wall_time}))
        return NULL;

    ascii_marker(&self->ring, "Opening %s", self->disk);
    for (unsigned long sector = 0; sector < 24; sector += 8)
        ascii_marker(&self->ring, "Reading sector %lu-%lu", sector, sector + 7);
    ctfconv_ring_small_blob(&self->ring, "\x55\xAA", 2);

    FILE *file = fopen(self->file, "wb");
    return file && ctfconv_ring_dump(&self->ring, write_to, file) && fclose(file) == 0 ? self
                                                                                       : NULL;
}

int main(void)
{
    static worker first = {.disk = "sda", .file = "cpu0"}, second = {.disk = "sdb", .file = "cpu1"};
    pthread_t thread;
    void *result = NULL;
    return pthread_create(&thread, NULL, work, &second) || !work(&first) ||
           pthread_join(thread, &result) || !result;
}
