/* Page faults are a fifth of a short run, and a huge page takes the place of 512 of them. */
#include "converter/heap.h"

#include <glib.h>
#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>

void heap_prepare(void)
{
#if defined M_TOP_PAD && defined MADV_HUGEPAGE
    enum { HUGE_PAGE = 2 << 20, SIZE = 16 << 20 };
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 2 * SIZE);
    mallopt(M_TRIM_THRESHOLD, 4 * SIZE);
    g_autofree char *room = g_try_malloc(SIZE + HUGE_PAGE);
    if (room)
        madvise(room + -(uintptr_t)room % HUGE_PAGE, SIZE, MADV_HUGEPAGE);
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE);
#endif
}
