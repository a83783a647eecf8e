/*
 * The line of `trace-cmd report -N -t`. Any input can be printed in it.
 *
 *     INSTANCE:             COMM-PID   [CPU] SECONDS: NAME:                MESSAGE
 */
#include "formats/text/style.h"

#include "lib/model/lookup.h"
#include "lib/print/message.h"

#include <inttypes.h>

enum { NAME_WIDTH = 20 };

typedef struct {
    print_builder *builder;
    const ctfconv_event_class *class;
    escape_style escape;
} line;

static printf_conversion conversion_of(const line *self, const char *spelling)
{
    spelling++;
    printf_conversion conversion = printf_parse(&spelling);
    conversion.escape = self->escape;
    return conversion;
}

static void put_place(const line *self, model_place place, const char *spelling, const char *absent)
{
    if (!place.type) {
        print_literal(self->builder, absent);
        return;
    }
    print_seek_member(self->builder, self->class, place.scope, place.member);
    print_converted(self->builder, conversion_of(self, spelling), place.type);
}

/* The top buffer has no name, and gets no colon. */
static void put_instance(const line *self)
{
    const ctfconv_attribute *longest =
        ctfconv_trace_get(self->class->stream_class->trace, "longest_instance");
    model_place place = model_find_role(self->class, MODEL_INSTANCE);
    if (!longest || !place.type)
        return;
    g_autofree char *spelling = g_strdup_printf("%%%" PRIu64 "s", (uint64_t)longest->number);
    put_place(self, place, spelling, "");
    print_add(self->builder, PRINT_REWIND, 0);
    print_either(self->builder, " ", ":");
    print_literal(self->builder, " ");
}

/* Only ftrace's packets follow a loss, and their context starts with the CPU. */
static void append_loss(const print_hook *self G_GNUC_UNUSED, const ctfconv_event *event,
                        ctfconv_buffer *to)
{
    const ctfconv_packet *packet = event->packet;
    if (G_LIKELY(!packet->follows_loss))
        return;
    ctfconv_buffer_printf(to, "CPU:%" PRIu64 " [", packet->context->bits);
    if (packet->lost_events)
        ctfconv_buffer_printf(to, "%" PRIu64 " ", packet->lost_events);
    ctfconv_buffer_printf(to, "EVENTS DROPPED]\n");
}

static void fetch_time(const print_hook *self G_GNUC_UNUSED, const ctfconv_event *event,
                       ctfconv_slot *values)
{
    values->bits = event->at.time == CTFCONV_NO_TIME ? 0 : (uint64_t)event->at.time;
}

/* trace-cmd takes the kernel's other clocks, `boot` too, to be mere counts. */
static void put_time(const line *self)
{
    static const char *const clocks[] = {"local",    "global", "uptime",   "perf", "mono",
                                         "mono_raw", "tai",    "tsc2nsec", NULL};
    static const print_hook count = {.fetch = fetch_time};
    static const ctfconv_type type = {.kind = CTFCONV_INTEGER, .size = 64};
    const ctfconv_stream_class *stream_class = self->class->stream_class;
    if (stream_class->clock &&
        g_strv_contains(clocks,
                        ctfconv_trace_get_text(stream_class->trace, "trace_clock") ?: "local")) {
        print_literal(self->builder, " ");
        print_time(self->builder, (times_style){TIMES_UPTIME});
    } else {
        print_call(self->builder, &count);
        print_converted(self->builder, conversion_of(self, "%12llu"), &type);
    }
}

void text_compile_trace_cmd(print_builder *builder, const ctfconv_event_class *class,
                            const void *style)
{
    static const print_hook loss = {.append = append_loss};
    bool is_terminal = ((const text_style *)style)->is_terminal;
    line self = {builder, class, is_terminal ? ESCAPE_LINE : ESCAPE_NOTHING};
    put_instance(&self);
    print_call(builder, &loss);
    put_place(&self, model_find_role(class, MODEL_THREAD_NAME), "%16s", "           <...>");
    print_literal(builder, "-");
    put_place(&self, model_find_role(class, MODEL_THREAD_ID), "%-5lld", "0    ");
    print_literal(builder, " [");
    put_place(&self, model_find_role(class, MODEL_CPU), "%03lld", "000");
    print_literal(builder, "]");
    put_time(&self);

    const char *name = ctfconv_event_class_name(class);
    g_autofree char *label =
        g_strdup_printf(": %s: %*s", name, NAME_WIDTH - (int)MIN(strlen(name), NAME_WIDTH), "");
    print_escaped(builder, label, self.escape);
    text_put_message(builder, class, is_terminal, true);
    print_add(builder, PRINT_CHOMP, 0);
    print_literal(builder, "\n");
}

void text_head_trace_cmd(ctfconv_output_setup *setup)
{
    for (guint i = 0; i < setup->traces->len; i++) {
        const ctfconv_attribute *count = ctfconv_trace_get(setup->traces->pdata[i], "cpu_count");
        if (count && !count->text)
            ctfconv_buffer_printf(&setup->heading, "cpus=%" PRId64 "\n", count->number);
    }
}
