/* `fields THREADS INPUT` reads every value of every event through the library, and adds them up. */
#include <ctfconv/ctfconv.h>
#include <inttypes.h>
#include <stdio.h>

static uint64_t add_up(ctfconv_value value)
{
    uint64_t sum = 0;
    ctfconv_value part = {0};
    for (size_t i = 0, count = ctfconv_value_count(value), length; i < count; i++) {
        part = ctfconv_value_next(value, i, part);
        if (part.type->kind >= CTFCONV_STRUCTURE)
            sum += add_up(part);
        else
            sum +=
                ctfconv_value_bytes(part, &length) ? length : (uint64_t)ctfconv_value_integer(part);
    }
    return sum;
}

int main(int argc, const char **argv)
{
    if (argc != 3)
        return 2;
    g_autoptr(ctfconv_settings) settings = ctfconv_settings_new();
    ctfconv_settings_add(settings, "jobs", argv[1]);
    ctfconv_conversion conversion = {.inputs = argv + 2, .settings = settings};
    ctfconv_reader *reader = ctfconv_reader_open(&conversion, NULL);
    uint64_t sum = 0;
    for (const ctfconv_event *event; reader && (event = ctfconv_reader_next(reader));) {
        for (ctfconv_scope scope = CTFCONV_COMMON_CONTEXT; scope < CTFCONV_SCOPE_COUNT; scope++)
            sum += add_up(ctfconv_event_scope(event, scope));
    }
    printf("%" PRIu64 "\n", sum);
    return !reader || ctfconv_reader_close(reader, NULL) != CTFCONV_COMPLETE;
}
