/* The first page and the last mostly show that there is no need to look at the others. */
#include "lib/io/rotation.h"

static bool date_at(ctfconv_file *file, uint64_t offset, io_page_dater date, const void *layout,
                    uint64_t *time)
{
    uint8_t start[IO_PAGE_START + CTFCONV_PADDING] = {0};
    return ctfconv_file_read(file, offset, start, IO_PAGE_START, NULL) && date(layout, start, time);
}

uint64_t io_find_oldest_page(io_range pages, size_t page_size, io_page_dater date,
                             const void *layout)
{
    uint64_t end = pages.offset + pages.size, first, time;
    if (pages.size < 2 * page_size || pages.size % page_size ||
        !date_at(pages.file, pages.offset, date, layout, &first) ||
        !date_at(pages.file, end - page_size, date, layout, &time) || time > first)
        return pages.offset;
    io_rotation order = {0};
    for (uint64_t offset = pages.offset; offset < end && order.descents < 2; offset += page_size) {
        if (date_at(pages.file, offset, date, layout, &time))
            io_rotation_add(&order, offset, time);
    }
    return io_is_rotated(&order) ? order.oldest : pages.offset;
}
