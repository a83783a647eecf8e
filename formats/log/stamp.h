/* The time at the start of a line. */
#ifndef LOG_STAMP_H
#define LOG_STAMP_H

#include <ctfconv/schema.h>

typedef struct {
    size_t length; /* with the blank after it; 0 if the line has none */
    uint64_t nanoseconds;
    bool is_date;
} log_stamp;

/* `[   12.345678]` or `[2027-01-02 12:57:12.345]`, which is in UTC. */
log_stamp log_read_stamp(const char *line, const char *end);

#endif
