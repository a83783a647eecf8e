/* JSON Lines: {"ts":...,"name":...,"stream":...,"packet":{...},"context":{...},"fields":{...}} */
#include "lib/print/json.h"
#include "lib/print/printer.h"

#include <ctfconv/format.h>

static void compile(print_builder *builder, const ctfconv_event_class *class, const void *time)
{
    const ctfconv_stream_class *stream_class = class->stream_class;
    print_literal(builder, "{\"ts\":");
    if (stream_class->clock)
        print_timestamp(builder, *(const times_form *)time, "\"");
    else
        print_literal(builder, "null");
    print_literal(builder, ",\"name\":");
    print_json_text(builder, ctfconv_event_class_name(class));
    print_literal(builder, ",\"stream\":");

    print_mark packet = print_packet_begin(builder);
    print_json_quoted(builder, PRINT_STREAM_NAME, ESCAPE_JSON);
    print_literal(builder, ",\"packet\":");
    print_json_object(builder, stream_class->packet_context, NULL);
    print_packet_end(builder, packet);

    print_literal(builder, ",\"context\":");
    print_json_object(builder, stream_class->common_context, class->specific_context);
    print_literal(builder, ",\"fields\":");
    print_json_object(builder, class->payload, NULL);
    print_literal(builder, "}\n");
}

static void *open_output(ctfconv_output_setup *setup, GError **error)
{
    times_form time;
    return times_read_form(setup->settings, &time, error) ? printer_new(compile, &time, sizeof time)
                                                          : NULL;
}

static const ctfconv_option options[] = {TIMES_FORM_OPTION, {0}};

const ctfconv_format json_format = {
    .name = "json",
    .summary = "JSON Lines: an object for each event",
    .output = &(const ctfconv_output){.options = options,
                                      .open = open_output,
                                      .close = printer_free,
                                      .encode = printer_encode},
};
