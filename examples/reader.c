/* `reader FIELD INPUT...` prints the time, the name and that number of each event that has it. */
#include <ctfconv/ctfconv.h>
#include <inttypes.h>
#include <stdio.h>

static void tell(const char *line, void *data G_GNUC_UNUSED)
{
    fprintf(stderr, "reader: %s\n", line);
}

int main(int argc, const char **argv)
{
    if (argc < 3)
        return fputs("usage: reader FIELD INPUT...\n", stderr), 2;
    g_autoptr(GError) error = NULL;
    ctfconv_conversion conversion = {.inputs = argv + 2, .on_message = tell};
    ctfconv_reader *reader = ctfconv_reader_open(&conversion, &error);

    for (const ctfconv_event *event; reader && (event = ctfconv_reader_next(reader));) {
        ctfconv_value field = ctfconv_event_field(event, argv[1]);
        if (field.type)
            printf("%" PRId64 " %s %" PRId64 "\n", event->at.time,
                   ctfconv_event_class_name(event->class), ctfconv_value_integer(field));
    }

    ctfconv_outcome outcome = reader ? ctfconv_reader_close(reader, &error) : CTFCONV_FAILED;
    if (error)
        tell(error->message, NULL);
    return outcome != CTFCONV_COMPLETE;
}
